"""The buttons under a fighter on the play screen: the report's fields, and the markers."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from campaign.models import Side
from recovery.battles.report_rows import FEWEST_CHOICES, LONGEST_TAP, Control, buttons_for, switch
from recovery.battles.report_rows import Button as ReportButton
from recovery.battles.taps import OFF, ON
from recovery.wizard import report_lines
from recovery.wizard.board import Board
from recovery.wizard.scenario import fields_of
from rulesets.core.parts import Field
from rulesets.core.tabletop import MarkerSlot, RoutTest

FACT, MARKER = "set", "marker"
"""The names under which the two kinds of tap are sent."""
MOST_COUNTS_SHOWN = 4


class Switches(NamedTuple):
    """Buttons that light."""

    sends: str
    name: str
    buttons: tuple[ReportButton, ...]
    label: str = ""
    only_one: bool = False
    needs: str = ""
    """The field that must be set before these are offered."""
    lost: frozenset[str] = frozenset()
    """The labels of the buttons that count a fighter as lost, for the rout test."""


class Stepper(NamedTuple):
    """A count, with a button that adds one and another that takes it back."""

    sends: str
    name: str
    label: str
    value: int
    most: int
    counts_down: bool = False

    @property
    def shown(self) -> int:
        return self.most - self.value if self.counts_down else self.value


class Controls(NamedTuple):
    states: tuple[Switches, ...] = ()
    steppers: tuple[Stepper, ...] = ()
    more_steppers: tuple[Stepper, ...] = ()
    """The report's counts that a card has no room for. They are in a fold."""
    ammo: tuple[Switches, ...] = ()
    folded: tuple[Switches, ...] = ()
    following: tuple[Switches, ...] = ()
    """These go last, where their coming moves no other button."""

    @property
    def show_the_report(self) -> bool:
        """True if lit buttons say what the report has on the fighter."""
        sent = {one.sends for one in self.states} | {one.sends for one in self.steppers}
        return FACT in sent


def controls_for(
    report: Iterable[Control], marked: Iterable[tuple[MarkerSlot, int]], test: RoutTest | None
) -> Controls:
    """Lay out a fighter's markers and the controls of their line of the report."""
    parts: dict[str, list[Switches | Stepper]] = {name: [] for name in Controls._fields}
    for part, control in (*_for_markers(marked), *_for_facts(report, test.lost if test else {})):
        parts[part].append(control)
    facts = [stepper for stepper in parts["steppers"] if stepper.sends == FACT]
    markers = [stepper for stepper in parts["steppers"] if stepper.sends != FACT]
    shown = len(facts) if len(facts) <= MOST_COUNTS_SHOWN else 0
    parts["steppers"], parts["more_steppers"] = facts[:shown] + markers, facts[shown:]
    return Controls._make(map(tuple, parts.values()))


def _for_markers(
    marked: Iterable[tuple[MarkerSlot, int]],
) -> Iterator[tuple[str, Switches | Stepper]]:
    for slot, count in marked:
        name, kind = slot.name, slot.marker.kind
        if kind in ("count", "loss"):
            label = slot.label if kind == "loss" else report_lines.singular(slot.label)
            yield "steppers", Stepper(MARKER, name, label, count, slot.most, kind == "loss")
        else:
            button = switch(slot.label, f"{name}={ON}", f"{name}={OFF}", pressed=bool(count))
            yield "ammo" if kind == "ammo" else "states", Switches(MARKER, name, (button,))


def _for_facts(
    report: Iterable[Control], lost: Mapping[str, tuple[object, ...]]
) -> Iterator[tuple[str, Switches | Stepper]]:
    controls = {control.field.name: control for control in report}
    for field in _worth_asking([control.field for control in controls.values()]):
        control = controls[field.name]
        if field.kind == "count":
            if field.most <= LONGEST_TAP:
                label = report_lines.singular(field.label)
                yield "steppers", Stepper(FACT, field.name, label, control.value or 0, field.most)
        elif control.follows or field.kind == "tally":
            yield "following" if field.needs else "folded", _question(field, control.buttons)
        elif field.kind == "choice":
            # With no button for "standing", a second tap on the lit one takes it back.
            states = {value: label for value, label in field.choices.items() if value}
            buttons = tuple(buttons_for(field, states, control.value))
            counted = frozenset(
                states[value] for value in states if value in lost.get(field.name, ())
            )
            yield "states", Switches(FACT, field.name, buttons, only_one=True, lost=counted)
        else:
            yield "states", Switches(FACT, field.name, tuple(control.buttons))


def _worth_asking(fields: Collection[Field]) -> list[Field]:
    """The fields, without one that asks for a warband where another asks for its fighter."""
    by_name = {field.needs for field in fields if field.kind == "attacker" and not field.among}
    return [field for field in fields if not (field.kind == "enemy" and field.needs in by_name)]


def _question(field: Field, buttons: Iterable[ReportButton]) -> Switches:
    only_one = field.kind != "tally"
    return Switches(FACT, field.name, tuple(buttons), field.label, only_one, field.needs)


def follow_ups(board: Board, side: Side) -> Iterator[Switches]:
    """The unanswered questions that follow a tap on any of a side's fighters: "who did it"."""
    for field in _worth_asking(fields_of(board).values()):
        choices = report_lines.choices_for(board, side, field) if field.needs else {}
        if field.needs and len(choices) >= FEWEST_CHOICES.get(field.kind, 0):
            yield _question(field, buttons_for(field, choices, None))
