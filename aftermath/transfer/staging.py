"""Rows made ready ahead of their transaction, since on SQLite every other writer waits for it."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

from campaign.journal.reading import BATCH
from campaign.models import Campaign

BATCH_BYTES = 4 * 2**20


class Spool:
    """Rows that wait on disk to be inserted, as the database's own values."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._batches: list[tuple[type[models.Model], int]] = []
        """The model of each batch that is not yet inserted, and its place in the file."""
        self._bytes: Counter[type[models.Model]] = Counter()
        self._waiting: defaultdict[type[models.Model], list[list[Any]]] = defaultdict(list)
        self._database = connections[DEFAULT_DB_ALIAS]

    def add(self, row: models.Model) -> None:
        model, fields = type(row), row._meta.concrete_fields
        values = [self._prepared(field, getattr(row, field.attname)) for field in fields]
        self._waiting[model].append(values)
        self._bytes[model] += sum(len(value) for value in values if isinstance(value, str | bytes))
        if len(self._waiting[model]) == BATCH or self._bytes[model] > BATCH_BYTES:
            self._put_aside(model)

    def insert_all_but_campaigns(self) -> Iterator[None]:
        """Insert the rows, pausing after each batch so that the caller can commit."""
        for model, place in self._take_batches():
            if model is Campaign:
                self._batches.append((model, place))
            else:
                self._insert(place)
                yield

    @contextmanager
    def inserting(self) -> Iterator[None]:
        """A transaction that begins by inserting every row that is left.

        SQLite checks no foreign key here: entries and rows point at each other, and while one
        dangles it searches whole tables at each insert. So the caller answers for them.
        """
        batches = self._take_batches()
        with self._database.constraint_checks_disabled(), transaction.atomic():
            for _, place in batches:
                self._insert(place)
            yield

    def _take_batches(self) -> list[tuple[type[models.Model], int]]:
        for model in list(self._waiting):
            self._put_aside(model)
        batches, self._batches = self._batches, []
        return batches

    def _insert(self, place: int) -> None:
        self._file.seek(place)
        with self._database.cursor() as cursor:
            cursor.executemany(*pickle.load(self._file))  # noqa: S301 - our own file

    def _prepared(self, field: "models.Field[Any, Any]", value: Any) -> Any:
        """A value as the database takes it, less the driver's wrapper, which cannot go on disk."""
        return value if isinstance(value, bytes) else field.get_db_prep_save(value, self._database)

    def _put_aside(self, model: type[models.Model]) -> None:
        quote = self._database.ops.quote_name
        columns = [quote(field.column) for field in model._meta.concrete_fields]
        statement = (
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(columns)}) "  # noqa: S608
            f"VALUES ({', '.join(['%s'] * len(columns))})"
        )
        self._batches.append((model, self._file.tell()))
        pickle.dump((statement, self._waiting.pop(model)), self._file)
        del self._bytes[model]


@contextmanager
def staging() -> Iterator[Spool]:
    # The system's temporary folder is often held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield Spool(file)
