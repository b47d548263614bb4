"""A side's report as a page lays it out: a row of buttons for each field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from campaign.errors import Refused
from campaign.models import Fighter, Line, Side
from campaign.permissions import Rights
from recovery.battles import reports
from recovery.wizard import report_lines
from recovery.wizard.board import Board
from recovery.wizard.musters import muster_of
from rulesets.core.parts import Field

QUICK_COUNTS = 5
LONGEST_TAP = 50


class Button(NamedTuple):
    label: str
    sets: str
    """The field and the value that a tap gives it, such as `state=out`."""
    pressed: bool


@dataclass(frozen=True)
class Control:
    field: Field
    buttons: list[Button]
    value: Any
    """A count too large for buttons is typed instead."""


@dataclass(frozen=True)
class ReportRow:
    fighter: Fighter
    says: str
    hurt: bool = False
    absent: bool = False
    bench: Button | None = None
    controls: tuple[Control, ...] = ()

    @property
    def up_front(self) -> list[Control]:
        return [each for each in self.controls if each.field.up_front]

    @property
    def folded(self) -> list[Control]:
        return [each for each in self.controls if not each.field.up_front]


def rows_for(board: Board, side: Side, may: Rights) -> Iterator[ReportRow]:
    game, muster = board.game, muster_of(board, side)
    mustered = {each.key for each in muster.warband.members}
    writes = may.report(board.sides)
    for fighter in board.rosters.fighters_of(side.warband):
        lines = board.lines_of(side, fighter)
        barred = next((line.barred for line in lines if line.barred), "")
        if barred or not (lines or fighter.key in muster.fit):
            if fighter.key in mustered:
                why = barred or report_lines.why_absent(board, side, fighter)
                yield ReportRow(fighter, why, absent=True)
            continue
        line = reports.open_line(board, side, fighter)
        free = [
            name
            for name in (reports.BENCHED, *game.report.fields)
            if writes and not reports.why_locked(board, side, fighter, line, name, may)
        ]
        benched = bool(line and line.benched)
        yield ReportRow(
            fighter,
            ", then ".join(report_lines.describe_line(board, side, each) for each in lines)
            or game.words.unhurt,
            hurt=any(each.casualty for each in lines),
            absent=benched,
            bench=Button("Takes no part", f"benched={'' if benched else 1}", benched)
            if reports.BENCHED in free
            else None,
            controls=()
            if benched
            else tuple(_controls(board, side, line, free, again=bool(lines and not line))),
        )


def _controls(
    board: Board, side: Side, line: Line | None, free: list[str], *, again: bool
) -> Iterator[Control]:
    facts = line.facts if line else {}
    for name, usual in board.game.report.fields.items():
        field = (
            replace(usual, label="Hurt again, with a new wound", up_front=False) if again else usual
        )
        if name in free and (not field.needs or facts.get(field.needs)):
            choices = report_lines.choices_for(board, side, field)
            if again:
                choices.pop("", None)
            if field.kind != "enemy" or len(choices) > 1:
                buttons = [
                    Button(label, f"{name}={to}", on)
                    for label, to, on in _buttons(field, choices, facts.get(name))
                ]
                yield Control(field, buttons, facts.get(name))


def _buttons(
    field: Field, choices: dict[Any, str], value: Any
) -> Iterator[tuple[str, object, bool]]:
    if field.kind == "flag":
        yield field.label, "" if value else 1, bool(value)
    elif field.kind == "count":
        top = max(value or 0, QUICK_COUNTS)
        if field.most <= LONGEST_TAP:
            yield from ((str(n), n, n == (value or 0)) for n in [*range(QUICK_COUNTS), top])
            yield "+", top + 1, False
    elif field.kind == "tally":
        had = value or []
        for each, label in choices.items():
            times = had.count(each)
            yield f"{label} ×{times}" if times > 1 else label, ",".join([*had, each]), times > 0
        if had:
            yield "Undo the last", ",".join(had[:-1]), False
    else:
        for each, label in choices.items():
            pressed = each == (value or "")
            yield label, "" if pressed and field.kind != "choice" else each, pressed


def read_tap(fields: Mapping[str, Field], sets: str, typed: str) -> tuple[str, Any]:
    """The field and value that a `Button.sets` stands for."""
    name, _, text = sets.partition("=")
    kind = fields[name].kind if name in fields else "flag"
    if kind == "flag":
        return name, bool(text)
    if kind == "tally":
        return name, list(filter(None, text.split(",")))
    if kind == "choice":
        return name, text
    text = text or typed.strip() or "0"
    if not (text.isdecimal() and len(text) < 10):
        raise Refused(f"{fields[name].label} takes a whole number.")
    return name, int(text)
