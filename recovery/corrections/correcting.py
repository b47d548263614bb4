"""Correcting a report that has been rolled on. Only what was wrong changes."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.models import Battle, Fighter, Line, Side, Warband, key_of
from campaign.services.news import tell_everyone
from recovery.corrections.preview import Preview, previewed
from recovery.wizard import report_lines
from recovery.wizard.board import Board
from recovery.wizard.difference import writing_differences
from recovery.wizard.loading import warband_board
from recovery.wizard.progress import play_due_steps, play_every_side
from recovery.wizard.reopening import reopen_steps
from recovery.wizard.scenario import fields_for, lacks_attacker, write_scenario
from recovery.wizard.taking_back import rewinding
from rulesets.core.fighters import Facts

UNCHANGED = "That is what the report already says."


@contextmanager
def correction(journal: Journal, board: Board, seen: str | None) -> Iterator[Preview]:
    """Wrap a change to a battle's facts, and tell the players what else it changes."""
    with carried_to_today(journal, board, seen) as preview:
        yield preview
    if preview.changes:
        battle = board.sides[0].battle
        preview.tell_players(
            journal, f"corrected {battle}. {preview.said}", battle.get_absolute_url()
        )


@contextmanager
def carried_to_today(journal: Journal, board: Board, seen: str | None) -> Iterator[Preview]:
    """Wrap a change to a battle: replay it as far as its dice reach, and write the difference."""
    with previewed(journal, board, seen) as preview:
        with writing_differences(journal, board):
            yield preview
        if board.corrected:
            play_every_side(journal, board)
            catch_up_calendars(journal, [side.warband for side in board.sides])


def catch_up_calendars(journal: Journal, warbands: Iterable[Warband]) -> None:
    """Play the calendar steps that are due, since a correction may set a date that has passed."""
    for warband in map(journal.fresh, warbands) if journal.game.calendar.is_kept else ():
        if not (warband.disbanded or warband.outside):
            play_due_steps(journal, warband_board(journal.campaign, warband), warband)


def line_to_correct(board: Board, side: Side, fighter: Fighter, key: int | None) -> Line | None:
    """Return the fighter's line with this key, or their latest if no key is given."""
    lines = [line for line in board.lines_of(side, fighter) if key in (None, line.key)]
    if key and not lines:
        raise Refused(f"That is no longer in the report on {fighter}.")
    return lines[-1] if lines else None


def correct_line(
    *,
    actor: Actor,
    side: Side,
    fighter: Fighter,
    facts: Facts,
    benched: bool = False,
    line_key: int | None = None,
    reason: str,
    fresh_dice: bool = False,
    seen: str | None = None,
) -> None:
    """Replace what the report says of a fighter."""
    with writing(actor) as journal:
        journal.may.administer().require()
        board = report_lines.open_report(journal, side.battle_id)
        side = board.side(side)
        journal.may.act_for(side.warband).require()
        fighter = report_lines.reportable(board, side, fighter)
        revised: Facts = {}
        for name in () if benched else fields_for(board, side, fighter):
            if name in facts:
                revised = report_lines.revised(board, side, fighter, revised, name, facts[name])
        line = line_to_correct(board, side, fighter, line_key)
        with correction(journal, board, seen):
            with journal.entry(
                "report",
                warband=side.warband,
                fighter=fighter,
                battle=side.battle,
                reason=reason,
                ruling=True,
            ) as entry:
                report_lines.write_line(entry, board, side, fighter, line, revised, benched=benched)
            rolled_afresh = fresh_dice and _void_steps(journal, board, side, fighter, line, reason)
            if entry.is_empty and not rolled_afresh:
                raise Refused(UNCHANGED)


def _void_steps(
    journal: Journal, board: Board, side: Side, fighter: Fighter, line: Line | None, reason: str
) -> bool:
    """Void a fighter's steps, from the one for `line` on. Return whether there were any."""
    steps = [step for step in board.recovery_steps(side) if step.fighter_id == fighter.pk]
    earlier = {step.key for step in steps if step.line and line and step.line < line.key}
    cuts = {step.key: key_of(step.opened_id) for step in steps if step.key not in earlier}
    if cuts:
        text = f"Voided the steps of {fighter}. Fresh dice will be rolled"
        with rewinding(journal, board, text, reason=reason, ruling=True) as entry:
            reopen_steps(entry, board, cuts, afresh=lambda _, step: step in cuts)
        news = f"voided the steps of {fighter}, to be rolled with fresh dice"
        tell_everyone(journal, news, by=journal.member)
    return bool(cuts)


def correct_result(
    *,
    actor: Actor,
    battle: Battle,
    winners: Collection[int],
    fled: Collection[int] = (),
    scenario_fields: Facts | None = None,
    reason: str,
    seen: str | None = None,
) -> None:
    with writing(actor) as journal:
        journal.may.administer().require()
        board = report_lines.open_report(journal, battle.pk)
        with (
            correction(journal, board, seen),
            journal.entry("report", battle=board.battle, reason=reason, ruling=True) as entry,
        ):
            report_lines.write_result(entry, board, winners, fled)
            if changed := write_scenario(entry, board, scenario_fields or {}):
                entry.body.text += f", and {changed}"
            if lacks_attacker(board):
                raise Refused(f"{board.sides[0].battle.scenario} needs to know who attacked.")
            if entry.is_empty:
                raise Refused(UNCHANGED)
