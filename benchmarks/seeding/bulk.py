"""Appending entries far faster than the journal's writer can. `verify` checks the result."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import msgspec
from django.db import connection, models, transaction

from campaign.journal.columns import record_of
from campaign.journal.reading import entries_of
from campaign.journal.rows import update
from campaign.models import Campaign, Entry, Roll, id_of
from campaign.models.campaigns import new_stamps
from campaign.schema import entries
from campaign.schema.entries import Body

TICK = timedelta(minutes=5)
"""The time between entries, so that a million of them span ten years."""
BATCH = 20_000
Columns = dict[str, Any]


class Appender:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.at: datetime = entries_of(campaign.pk).latest("pk").at
        self._waiting: defaultdict[type[models.Model], list[Any]] = defaultdict(list)

    def append(self, body: Body) -> Body:
        """Give a body the next number and time, and save its record. Returns it as saved."""
        body, text = self._seal(body)
        entry, roll, voids = record_of(self.campaign.pk, body, text, self.campaign.head_hash)
        entry.token = entry.hash  # A token, as from a form, fills the index of tokens.
        for row in (entry, roll, *voids):
            if row:
                self.save(row)
        return body

    def repeat(self, bodies: list[Body], count: int) -> None:
        """Append `count` rolls, cycling through `bodies`, whose columns are worked out once."""
        records = [record_of(self.campaign.pk, body, "", "") for body in bodies]
        rows = [(_columns(entry), _columns(roll)) for entry, roll, _ in records if roll]
        adapt = connection.ops.adapt_datetimefield_value
        for index in range(count):
            body, text = self._seal(bodies[index % len(bodies)])
            id_, hash_ = id_of(self.campaign.pk, body.number), self.campaign.head_hash
            entry, roll = rows[index % len(bodies)]
            self._queue(Entry, entry | {"id": id_, "body": text, "hash": hash_})
            self._queue(Roll, roll | {"entry_id": id_, "at": adapt(self.at)})

    def save(self, row: models.Model) -> None:
        self._queue(type(row), _columns(row))

    def flush(self) -> None:
        while self._waiting:
            _insert(*self._waiting.popitem())

    def _seal(self, body: Body) -> tuple[Body, str]:
        campaign = self.campaign
        campaign.head += 1
        self.at += TICK
        body = msgspec.structs.replace(body, number=campaign.head, at=self.at)
        text = entries.write(body)
        campaign.head_hash = entries.seal(campaign.head_hash, text)
        return body, text

    def _queue(self, model: type[models.Model], columns: Columns) -> None:
        self._waiting[model].append(tuple(columns.values()))
        if len(self._waiting[model]) >= BATCH:
            self.flush()


@contextmanager
def appending(campaign: Campaign) -> Iterator[Appender]:
    """Append to a campaign's journal. Foreign keys go unchecked, since rows come in no order."""
    campaign.refresh_from_db()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET session_replication_role = replica")
        else:
            cursor.execute("PRAGMA foreign_keys = OFF")
            cursor.execute("PRAGMA cache_size = -500000")
    with transaction.atomic():
        appender = Appender(campaign)
        yield appender
        appender.flush()
        update(
            Campaign,
            campaign.pk,
            head=campaign.head,
            head_hash=campaign.head_hash,
            last_key=campaign.last_key,
            stamps=new_stamps(),
        )


@cache
def _fields(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.generated]


def _columns(row: models.Model) -> Columns:
    columns = {}
    for field in _fields(type(row)):
        value = getattr(row, field.attname)
        if isinstance(field, models.JSONField) and value is not None:
            value = json.dumps(value)
        elif isinstance(field, models.DateField):
            value = field.get_db_prep_save(value, connection)
        columns[field.attname] = value
    return columns


def _insert(model: type[models.Model], rows: list[Any]) -> None:
    fields = _fields(model)
    names = ", ".join(connection.ops.quote_name(field.column) for field in fields)
    target = f"{model._meta.db_table} ({names})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            slots = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({slots})", rows)
