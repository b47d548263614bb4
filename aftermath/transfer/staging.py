"""Rows made ready ahead of their transaction, since on SQLite every other writer waits for it."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

from campaign.journal.reading import BATCH


class Spool:
    """Keeps the rows on disk, as the database's own values."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._batches = 0
        self._waiting: defaultdict[type[models.Model], list[list[Any]]] = defaultdict(list)
        self._database = connections[DEFAULT_DB_ALIAS]

    def add(self, row: models.Model) -> None:
        waiting = self._waiting[type(row)]
        waiting.append(
            [
                self._prepared(field, getattr(row, field.attname))
                for field in row._meta.concrete_fields
            ]
        )
        if len(waiting) == BATCH:
            self._put_aside(type(row))

    @contextmanager
    def inserting(self) -> Iterator[None]:
        """A transaction that begins by inserting every row.

        SQLite checks no foreign key here: entries and rows point at each other, and while one
        dangles it searches whole tables at each insert. So the caller answers for them.
        """
        for model in list(self._waiting):
            self._put_aside(model)
        self._file.seek(0)
        with self._database.constraint_checks_disabled(), transaction.atomic():
            with self._database.cursor() as cursor:
                for _ in range(self._batches):
                    cursor.executemany(*pickle.load(self._file))  # noqa: S301 - our own file
            yield

    def _prepared(self, field: "models.Field[Any, Any]", value: Any) -> Any:
        """A driver's own wrapper for bytes cannot be put on disk."""
        return value if isinstance(value, bytes) else field.get_db_prep_save(value, self._database)

    def _put_aside(self, model: type[models.Model]) -> None:
        quote = self._database.ops.quote_name
        columns = [quote(field.column) for field in model._meta.concrete_fields]
        statement = (
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) "  # noqa: S608
            f"VALUES ({', '.join(['%s'] * len(columns))})"
        )
        pickle.dump((statement, self._waiting.pop(model)), self._file)
        self._batches += 1


@contextmanager
def staging() -> Iterator[Spool]:
    # The system's temporary folder is often held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield Spool(file)
