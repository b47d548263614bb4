"""Queries that are built and compiled once.

The ORM takes several times longer to build one of our queries than the database takes to run it,
so those on the busiest pages are written as functions under `@prepared`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import query
from django.db.models.base import ModelState

Args = ParamSpec("Args")
Row = TypeVar("Row")
FIRST_STAND_IN = 1_987_654_000


def prepared(build: Callable[Args, "query.QuerySet[Any, Row]"]) -> Callable[Args, list[Row]]:
    """Make a function that returns a queryset, of models or of tuples, return its rows.

    Its arguments are positional: whole numbers, texts, or lists of whole numbers. It is called
    with stand-ins, so it must put each one into the query as it is, and not look at it.
    """

    @lru_cache(maxsize=64)
    def compiled(vendor: str, shape: tuple[int | type, ...]) -> _Compiled:
        """By vendor, since an import is rehearsed on SQLite whatever the site runs on."""
        numbers = count(FIRST_STAND_IN)
        stand_ins: Any = [
            [next(numbers) for _ in range(kind)] if isinstance(kind, int) else kind(next(numbers))
            for kind in shape
        ]
        return _Compiled(build(*stand_ins), _flat(stand_ins))  # type: ignore[call-arg]

    def run(*args: Args.args, **_: Args.kwargs) -> list[Row]:
        shape = tuple(len(arg) if isinstance(arg, list) else type(arg) for arg in args)
        try:
            return compiled(connection.vendor, shape).rows(_flat(args))
        except EmptyResultSet:
            return []

    return run


def prepared_cursor() -> CursorWrapper:
    """For SQL that never changes, so that Postgres can keep its plan. SQLite always does."""
    return getattr(connection, "prepared_cursor", connection.cursor)()


def _flat(args: Sequence[Any]) -> list[Any]:
    return [value for arg in args for value in (arg if isinstance(arg, list) else [arg])]


class _Compiled:
    """Reads rows as Django's own `ModelIterable` does."""

    def __init__(self, queryset: "query.QuerySet[Any, Any]", stand_ins: list[Any]) -> None:
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        self.sql, self.params = self.compiler.as_sql()
        if not set(stand_ins) <= set(self.params):
            raise TypeError(f"An argument does not reach the query as it is: {self.sql}")
        self.places = [(n, stand_ins.index(p)) for n, p in enumerate(self.params) if p in stand_ins]
        select = self.compiler.select
        self.converters = self.compiler.get_converters([column[0] for column in select])
        self.model = queryset.model if queryset._iterable_class is query.ModelIterable else None
        if self.model:
            own = self.compiler.klass_info["select_fields"]
            self.own = slice(own[0], own[-1] + 1)
            self.names = [column[0].target.attname for column in select[self.own]]
            self.related = query.get_related_populators(  # type: ignore[attr-defined]
                self.compiler.klass_info, select, queryset.db
            )

    def rows(self, values: list[Any]) -> list[Any]:
        params = list(self.params)
        for place, value in self.places:
            params[place] = values[value]
        with prepared_cursor() as cursor:
            cursor.execute(self.sql, params)
            rows = cursor.fetchall()
        if self.converters:
            rows = list(map(tuple, self.compiler.apply_converters(rows, self.converters)))
        return [self._instance(self.model, row) for row in rows] if self.model else rows

    def _instance(self, model: Any, row: Sequence[Any]) -> Any:
        # As unpickling does: no model here has work to do in `__init__`, and it is slow.
        instance, state = model.__new__(model), ModelState()
        state.adding, state.db = False, self.compiler.using
        instance.__dict__.update(zip(self.names, row[self.own], strict=True), _state=state)
        for related in self.related:
            related.populate(row, instance)
        for name, column in self.compiler.annotation_col_map.items():
            setattr(instance, name, row[column])
        return instance
