"""Queries that are turned into SQL only once, where that costs more than running them."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

Row = tuple[Any, ...]


class CompiledQuery:
    """A `values_list` query that depends only on a list of ids.

    Rows are as the database gives them, so select only numbers, text and plain boolean columns.
    Negative numbers stand in for the ids in the kept SQL, so the query must have none of its own.
    """

    def __init__(self, build: Callable[[list[int]], QuerySet[Any, Any]]) -> None:
        self._build = build
        self._compile = lru_cache(maxsize=64)(self._statement)

    def __call__(self, ids: Collection[int]) -> list[Row]:
        if not ids:
            return []
        ordered, (sql, params) = list(ids), self._compile(len(ids))
        filled = [ordered[param] if _stands_in(param) else param for param in params]
        with connection.cursor() as cursor:
            cursor.execute(sql, filled)
            return list(cursor.fetchall())

    def _statement(self, count: int) -> tuple[str, Row]:
        """The SQL and parameters for so many ids, caught on their way to the database."""
        try:
            with connection.execute_wrapper(_catch):
                list(self._build(list(range(-count, 0))))
        except _Caught as caught:
            return caught.args
        raise ValueError("The query can match nothing, and so has no SQL.")


class _Caught(Exception):
    pass


def _catch(execute: Callable[..., Any], sql: str, params: Row, *rest: object) -> Any:
    if sql.lstrip("(").startswith("SELECT"):
        raise _Caught(sql, params)
    return execute(sql, params, *rest)  # An open journal saves its rows before any query.


def _stands_in(param: object) -> bool:
    return isinstance(param, int) and param < 0
