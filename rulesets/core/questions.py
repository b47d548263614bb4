"""What a rule can ask: a roll, which knows how it is read and so its odds, or a choice."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rulesets.core.dice import Dice
from rulesets.core.errors import RuleError
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.notes import ShownDice


@dataclass(frozen=True)
class Reading:
    value: int
    result: str
    label: str
    discarded: bool = False
    """The rules throw this roll away, and ask again."""


@dataclass(frozen=True)
class Odds:
    result: str
    label: str
    span: str
    chance: Fraction
    discarded: bool = False


def span_of(totals: Sequence[int]) -> str:
    if not totals:
        return ""
    return str(totals[0]) if len(totals) == 1 else f"{totals[0]}\N{EN DASH}{totals[-1]}"


@dataclass(frozen=True, kw_only=True)
class Roll(ABC):
    key: str
    """The question's name in stored answers, which outlives any change of wording."""
    purpose: str
    dice: Dice
    hint: str = ""
    modifier: int = 0
    chooser: int | None = None
    """The warband that answers, when that is not the step's own."""
    concerns: int | None = None
    """The fighter whom the question is about, when that is not the step's own."""

    @property
    def takes_modifier(self) -> bool:
        return False

    @property
    def target(self) -> str:
        return ""

    @property
    def sides(self) -> tuple[int, ...]:
        return self.dice.sides

    @abstractmethod
    def read(self, faces: Sequence[int]) -> Reading: ...

    @abstractmethod
    def odds(self) -> list[Odds]: ...

    def check(self, faces: Sequence[int]) -> None:
        if len(faces) != len(self.sides):
            wanted = "1 die" if len(self.sides) == 1 else f"{len(self.sides)} dice"
            raise RuleError(f"{self.purpose} takes {wanted}, not {len(faces)}.")
        for face, sides in zip(faces, self.sides, strict=True):
            if not 1 <= face <= sides:
                raise RuleError(f"A D{sides} has no {face}.")


@dataclass(frozen=True, kw_only=True)
class ByTotal(Roll):
    """A roll that is read by its total alone, so that its odds can be counted."""

    @abstractmethod
    def read_total(self, total: int) -> Reading: ...

    def read(self, faces: Sequence[int]) -> Reading:
        return self.read_total(self.dice.total(faces))

    def odds(self) -> list[Odds]:
        """Neighbouring totals that read the same make one line."""
        chances = self.dice.chances
        runs: list[tuple[Reading, list[int]]] = []
        for total in chances:
            reading = self.read_total(total)
            if not runs or runs[-1][0].result != reading.result:
                runs.append((reading, []))
            runs[-1][1].append(total)
        return [
            Odds(
                reading.result,
                reading.label,
                span_of(run),
                sum(map(chances.__getitem__, run), Fraction()),
                reading.discarded,
            )
            for reading, run in runs
        ]


@dataclass(frozen=True, kw_only=True)
class Amount(ByTotal):
    """A roll whose total is the result."""

    unit: str = ""

    def read_total(self, total: int) -> Reading:
        unit = self.unit.removesuffix("s") if total == 1 else self.unit
        return Reading(total, str(total), f"{total} {unit}".strip())


@dataclass(frozen=True)
class Option:
    id: str
    label: str
    value: Any = None
    """What the answer records: everything that was looked up and that the rule goes on to use."""
    note: str = ""
    barred: bool = False
    """True if the option cannot be picked, and is shown so that `note` can say why."""
    for_now: bool = False
    """True if the option is barred only until another step has been rolled."""
    asks: str = ""
    """The label of a whole number to ask for. The rule finds the number in `value["number"]`."""
    relies: tuple[int, ...] = ()
    """The fighters that the option needs. Voiding the hiring of one voids the answer too."""
    stays: bool = False
    """True if the option is among the last to go when a correction allows fewer picks."""
    organiser_only: bool = False
    grave: bool = False
    """True if the option loses something for good, and so takes a second tap."""
    heading: str = ""
    """What it is listed under, side by side with others, in a long choice."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    key: str
    purpose: str
    options: tuple[Option, ...]
    hint: str = ""
    dice: ShownDice | None = None
    """The dice that the choice is about."""
    count: int | None = None
    """How many options to pick, for a rule that wants a list. The first ones start ticked."""
    or_fewer: bool = False
    """Fewer will do. The list then has None in each place that was left."""
    final: bool = False
    """True if the choice is never put twice.

    A pick stands even if it has been barred since. Failing that, the first option stands.
    """
    otherwise: Option | None = None
    """The option that replaces a final choice's pick, if that pick is no longer there."""
    blind: bool = False
    """True if the choice is put only before the step's dice. Later, its first option stands."""
    insist: bool = False
    """Ask even when only one option is open."""
    lapses: bool = False
    """True if moving the calendar past the choice picks its first option."""
    chooser: int | None = None
    concerns: int | None = None

    @property
    def open(self) -> list[Option]:
        return [option for option in self.options if not option.barred]

    @property
    def forced(self) -> bool:
        return not self.insist and len(self.open) == 1 and not self.open[0].asks

    def pick(self, ids: Sequence[str]) -> list[Option]:
        picked = [option for option in self.open if option.id in ids]
        if len(picked) < len(set(ids)):
            raise RuleError("That choice is no longer open. Pick again.")
        if self.or_fewer and len(picked) > (self.count or 1):
            raise RuleError(f"Pick at most {self.count}.")
        if not self.or_fewer and len(picked) != (self.count or 1):
            raise RuleError(f"Pick {self.count or 'one'}.")
        return picked

    def value(self, picked: Sequence[Option], number: int | None = None) -> Any:
        if self.count:
            return [option.value for option in picked] + [None] * (self.count - len(picked))
        option = picked[0]
        if not option.asks:
            return option.value
        if number is None or not 0 <= number <= LARGEST_SUM:
            raise RuleError(f"{option.asks}: give a whole number from 0 to {LARGEST_SUM:,}.")
        return {**option.value, "number": number}


Question = Roll | Choice


@dataclass(frozen=True)
class Answer:
    key: str
    faces: Sequence[int] = ()
    modifier: int = 0
    value: Any = None
    reading: Reading | None = None
    """The reading that was recorded for the faces, which stands whatever the rules now say."""
    picks: Sequence[str] = ()
    """The ids of the options that gave the value."""
