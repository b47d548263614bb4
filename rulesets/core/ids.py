"""Ids that a rename keeps, for the rows of the armoury, types, skills and territories.

A row's id is the name that it first had. So only a row that has been renamed, and whatever is
copied from it, stores one: as `kept_id`. Code ties by `row_id`, and only shows `name`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any, Generic, TypeVar, cast

from rulesets.core.errors import RuleError
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.names import name_key


class HasId:
    """A row of one of a campaign's lists, or something that is a copy of such a row."""

    name: str
    kept_id: str
    """The row's id, or "" if its name is its id."""

    @property
    def row_id(self) -> str:
        return self.kept_id or self.name

    def has_id(self, row_id: str) -> bool:
        return name_key(self.row_id) == name_key(row_id)


Row_co = TypeVar("Row_co", bound=HasId, covariant=True)
Copy = TypeVar("Copy", bound=HasId)


def kept_id(row_id: str, name: str) -> str:
    """What a row with this id and name stores as its id."""
    return "" if row_id == name else row_id


class Index(Generic[Row_co]):
    """The rows of a list, by id and by name. If two rows have one id, the later counts."""

    def __init__(self, rows: Iterable[Row_co] = ()) -> None:
        rows = list(rows)
        self._by_id = {name_key(row.row_id): row for row in rows}
        self._by_name = {name_key(row.name): row for row in rows if self.get(row.row_id) is row}
        self._has_renames = any(row.kept_id for row in rows)

    def get(self, row_id: str) -> Row_co | None:
        return self._by_id.get(name_key(row_id))

    def find(self, typed: str) -> Row_co | None:
        """The row that a player means: the one with this name today, or else with it at first."""
        return self._by_name.get(name_key(typed)) or self.get(typed)

    def id_for(self, typed: str) -> str:
        """The id for what a player typed. A name that is on no row is its own id."""
        row = self.find(typed)
        return (row and row.kept_id) or typed

    def name_for(self, row_id: str) -> str:
        """What to show for an id."""
        row = self.get(row_id)
        return row.name if row and row.kept_id else row_id

    def first_name(self, row_id: str) -> str:
        """The name that a row was added under, which is its id unless another row had that."""
        name = re.sub(r" row \d+$", "", row_id)
        return name if self.has(name) else row_id

    def has(self, row_id: str) -> bool:
        return self.get(row_id) is not None

    def name_of(self, copy: HasId) -> str:
        """A copy's name today. If its row has been removed, that is the name it came with."""
        may_differ = self._has_renames or copy.kept_id
        return self.name_for(copy.row_id) if may_differ and self.has(copy.row_id) else copy.name

    def current(self, copy: Copy) -> Copy:
        """A stored copy, under its row's name of today."""
        name = self.name_of(copy)
        return copy if name == copy.name else _with(copy, name, copy.row_id)

    def identified(self, typed: Copy) -> Copy:
        """Something that a player typed or imported, tied to the row that its name means."""
        return self.current(_with(typed, typed.name, typed.kept_id or self.id_for(typed.name)))


def _with(copy: Copy, name: str, row_id: str) -> Copy:
    return cast(Copy, replace(cast(Any, copy), name=name, kept_id=kept_id(row_id, name)))


def assign_ids(rows: Sequence[tuple[str, str]], before: Index[HasId]) -> list[str]:
    """The `kept_id` of each row that is being saved, from its name and any id that it came with.

    A row without one is the row that `before` knows by that name, or else is new. A new row cannot
    have its name as its id if a renamed row still has that.
    """
    ids = {name_key(name): row_id for name, row_id in rows if row_id}
    taken = set(map(name_key, ids.values()))

    def goes_by_another_id(name: str) -> bool:
        return name_key(name) in taken or bool(before.find(name) and not before.has(name))

    for name in sorted((name for name, _ in rows), key=goes_by_another_id):
        if name_key(name) not in ids:
            wanted = before.id_for(name) if goes_by_another_id(name) else name
            spares = (f"{name[: LONGEST_NAME - 10]} row {number}" for number in count(2))
            free = next(id_ for id_ in chain([wanted], spares) if name_key(id_) not in taken)
            ids[name_key(name)] = kept_id(free, name)
            taken.add(name_key(free))
    return [kept_id(row_id or ids[name_key(name)] or name, name) for name, row_id in rows]


def require_one_name_each(rows: Iterable[HasId]) -> None:
    """Refuse a list in which one id has two names, or one name has two ids."""
    by_id: dict[str, HasId] = {}
    by_name: dict[str, HasId] = {}
    for row in rows:
        if row.kept_id and (not name_key(row.kept_id) or len(row.kept_id) > LONGEST_NAME):
            raise RuleError(f"{row.name} needs an id of up to {LONGEST_NAME} characters.")
        first = by_id.setdefault(name_key(row.row_id), row)
        if name_key(first.name) != name_key(row.name):
            raise RuleError(f"{first.name} and {row.name} have the same id. Give them one name.")
        if not by_name.setdefault(name_key(row.name), row).has_id(row.row_id):
            raise RuleError(f"{row.name} is there already.")
