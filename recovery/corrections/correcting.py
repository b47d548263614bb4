"""Correcting a report that has been rolled on, with the dice that were rolled."""

from collections.abc import Collection

from django.db.models import Q

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Battle, Entry, Fighter, Side, key_of
from recovery.corrections.late_casualties import comes_back
from recovery.corrections.voiding import void_entries
from recovery.models import Step
from recovery.wizard import report_lines
from recovery.wizard.board import Board
from recovery.wizard.progress import settle
from recovery.wizard.situation import situation_of
from rulesets.core.fighters import Facts


class GoesFurther(Refused):
    """A correction would void more than its battle's steps, unseen by the organiser."""

    def __init__(self, entries: list[Entry]) -> None:
        super().__init__("Nothing is corrected yet. This also voids the later entries listed here.")
        self.entries = entries


def _reopen(
    journal: Journal,
    battle: Battle,
    steps: list[Step],
    reason: str,
    seen: int | None,
    reroll: Collection[int] = (),
) -> Board:
    """`seen` is how many entries beyond the battle's steps the organiser knows will be voided."""
    if steps:
        targets = {key_of(step.opened_id) for step in steps}
        voided = void_entries(journal, targets, reason, reroll, battle).entries
        further = [entry for entry in voided if not comes_back(entry, battle.pk)]
        if further and seen not in (None, len(further)):
            raise GoesFurther(further)
        journal.flush()
    return report_lines.open_report(journal, battle.pk)


def correct_line(
    *,
    actor: Actor,
    side: Side,
    fighter: Fighter,
    facts: Facts,
    benched: bool = False,
    reason: str,
    fresh_dice: bool = False,
    seen: int | None = None,
) -> None:
    """Replace what the report says of a fighter, and replay their steps with the same dice."""
    with writing(actor) as journal:
        journal.may.administer().require()
        side = journal.fresh(side, "battle")
        line = side.lines.filter(fighter=fighter).order_by("pk").last()
        steps = side.steps.filter(Q(fighter=fighter) | Q(fighter=None), briefing=False)
        if line and journal.game.report.live:
            steps = steps.filter(pk__gt=line.pk)
        reroll = {step.key for step in steps if fresh_dice and step.fighter_id}
        board = _reopen(journal, side.battle, list(steps), reason, seen, reroll)
        side = board.side(side)
        fighter = report_lines.reportable(board, side, fighter)
        revised: Facts = {}
        for name in () if benched else board.game.report.fields:
            if name in facts:
                report_lines.check_value(board, side, name, facts[name])
                revised = board.game.report.revise(
                    board.game, board.rosters.fighter(fighter), revised, name, facts[name]
                )
        line = next(reversed(board.lines_of(side, fighter)), None)
        with journal.entry(
            "report",
            warband=side.warband,
            fighter=fighter,
            battle=side.battle,
            reason=reason,
            ruling=True,
        ) as entry:
            report_lines.write_line(entry, board, side, fighter, line, revised, benched=benched)
            if not entry.body.changes and not fresh_dice:
                raise Refused("That is what the report already says.")
        settle(journal, board, side.warband)
        _replay(journal, board)


def correct_result(
    *,
    actor: Actor,
    battle: Battle,
    winners: Collection[int],
    fled: Collection[int] = (),
    reason: str,
    seen: int | None = None,
) -> None:
    with writing(actor) as journal:
        journal.may.administer().require()
        steps = _changed_by(report_lines.open_report(journal, battle.pk), winners, fled)
        board = _reopen(journal, journal.fresh(battle), steps, reason, seen)
        with journal.entry("report", battle=board.battle, reason=reason, ruling=True) as entry:
            report_lines.write_result(entry, board, winners, fled)
            if not entry.body.changes:
                raise Refused("That is what the report already says.")
        _replay(journal, board)


def _changed_by(board: Board, winners: Collection[int], fled: Collection[int]) -> list[Step]:
    """The steps that would have had other facts under this result. The board is left altered."""

    def facts() -> dict[tuple[int | None, str], Facts]:
        rules = board.campaign.rules
        return {
            (side.pk, plan.slot): plan.facts
            for side in board.sides
            for plan in board.game.recovery(situation_of(board, side.warband), rules)
        }

    before, others_fled = (
        facts(),
        {side.warband.key for side in board.sides if side.fled} != set(fled),
    )
    for side in board.sides:
        side.result = Side.Result.WON if side.warband.key in winners else Side.Result.LOST
        side.fled = side.warband.key in fled
    after = facts()
    changed = {slot for slot in before if before[slot] != after.get(slot)}
    # A casualty who died has no plan left to compare.
    return [
        step
        for side in board.sides
        for step in board.steps_of(side.warband)
        if step.on_result and ((side.pk, step.slot) in changed or (step.line and others_fled))
    ]


def _replay(journal: Journal, board: Board) -> None:
    """Carry each reopened side on, as far as its kept dice go."""
    for side in board.sides:
        if side.fixed and not side.finished:
            settle(journal, board, side.warband)
