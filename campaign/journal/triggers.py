"""Triggers that make the database itself refuse to change entries, rolls and voids.

They are put in place after every migration and not by one, because SQLite drops a table's triggers
whenever a migration remakes it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

TABLES = ("campaign_entry", "campaign_roll", "campaign_void")
REFUSAL = "The record only grows"

POSTGRES_FUNCTION = f"""
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '{REFUSAL}' USING ERRCODE = 'integrity_constraint_violation';
END $$
"""


def after_migrating(*, using: str, **_: Any) -> None:
    if set(TABLES) <= set(connections[using].introspection.table_names()):
        install(connections[using])


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(POSTGRES_FUNCTION)
        for table in TABLES:
            if connection.vendor == "postgresql":
                cursor.execute(
                    f"CREATE OR REPLACE TRIGGER only_grows BEFORE UPDATE OR DELETE OR TRUNCATE "
                    f"ON {table} FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
                )
                continue
            for event in ("update", "delete"):
                cursor.execute(
                    f"CREATE TRIGGER IF NOT EXISTS {table}_no_{event} BEFORE {event} ON {table} "
                    f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
                )


@contextmanager
def allowing_deletes(connection: BaseDatabaseWrapper, table: str) -> Iterator[None]:
    """Let SQLite delete rows that never joined a campaign. No other connection sees the gap."""
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        cursor.execute(f"DROP TRIGGER IF EXISTS {table}_no_delete")
        yield
        install(connection)
