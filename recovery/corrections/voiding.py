"""How an organiser puts the record right: by voiding entries, or correcting a report."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from campaign.journal import Actor, Journal, Refused, writing
from campaign.journal.reading import entries_of
from campaign.journal.rewind import rewind
from campaign.models import Battle, Entry, Fighter, Member, Side, Warband, id_of, key_of
from recovery.battles import reports
from recovery.corrections.late_casualties import comes_back
from recovery.models import Deal, Step
from recovery.wizard.board import Board
from recovery.wizard.progress import settle
from rulesets.core.fighters import Facts

Subject = Entry | Step | Battle
"""One entry, one step, or the whole of a battle's recovery."""


@dataclass(frozen=True)
class Rewound:
    entries: list[Entry]
    kept: frozenset[int]
    """The numbers of the rolls whose dice will be used again."""


def void(
    *,
    actor: Actor,
    subject: Subject,
    reason: str,
    fresh_dice: bool = False,
    expected: int | None = None,
) -> Rewound:
    """The subject's own rolls are made afresh. Those that only go along keep their dice.

    `expected` is how many entries the preview listed.
    """
    with writing(actor) as journal:
        journal.require_organiser()
        if subject.campaign_id != journal.campaign.pk:
            raise Refused("That is no part of this campaign.")
        targets, steps = _targets(subject)
        battle = subject if isinstance(subject, Battle) else None
        rewound = _rewind(journal, targets, reason, None if fresh_dice else steps, battle)
        if expected not in (None, len(rewound.entries)):
            raise Refused("More has happened since the preview. Check the list again.")
    return rewound


def preview(*, actor: Actor, subject: Subject) -> Rewound:
    with transaction.atomic():
        rewound = void(actor=Actor(actor.member), subject=subject, reason="")
        transaction.set_rollback(True)
    return rewound


def _targets(subject: Subject) -> tuple[set[int], set[int]]:
    """The numbers of a subject's first entries, and the keys of its steps."""
    if isinstance(subject, Entry):
        return {subject.number}, {subject.data.get("roll", {}).get("step", 0)}
    if isinstance(subject, Step):
        return {key_of(subject.opened_id)}, {subject.key}
    steps = list(Step.objects.filter(side__battle=subject, briefing=False))
    confirmed = Entry.objects.filter(battle=subject, action="confirm", void=None)
    targets = {*(entry.number for entry in confirmed), *(key_of(step.opened_id) for step in steps)}
    if not targets:
        raise Refused("Nothing has been rolled after that battle.")
    return targets, {step.key for step in steps}


def _rewind(
    journal: Journal,
    targets: Collection[int],
    reason: str,
    reroll: Collection[int] | None,
    battle: Battle | None,
) -> Rewound:
    with journal.entry("rewind", battle=battle, reason=reason, ruling=True) as entry:
        doomed = rewind(journal, entry, targets, reroll=reroll)
        _spare_the_disbanded(journal)
        kept = frozenset(entry.extra["kept"])
        fresh = [each for each in doomed if "roll" in each.data and each.number not in kept]
        entry.battle = battle or doomed[0].battle
        more = f", and {len(doomed) - 1} with it" if len(doomed) > 1 else ""
        entry.text = f"Voided entry {doomed[0].number} ({doomed[0]}){more}"
        entry.text += ". Fresh dice will be rolled" if fresh else ""
    members = Member.objects.filter(campaign=journal.campaign, removed=False)
    if not fresh:
        keys = {each.data["warband"] for each in doomed if "warband" in each.data}
        warbands = Warband.with_void.filter(
            pk__in=[id_of(journal.campaign.pk, key) for key in keys]
        )
        members = members.filter(pk__in=warbands.values("owner"))
    news = "voided rolls, to be made with fresh dice" if fresh else "corrected the record"
    for member in members:
        journal.notify(member.pk, news, journal.entries[-1].get_absolute_url(), by=journal.member)
    return Rewound(doomed, kept)


def _spare_the_disbanded(journal: Journal) -> None:
    """Nobody can act for a disbanded warband, so a rewind must not leave it anything to do."""
    for warband in Warband.objects.filter(campaign=journal.campaign, disbanded=True):
        loose_ends = (
            warband.captives.all(),
            warband.steps.filter(done=False),
            warband.sides.filter(state=Side.State.JOINED, finished=False, battle__called_off=False),
            Deal.objects.filter(Q(captor=warband) | Q(owner=warband), ended=False),
        )
        if any(rows.exists() for rows in loose_ends):
            endings = entries_of(journal.campaign.pk).filter(action="disband", void=None)
            number = max(each.number for each in endings if each.data["warband"] == warband.key)
            raise Refused(f"{warband} has since been disbanded. Void entry {number} first.")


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
        voided = _rewind(journal, targets, reason, reroll, battle).entries
        further = [entry for entry in voided if not comes_back(entry, battle.pk)]
        if further and seen not in (None, len(further)):
            raise GoesFurther(further)
        journal.flush()
    return reports.open_report(journal, battle.pk)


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
        journal.require_organiser()
        side = journal.fresh(side, "battle")
        line = side.lines.filter(fighter=fighter).order_by("pk").last()
        steps = side.steps.filter(Q(fighter=fighter) | Q(fighter=None), briefing=False)
        if line and journal.game.live_report:
            steps = steps.filter(pk__gt=line.pk)
        reroll = {step.key for step in steps if fresh_dice and step.fighter_id}
        board = _reopen(journal, side.battle, list(steps), reason, seen, reroll)
        side = board.side(side)
        fighter = reports.reportable(board, side, fighter)
        revised: Facts = {}
        for name in () if benched else board.game.report_fields:
            if name in facts:
                reports.check_value(board, side, name, facts[name])
                revised = board.game.revise(
                    board.rosters.fighter(fighter), revised, name, facts[name]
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
            reports.write_line(entry, board, side, fighter, line, revised, benched=benched)
            if not entry.changes and not fresh_dice:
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
        journal.require_organiser()
        steps = _changed_by(reports.open_report(journal, battle.pk), winners, fled)
        board = _reopen(journal, journal.fresh(battle), steps, reason, seen)
        with journal.entry("report", battle=board.battle, reason=reason, ruling=True) as entry:
            reports.write_result(entry, board, winners, fled)
            if not entry.changes:
                raise Refused("That is what the report already says.")
        _replay(journal, board)


def _changed_by(board: Board, winners: Collection[int], fled: Collection[int]) -> list[Step]:
    """The steps that would have had other facts under this result. The board is left altered."""

    def facts() -> dict[tuple[int | None, str], Facts]:
        rules = board.campaign.rules
        return {
            (side.pk, plan.slot): plan.facts
            for side in board.sides
            for plan in board.game.recovery(board.situation(side.warband), rules)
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
