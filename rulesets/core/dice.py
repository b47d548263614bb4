"""Dice expressions such as `D66`, `D3+1` and `2D6x10`, with their exact distributions."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import product

from rulesets.core.errors import RuleError

MOST_DICE = 10
MOST_SIDES = 100
_DICE = re.compile(r"(-?)(\d{0,2})D(\d{1,3})(?:([+-]\d{1,6})|[X*](\d{1,4}))?", re.ASCII)
_MULTIPLIED = re.compile(r"\((\d{0,2}D(?!66)\d{1,3})(\+\d{1,3})\)X([2-9]|[1-9]\d{1,2})", re.ASCII)
_AS_TYPED = str.maketrans("−–×", "--X")


def throw(sides: Sequence[int]) -> tuple[int, ...]:
    """Roll the app's dice. This is the only source of chance in the product."""
    return tuple(secrets.randbelow(count) + 1 for count in sides)


@dataclass(frozen=True)
class Dice:
    """`count` dice of one `kind`, added up, plus `plus`, times `times`. No dice is a constant."""

    count: int
    kind: int
    plus: int = 0
    times: int = 1

    @classmethod
    def parse(cls, text: str) -> "Dice":
        plain = "".join(text.split()).upper().translate(_AS_TYPED).removeprefix("+")
        if re.fullmatch(r"-?\d{1,6}", plain, re.ASCII):
            return cls(0, 0, int(plain))
        if whole := _MULTIPLIED.fullmatch(plain):
            return replace(cls.parse(f"{whole[1]}X{whole[3]}"), plus=int(whole[2]))
        if not (match := _DICE.fullmatch(plain)):
            raise RuleError(
                f"“{text[:20]}” is not a number or dice, such as 2, D6, D3+1 or 2D6x10."
            )
        minus, count, kind, plus, times = match.groups()
        dice = cls(
            int(count or 1), int(kind), int(plus or 0), int(times or 1) * (-1 if minus else 1)
        )
        if not (1 <= dice.count <= MOST_DICE and 2 <= dice.kind <= MOST_SIDES and dice.times):
            raise RuleError(f"Roll 1 to {MOST_DICE} dice, of 2 to {MOST_SIDES} sides.")
        if dice.kind == 66 and dice != D66:
            raise RuleError("D66 is rolled alone, with nothing added.")
        return dice

    def __str__(self) -> str:
        if not self.count:
            return str(self.plus)
        sign = "-" if self.times < 0 else ""
        plus = f"{self.plus:+}" if self.plus else ""
        times = f"x{abs(self.times)}" if abs(self.times) != 1 else ""
        rolled = f"{self.count if self.count > 1 else ''}D{self.kind}{plus}"
        return f"{sign}({rolled}){times}" if plus and times else f"{sign}{rolled}{times}"

    @property
    def sides(self) -> tuple[int, ...]:
        """The dice that really hit the table: a D66 is two D6, and a D3 is one."""
        if self.kind == 66:
            return (6, 6)
        return (6 if self.kind == 3 else self.kind,) * self.count

    def total(self, faces: Sequence[int]) -> int:
        if self.kind == 66:
            return faces[0] * 10 + faces[1]
        pips = sum((face + 1) // 2 for face in faces) if self.kind == 3 else sum(faces)
        return (pips + self.plus) * self.times

    @property
    def chances(self) -> dict[int, Fraction]:
        """Each possible total, lowest first, with its exact chance."""
        return _chances(self)

    @property
    def bounds(self) -> tuple[int, int]:
        ends = self.total([1] * len(self.sides)), self.total(self.sides)
        return min(ends), max(ends)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(self.bounds), 2)

    def chance(self, low: int, high: int) -> Fraction:
        """The chance of a total from `low` to `high`, inclusive."""
        within = (chance for total, chance in self.chances.items() if low <= total <= high)
        return sum(within, Fraction())


@lru_cache(maxsize=256)
def _chances(dice: Dice) -> dict[int, Fraction]:
    if dice.kind == 66:
        return {dice.total(faces): Fraction(1, 36) for faces in product(range(1, 7), repeat=2)}
    ways = Counter({dice.plus: 1})
    for _ in range(dice.count):
        so_far, ways = ways, Counter()
        for (total, count), face in product(so_far.items(), range(1, dice.kind + 1)):
            ways[total + face] += count
    rolls = ways.total()
    return dict(sorted((total * dice.times, Fraction(ways[total], rolls)) for total in ways))


D3 = Dice(1, 3)
D6 = Dice(1, 6)
D66 = Dice(1, 66)
TWO_D6 = Dice(2, 6)
