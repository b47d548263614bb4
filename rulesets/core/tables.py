"""Tables are data: ranges of a roll, each leading to a built-in result or a group's own."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any

from rulesets.core.dice import D6, Dice
from rulesets.core.questions import ByTotal, Reading, span_of

SLIMMEST = Fraction(1, 100)
"""When less than this much of a table stands, rolling until it comes up takes too long."""


class Verb(StrEnum):
    """What a result can do without code."""

    STAT = "stat"
    MISS = "miss"
    EXPERIENCE = "experience"
    CREDITS = "credits"
    CAPTURED = "captured"
    RETIRE = "retire"
    DIE = "die"
    AGAIN = "again"


@dataclass(frozen=True)
class Deed:
    verb: Verb
    amount: Dice | None = None
    stat: str = ""
    passes_over: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Result:
    """A built-in result may have a `rule` to run on the scene. A group's own has only `deeds`."""

    id: str
    name: str
    text: str = ""
    rule: Callable[..., Any] | None = None
    deeds: tuple[Deed, ...] = ()
    own: bool = False
    does: str = field(default="", compare=False)
    """The deeds of a group's own result, in words."""


@dataclass(frozen=True)
class Row:
    low: int
    high: int
    result: Result

    @property
    def span(self) -> str:
        return span_of(sorted({self.low, self.high}))


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    dice: Dice
    rows: tuple[Row, ...] = ()
    is_list: bool = False
    """A list of names, such as skills, that ships empty."""

    def row_at(self, total: int) -> Row:
        """A modified total past either end reads as that end."""
        return next((row for row in self.rows if total <= row.high), self.rows[-1])

    @property
    def results(self) -> dict[str, Result]:
        return {row.result.id: row.result for row in self.rows}

    def chance_outside(self, ids: Collection[str]) -> Fraction:
        standing = (row for row in self.rows if row.result.id not in ids)
        return sum((self.dice.chance(row.low, row.high) for row in standing), Fraction())


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    return re.sub(r"[^\w+-]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")


def d6_table(title: str, *rows: tuple[int, int, str, str]) -> Table:
    """A small table inside a rule, from (low, high, result, label)."""
    made = tuple(Row(low, high, Result(id_, label)) for low, high, id_, label in rows)
    return Table("", title, D6, made)


@dataclass(frozen=True, kw_only=True)
class TableRoll(ByTotal):
    table: Table
    passes_over: frozenset[str] = frozenset()
    is_check: bool = False

    @property
    def takes_modifier(self) -> bool:
        return self.is_check

    def read_total(self, total: int) -> Reading:
        result = self.table.row_at(total + self.modifier).result
        return Reading(total, result.id, result.name, result.id in self.passes_over)


def roll_of(
    table: Table,
    key: str = "",
    *,
    passes_over: frozenset[str] = frozenset(),
    is_check: bool = False,
    hint: str = "",
) -> TableRoll:
    return TableRoll(
        key=key or table.id,
        purpose=table.title,
        dice=table.dice,
        table=table,
        passes_over=passes_over,
        is_check=is_check,
        hint=hint,
    )
