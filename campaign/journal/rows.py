"""The only writer of a campaign's rows, which is not guarded as the models' own querysets are.

Its statements never vary for a table and its columns, and each is run for many rows at once. So the
database prepares each once, and nothing is built for a row but its values.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models import Model, QuerySet

from campaign.giving_way import give_way
from campaign.models import Campaign, Warband
from campaign.schema.kinds import DEFAULTS

ROWS_AT_ONCE = 50
ADAPTED = (models.JSONField, models.DateField)
"""The fields whose values a database does not take as they are."""


def unguarded(model: type[Model]) -> QuerySet[Any]:
    return QuerySet(model)


def insert(rows: Sequence[Model]) -> None:
    """Insert rows, which must all be of one model, and have their ids."""
    if rows:
        model = type(rows[0])
        names = tuple(field.attname for field in model._meta.concrete_fields)
        table, columns = _quoted(model, names)
        places = ", ".join(["%s"] * len(names))
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})"  # noqa: S608
        _run(sql, model, names, ([getattr(row, name) for name in names] for row in rows))


def update(model: type[Model], pk: int, **values: Any) -> None:
    update_many(model, tuple(values), [[*values.values(), pk]])


def update_many(model: type[Model], names: tuple[str, ...], rows: Iterable[list[Any]]) -> None:
    """Set the same fields of many rows. Each is given as its values, and then its id."""
    table, columns = _quoted(model, names)
    _run(f"UPDATE {table} SET {' = %s, '.join(columns)} = %s WHERE id = %s", model, names, rows)  # noqa: S608


def add_credits(amounts: Iterable[list[int]]) -> None:
    """Add to purses. Each is given as an amount, and then the warband's id."""
    sql = "UPDATE campaign_warband SET credits = credits + %s WHERE id = %s"
    _run(sql, Warband, (), amounts)


def blank_campaign() -> Campaign:
    """Insert a campaign as it is before its first entry."""
    unguarded(Campaign).bulk_create([campaign := Campaign(**DEFAULTS["campaign"])])
    return campaign


def _run(sql: str, model: type[Model], names: tuple[str, ...], rows: Iterable[list[Any]]) -> None:
    database, adapted = connections[DEFAULT_DB_ALIAS], _adapted(model, names)
    rest = iter(rows)
    while batch := list(islice(rest, ROWS_AT_ONCE)):
        give_way()
        for row in batch:
            for place, field in adapted:
                row[place] = field.get_db_prep_save(row[place], database)
        with database.cursor() as cursor:
            if len(batch) > 1:
                cursor.executemany(sql, batch)
            else:
                cursor.execute(sql, batch[0])


@cache
def _quoted(model: Any, names: tuple[str, ...]) -> tuple[str, list[str]]:
    quote = connection.ops.quote_name
    columns = [quote(model._meta.get_field(name).column) for name in names]
    return quote(model._meta.db_table), columns


@cache
def _adapted(model: Any, names: tuple[str, ...]) -> list[tuple[int, Any]]:
    fields = enumerate(map(model._meta.get_field, names))
    return [(place, field) for place, field in fields if isinstance(field, ADAPTED)]
