"""The journal's inserts and updates, as SQL that is written once. See also `campaign.prepared`."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from campaign.prepared import prepared_cursor


def insert(rows: Iterable[models.Model]) -> None:
    """Rows that have their ids already."""
    connection = connections[DEFAULT_DB_ALIAS]
    for row in rows:
        fields = row._meta.concrete_fields
        values = [
            field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields
        ]
        with prepared_cursor() as cursor:
            cursor.execute(_insert(type(row)), values)
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(model: Any, pk: int, values: Mapping[str, Any], *, add: bool = False) -> None:
    """Set these columns, or `add` to them."""
    connection, field = connections[DEFAULT_DB_ALIAS], model._meta.get_field
    ready = [field(name).get_db_prep_save(value, connection) for name, value in values.items()]
    with prepared_cursor() as cursor:
        cursor.execute(_update(model, tuple(values), add), [*ready, pk])


@cache
def _insert(model: Any) -> str:
    columns = [f'"{field.column}"' for field in model._meta.concrete_fields]
    places = ", ".join(["%s"] * len(columns))
    return f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({places})"  # noqa: S608


@cache
def _update(model: Any, names: tuple[str, ...], add: bool) -> str:
    columns = (f'"{model._meta.get_field(name).column}"' for name in names)
    changes = ", ".join(f"{each} = {each} + %s" if add else f"{each} = %s" for each in columns)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s"  # noqa: S608
