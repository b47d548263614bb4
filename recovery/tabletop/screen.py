"""A side's crew as the play screen and the table view show it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from campaign.models import Fighter, Line, Roll, Side, key_of
from campaign.permissions import Rights
from campaign.queries.cards import Card, card_for
from recovery.battles.report_rows import ReportRow, rows_for
from recovery.tabletop.controls import Controls, Switches, controls_for, follow_ups
from recovery.tabletop.rout import Rout, latest_rout_rolls, rout_of
from recovery.wizard.board import Board
from recovery.wizard.markers import markers_of
from rulesets.core.game import Characteristic
from rulesets.core.tabletop import slots_for, with_markers


class InPlay(NamedTuple):
    """One of a crew."""

    card: Card
    stats: list[Characteristic]
    hurt: bool
    says: str
    """What the report says of the fighter so far, or "" if nothing."""
    markers: list[str]
    notes: list[str]
    """What the briefing's rolls came to, and whom the fighter has put down."""
    controls: Controls


@dataclass(frozen=True)
class Crew:
    side: Side
    fighters: list[InPlay]
    absent: list[ReportRow]
    follow_ups: list[Switches]
    rout: Rout | None
    rout_roll: Roll | None


def crew_of(board: Board, side: Side, may: Rights) -> Crew:
    may_report, markers = bool(may.report(board.sides)), markers_of(board)
    rows = board.remember(("rows", side.pk, may_report), lambda: list(rows_for(board, side, may)))

    def remembered(row: ReportRow) -> InPlay:
        counts = markers.of(row.fighter.key)
        name = "in play", row.fighter.pk, may_report, *counts.items()
        return board.remember(name, lambda: _in_play(board, side, row, may_report=may_report))

    rout = rout_of(board, side)
    return Crew(
        side,
        [remembered(row) for row in rows if not row.absent],
        [row for row in rows if row.absent],
        board.remember(("follow-ups", side.pk), lambda: list(follow_ups(board, side))),
        rout,
        latest_rout_rolls(board).get(side.warband_id) if rout else None,
    )


def _in_play(board: Board, side: Side, row: ReportRow, *, may_report: bool) -> InPlay:
    game, fighter = board.game, row.fighter
    card, counts = card_for(board.rosters, fighter), markers_of(board).of(fighter.key)
    slots = slots_for(card.fighter, game.markers, board.campaign.rules)
    marked = [(slot, counts.get(slot.name, 0)) for slot in slots]
    markers = [
        f"{slot.label}: {slot.most - count if slot.marker.kind == 'loss' else count}"
        if slot.most > 1
        else slot.label
        for slot, count in marked
        if count
    ]
    rolled = (step for step in board.steps if step.briefing and step.fighter_id == fighter.pk)
    notes = [note for step in rolled if step.side_id == side.pk for note in step.sentences]
    if victims := board.remember("victims", lambda: _victims(board)).get(fighter.key):
        notes.append(f"Put down {', '.join(victims)}")
    return InPlay(
        card,
        with_markers(card.stats, marked),
        row.hurt,
        row.says if row.reported else "",
        markers,
        notes,
        controls_for(row.controls, marked if may_report else (), game.rout_test),
    )


def _victims(board: Board) -> dict[int, list[str]]:
    """The names of those whom each fighter is said to have put down, by that fighter's key."""
    fields = [name for name, field in board.game.report.fields.items() if field.kind == "attacker"]
    found = defaultdict(list)
    for line in board.lines:
        for culprit in {line.facts.get(name) for name in fields}:
            found[culprit].append(_fighter_of(board, line).name)
    return found


def _fighter_of(board: Board, line: Line) -> Fighter:
    return board.rosters.fighters.get(key_of(line.fighter_id)) or line.fighter
