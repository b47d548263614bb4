"""What one territory pays when it is worked, and what can go wrong there."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

from rulesets.core.dice import Dice
from rulesets.core.questions import Amount, Choice, Odds, Option, Reading, Roll
from rulesets.core.runner import Procedure
from rulesets.core.tables import slug

CHEM_PIT, DEN, SPORE_CAVE, HOARD = "chem_pit", "gambling_den", "spore_cave", "archeotech_hoard"
MOST_HOARD_DICE = 6


class Worker(NamedTuple):
    """A ganger who can work a territory, as the income step knows him."""

    key: int
    name: str
    is_fixer: bool


class Holding(NamedTuple):
    """A territory, as the income step knows it."""

    name: str
    income: str
    key: int = 0
    labourers: int = 0
    kept_id: str = ""

    def as_fact(self) -> list[str | int]:
        return list(self if self.kept_id else self[:-1])

    @property
    def dice(self) -> Dice:
        dice = Dice.parse(self.income)
        return replace(dice, plus=dice.plus + self.labourers) if dice.count else dice

    @property
    def hazard(self) -> str:
        """The territory's hazard, or "". A territory whose income is no longer 2D6 has none."""
        two_d6 = (self.dice.count, self.dice.kind) == (2, 6)
        return name if two_d6 and (name := slug(self.kept_id or self.name)) in MISHAPS else ""


class Mishap(NamedTuple):
    happens: Callable[[Sequence[int]], bool]
    pays: int
    """The multiple of the dice's total that the territory then pays."""
    label: str


def _any_alike(faces: Sequence[int]) -> bool:
    return len(set(faces)) < len(faces)


MISHAPS = {
    CHEM_PIT: Mishap(lambda faces: min(faces) == 6, 0, "Nothing, and its worker is scarred"),
    DEN: Mishap(_any_alike, -1, "{} credits are lost, on a double"),
    SPORE_CAVE: Mishap(lambda faces: max(faces) == 1, 1, "{} credits, and its worker falls sick"),
    HOARD: Mishap(
        lambda faces: len(faces) > 2 and _any_alike(faces), 1, "{} credits, and it is used up"
    ),
}


@dataclass(frozen=True, kw_only=True)
class Hazardous(Roll):
    """An income roll that is read by its faces as well as its total, since some bring a mishap."""

    hazard: str

    def read(self, faces: Sequence[int]) -> Reading:
        total, mishap = self.dice.total(faces), MISHAPS[self.hazard]
        if mishap.happens(faces):
            return Reading(total, f"{self.hazard}:{total}", mishap.label.format(total))
        return Reading(total, str(total), f"{total} credits")

    def odds(self) -> list[Odds]:
        count, ways = self.dice.count, Counter[Reading]()
        for faces in combinations_with_replacement(range(1, 7), count):
            ways[self.read(faces)] += factorial(count) // prod(
                map(factorial, Counter(faces).values())
            )
        return [
            Odds(
                reading.result,
                reading.label,
                str(reading.value),
                Fraction(ways[reading], ways.total()),
            )
            for reading in sorted(ways, key=lambda reading: (reading.value, reading.result))
        ]


def takings(
    land: Holding, *, hazards: bool, fixer: Worker | None, skill: str, ruins: str
) -> Procedure:
    """Roll a territory's income. Return it and any hazard that struck.

    `skill` and `ruins` are the campaign's names for Fixer and Old Ruins.
    """
    dice, hazard, which = land.dice, land.hazard if hazards else "", land.key or land.income
    if not dice.count:
        return dice.plus, ""
    if hazard == HOARD:
        dice = replace(dice, count=(yield _how_many_dice(land, ruins)))
    key = f"territory:{which}"
    roll: Roll = Amount(key=key, purpose=land.name, dice=dice, unit="credits")
    if hazard:
        roll = Hazardous(key=key, purpose=land.name, dice=dice, hazard=hazard)
    reading = yield roll
    if fixer and (yield _ask_fixer(land, fixer, skill, reading)):
        reading = yield replace(roll, purpose=f"{land.name}, rolled again by {fixer.name}")
    if hazard and reading.result.startswith(hazard):
        return reading.value * MISHAPS[hazard].pays, hazard
    return reading.value, ""


def _how_many_dice(land: Holding, ruins: str) -> Choice:
    def note(count: int) -> str:
        risk = 1 - prod(Fraction(6 - thrown, 6) for thrown in range(count))
        return f"It becomes {ruins} {float(risk):.0%} of the time." if count > 2 else "No risk."

    return Choice(
        key=f"hoard_dice:{land.key}",
        purpose=f"How many dice for the {land.name}?",
        hint="With more than two, any two alike use it up. It pays either way.",
        options=tuple(
            Option(str(count), str(replace(land.dice, count=count)), count, note(count))
            for count in range(2, MOST_HOARD_DICE + 1)
        ),
    )


def _ask_fixer(land: Holding, fixer: Worker, skill: str, reading: Reading) -> Choice:
    """Ask once whether a Fixer re-rolls. If a correction moves him elsewhere, those dice stand."""
    return Choice(
        key=f"fix:{fixer.key}",
        purpose=f"Does {fixer.name}, a {skill}, roll the {land.name} again?",
        options=(
            Option("keep", "No, keep it", 0, reading.label),
            Option(f"again:{land.key}", "Yes, roll again", land.key, "The new roll stands."),
        ),
        final=True,
    )
