"""Queries that are turned into SQL only once, where that costs more than running them."""

from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

from django.db import connection, models
from django.db.models import QuerySet

Row = tuple[Any, ...]
Model = TypeVar("Model", bound=models.Model)
Found = TypeVar("Found")


class _Compiled(Generic[Found]):
    """A query that depends only on a list of ids.

    Negative numbers stand in for the ids in the kept SQL, so the query must have none of its own.
    """

    def __init__(self, build: Callable[[list[int]], QuerySet[Any, Any]]) -> None:
        self._build = build
        self._statements: dict[int, tuple[str, Row]] = {}
        """The SQL and its parameters, by the number of ids."""

    def __call__(self, ids: Collection[int]) -> list[Found]:
        ordered, count = list(ids), len(ids)

        def filled(params: Row) -> list[Any]:
            return [ordered[param] if _stands_in(param) else param for param in params]

        def keep(execute: Callable[..., Any], sql: str, params: Row, *rest: object) -> Any:
            if not sql.lstrip("(").startswith("SELECT"):  # An open journal saves its rows first.
                return execute(sql, params, *rest)
            self._statements[count] = sql, params
            return execute(sql, filled(params), *rest)

        if count not in self._statements:
            with connection.execute_wrapper(keep):
                return list(self._build(list(range(-count, 0)))) if ids else []
        sql, params = self._statements[count]
        return self._run(sql, filled(params))

    def _run(self, sql: str, params: list[Any]) -> list[Found]:
        raise NotImplementedError


class CompiledQuery(_Compiled[Row]):
    """A `values_list` query.

    Rows are as the database gives them, so select only numbers, text and plain boolean columns.
    """

    def _run(self, sql: str, params: list[Any]) -> list[Row]:
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(cursor.fetchall())


class CompiledRows(_Compiled[Model]):
    """A query for one model's rows. It cannot use `select_related`."""

    def __init__(self, model: type[Model], build: Callable[[list[int]], QuerySet[Model]]) -> None:
        super().__init__(build)
        self._model = model

    def _run(self, sql: str, params: list[Any]) -> list[Model]:
        return list(self._model._base_manager.raw(sql, params))


def _stands_in(param: object) -> bool:
    return isinstance(param, int) and param < 0
