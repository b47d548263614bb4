"""The whole site in a file: each campaign's journal, and the rows that no journal holds."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.db import IntegrityError, connection, models

from accounts.models import User
from aftermath.transfer.journals import UNREADABLE, Arrival, campaign_lines
from aftermath.transfer.packing import BACKUP, Line, pack, save, unpack
from aftermath.transfer.staging import Stage, staging
from campaign.journal import Refused
from campaign.journal.fold import BrokenError
from campaign.journal.format import fields_of
from campaign.journal.reading import BATCH, snapshot
from campaign.models import Campaign, Member

LISTED = {
    "account": "accounts.User",
    "notice": "campaign.Notice",
    "offer": "recovery.Offer",
    "offered": "recovery.OfferedCaptive",
}
"""By their tags in the file. These, and the names of their fields, are a stored format."""


def back_up(path: Path) -> None:
    with snapshot():
        save(BACKUP, pack(BACKUP, _site_lines()), path)


def _site_lines() -> Iterator[Line]:
    for tag, label in LISTED.items():
        for row in apps.get_model(label)._base_manager.order_by("pk").iterator(BATCH):
            yield tag, json.dumps(_values(row), default=datetime.isoformat)
    for campaign in Campaign.objects.order_by("pk"):
        members = {
            member.key: _values(member, besides=["id", "campaign", *fields_of("member")])
            for member in Member.with_void.filter(campaign=campaign).order_by("pk")
        }
        outside = _values(campaign, besides=fields_of("campaign")) | {"members": members}
        yield from campaign_lines(campaign, outside, tokens=True)


def _values(row: models.Model, besides: Iterable[str] = ()) -> dict[str, Any]:
    fields = (field for field in row._meta.concrete_fields if field.name not in besides)
    return {field.name: getattr(row, field.attname) for field in fields}


def restore(file: IO[bytes]) -> None:
    _require_no_more_than(users=0, campaigns=0)
    # Damage is found first, so that it is never mistaken for anything else.
    tags = Counter(tag for tag, _ in unpack(BACKUP, file))
    with staging() as stage:
        try:
            _stage_site(unpack(BACKUP, file), stage)
            with stage.inserting():
                _require_no_more_than(users=tags["account"], campaigns=tags["campaign"])
                connection.check_constraints()
                _reset_sequences()
        except (BrokenError, IntegrityError, ValidationError, FieldDoesNotExist, *UNREADABLE) as e:
            raise Refused(f"This release cannot restore that backup: {e!r}") from e


def _require_no_more_than(*, users: int, campaigns: int) -> None:
    if User.objects.count() > users or Campaign.objects.count() > campaigns:
        raise Refused(
            "This site already has data. Restore into an empty one: "
            "set AFTERMATH_DATA to a new folder, or DATABASE_URL to a new database."
        )


def _stage_site(lines: Iterator[Line], stage: Stage) -> None:
    for tag, text in lines:
        values = json.loads(text)
        if tag == "campaign":
            _stage_campaign(values, lines, stage)
            continue
        row = apps.get_model(LISTED[tag])()
        for name, value in values.items():
            field = row._meta.get_field(name)
            setattr(row, field.attname, field.to_python(value))
        stage.add(row)


def _stage_campaign(outside: dict[str, Any], lines: Iterator[Line], stage: Stage) -> None:
    """Hashes are carried as they stood, so `verify` says the same of the new site as of the old."""
    arrival = Arrival(outside["id"], stage)
    for _, line in islice(lines, outside["head"]):
        hash_, token, text = line.split("\t", 2)
        arrival.add(json.loads(text), text, hash_, token)
    for row in arrival.rows(outside):
        stage.add(row)


def _reset_sequences() -> None:
    numbered: list[Any] = [Campaign, *map(apps.get_model, LISTED.values())]
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), numbered):
            cursor.execute(statement)
