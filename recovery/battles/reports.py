"""The battle report: who won, who took part, and what happened to them."""

from collections.abc import Collection
from typing import Any

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Battle, Fighter, Line, Side
from campaign.permissions import Rights
from recovery.battles.briefing import briefing_due
from recovery.corrections.late_casualties import make_room
from recovery.wizard.board import Board
from recovery.wizard.joining import bind
from recovery.wizard.loading import battle_board
from recovery.wizard.progress import settle
from recovery.wizard.report_lines import (
    check_value,
    open_report,
    reportable,
    write_line,
    write_result,
)
from rulesets.core.fighters import Facts

BENCHED = "benched"
"""The one report field that every system has."""
FIXED = "Dice have been rolled on that, so only an organiser can correct it."
OUT_OF_ORDER = "Added too late to change the steps already rolled, as more has happened since"


def record_result(
    *,
    actor: Actor,
    battle: Battle,
    winners: Collection[int] | None = None,
    fled: Collection[int] | None = None,
    skip_briefing: bool = False,
) -> Board:
    """By the keys of warbands. No winners is a draw, and None leaves things as they are."""
    with writing(actor) as journal:
        board = open_report(journal, battle.pk)
        if any(side.fixed for side in board.sides):
            raise Refused(FIXED)
        if winners is not None and (due := briefing_due(board)):
            names = "; ".join(task.name for task in due)
            if not skip_briefing:
                raise Refused(f"Briefing rolls are still due: {names}. Make them, or skip them.")
            with journal.entry(
                "report", f"Briefing rolls skipped: {names}", battle=board.battle
            ) as entry:
                entry.body.noted = True
                entry.body.flags.append("skipped")
        with journal.entry("report", battle=board.battle) as entry:
            write_result(entry, board, winners, fled)
    return board


def mark(*, actor: Actor, side: Side, fighter: Fighter, name: str, value: Any) -> Board:
    """Set one field of a fighter's line."""
    with writing(actor) as journal:
        board = open_report(journal, side.battle_id)
        side = board.side(side)
        if side.warband.is_run_by(journal.member):
            bind(journal, board, side)
        fighter = reportable(board, side, fighter)
        line = open_line(board, side, fighter)
        facts: Facts = line.facts if line else {}
        if name == BENCHED:
            facts, benched = ({} if value else facts), bool(value)
        else:
            check_value(board, side, name, value)
            facts = board.game.report.revise(
                board.game, board.rosters.fighter(fighter), facts, name, value
            )
            benched = False
        if reason := why_locked(board, side, fighter, line, name, journal.may):
            raise Refused(reason)
        in_order = True
        if side.fixed and board.game.report.is_casualty(facts) and not (line and line.casualty):
            in_order = make_room(journal, board, side, fighter)
            board = battle_board(journal.campaign, side.battle_id)
            side = board.side(side)
            fighter, line = board.rosters.fighters[fighter.key], open_line(board, side, fighter)
        with journal.entry(
            "report", warband=side.warband, fighter=fighter, battle=side.battle
        ) as entry:
            write_line(entry, board, side, fighter, line, facts, benched=benched)
            if not in_order:
                entry.body.text += f". {OUT_OF_ORDER}"
                entry.body.flags.append("late")
        if side.fixed:
            settle(journal, board, side.warband)
    return board


def open_line(board: Board, side: Side, fighter: Fighter) -> Line | None:
    """The line that a tap changes. Where wounds can follow treatment, each is a new line."""
    lines = board.lines_of(side, fighter)
    if lines and not (board.game.report.live and lines[-1].resolved):
        return lines[-1]
    return None


def why_locked(
    board: Board, side: Side, fighter: Fighter, line: Line | None, name: str, may: Rights
) -> str:
    steps = [step for step in board.steps_of(side.warband) if step.fighter_id == fighter.pk]
    if line and any(step.line == line.key for step in steps):
        return FIXED
    if name == BENCHED:
        return FIXED if steps or side.fixed else ""
    if board.rosters.fighter(fighter).gone:
        return f"{fighter} is no longer with {side.warband}."
    if not side.fixed:
        return ""
    forgotten = line is None or line.late or not (line.casualty or line.benched)
    if not (forgotten and board.game.report.fields[name].hurts):
        return FIXED
    allowed = may.roll_for(side.warband, board.sides)
    return "" if allowed else allowed.why_not
