"""Making a new campaign from an export. The file is a stranger's, and nothing in it is trusted."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

import msgspec
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from accounts.models import User
from aftermath.transfer.inspection import Inspection
from aftermath.transfer.instalments import arriving, delete_campaign_row
from aftermath.transfer.journals import Arrival, read_row
from aftermath.transfer.packing import (
    DAMAGED,
    EXPORT,
    MB,
    Tagged,
    too_large,
    unpack,
    unpacks_to_more,
    version_of,
)
from aftermath.transfer.staging import staging
from aftermath.version_1.filling_in import fill_in_with_pauses
from campaign.errors import BrokenError, Refused
from campaign.images import from_export
from campaign.journal import Actor, Journal
from campaign.journal.reading import Progress, ignore_progress
from campaign.journal.rows import blank_campaign
from campaign.journal.writer import refuse_repeat
from campaign.models import Campaign, Member, Notice, Picture, id_of
from campaign.queries.pictures import QUOTA
from campaign.schema import entries
from campaign.schema.checking import check_text
from campaign.schema.entries import UNREADABLE
from campaign.schema.site_rows import ExportedCampaign, ExportedPicture
from campaign.services.campaigns import set_link, tell_of_new_rules
from campaign.services.members import seat


@dataclass(frozen=True)
class Limits:
    packed: int
    unpacked: int
    line: int
    rows: int
    seconds: int


UPLOAD = Limits(
    packed=11 * MB + QUOTA, unpacked=54 * MB + QUOTA, line=10 * MB, rows=100_000, seconds=45
)
COMMAND = Limits(
    packed=2000 * MB,
    unpacked=10_000 * MB,
    line=entries.LARGEST_ENTRY + MB,
    rows=10**7,
    seconds=86_400,
)


def check_wrapping(file: IO[bytes], limits: Limits) -> int:
    """Check the file's size and first line. Returns the file's version."""
    if file.seek(0, os.SEEK_END) > limits.packed:
        raise too_large(f"is more than {limits.packed // MB} MB")
    return version_of(EXPORT, file)


def import_campaign(
    *,
    user: User,
    file: IO[bytes],
    limits: Limits,
    token: str = "",
    progress: Progress = ignore_progress,
) -> Member:
    """Make a campaign from the file. Returns the importer's membership, as its organiser."""
    deadline = time.monotonic() + limits.seconds
    version = check_wrapping(file, limits)
    if unpacks_to_more(file, limits.unpacked):
        raise too_large(f"unpacks to more than {limits.unpacked // MB} MB")
    lines = unpack(file, longest=limits.line)
    heading = _heading(*next(lines, ("", "")), version)
    # After Back, the same form may be sent with another file.
    once = entries.seal(token, heading.head_hash) if token else None
    refuse_repeat(once)
    with staging() as spool:
        arrival = Arrival(_unused_campaign_id(), spool)
        entries_then_pictures = chain(
            _entries(islice(lines, heading.head), arrival, heading),
            (heading.head for _ in _pictures(lines, arrival, version)),
        )
        for number in entries_then_pictures:
            progress(number / heading.head)
            if len(arrival.fold.rows) > limits.rows:
                raise too_large(f"makes more than {limits.rows:,} rows")
            if time.monotonic() > deadline:
                raise too_large(f"takes more than {limits.seconds} seconds to check")
        arrival.finish(heading)
        try:
            with arriving(spool, arrival.campaign_id) as pause:
                _fill_in(arrival.campaign_id, pause)
                return _take_over(Campaign.objects.get(pk=arrival.campaign_id), user, once)
        except IntegrityError:
            raise Refused("This file's journal contradicts itself.") from None


def _heading(tag: str, text: str, version: int) -> ExportedCampaign:
    """The file's `campaign` line, which gives the head and the members' names."""
    if tag == "campaign":
        with suppress(BrokenError, *UNREADABLE):
            check_text(text)
            return read_row(tag, text, version, ExportedCampaign)
    raise Refused(DAMAGED)


def _entries(lines: Iterator[Tagged], arrival: Arrival, heading: ExportedCampaign) -> Iterator[int]:
    """Check and stage the entries, pausing often with the number reached."""
    number, previous = 0, ""
    for number, (tag, line) in enumerate(lines, 1):
        try:
            hash_, _token, text = line.split("\t", 2)
            if tag != "entry" or entries.seal(previous, text) != hash_:
                raise BrokenError("its hash does not match, so it has been altered")
            check_text(text)
            body, previous = entries.read(text), hash_
            if number == 1:
                inspection = Inspection(body, arrival.fold)
            yield from (number for _ in inspection.add(number, body))
            arrival.add(body, text, hash_)
        except (BrokenError, *UNREADABLE) as error:
            named = isinstance(error, BrokenError | msgspec.ValidationError)
            why = f"{error!s:.300}" if named else "it cannot be read"
            raise Refused(f"Entry {number} of this file is faulty: {why}.") from error
        yield number
    members = {key for key, row in arrival.fold.rows.items() if row.kind == "member"}
    if (number, previous) != (heading.head, heading.head_hash) or members - heading.members.keys():
        raise Refused(DAMAGED)


def _pictures(lines: Iterator[Tagged], arrival: Arrival, version: int) -> Iterator[None]:
    """Check and stage the pictures, pausing after each."""
    bare = {key for key, row in arrival.fold.rows.items() if row.kind in ("fighter", "warband")}
    room = QUOTA
    for tag, text in lines:
        try:
            given = read_row(tag, text, version, ExportedPicture)
            bare.remove(given.key)
        except UNREADABLE:
            raise Refused(DAMAGED) from None
        if (room := room - len(given.large)) < 0:
            raise Refused(f"This file has more than {QUOTA // MB} MB of pictures.")
        try:
            picture = from_export(given.large)._asdict()
        except Refused as refusal:
            raise Refused(f"One of this file's pictures is faulty. {refusal}") from None
        pk = id_of(arrival.campaign_id, given.key)
        arrival.spool.add(Picture(pk=pk, campaign_id=arrival.campaign_id, **picture))
        yield


def _unused_campaign_id() -> int:
    """Reserve a campaign id, since rows are made ready before their campaign exists."""
    # A delete that checked foreign keys would read every entry on the site.
    with connection.constraint_checks_disabled(), transaction.atomic():
        campaign_id = blank_campaign().pk
        if connection.vendor == "postgresql":
            transaction.set_rollback(True)
        else:
            delete_campaign_row(campaign_id)
    return campaign_id


def _fill_in(campaign_id: int, pause: Callable[[], None]) -> None:
    try:
        fill_in_with_pauses(campaign_id, pause)
    except (BrokenError, *UNREADABLE) as error:
        raise Refused("One of this file's battles is faulty: it cannot be read.") from error


def _take_over(campaign: Campaign, user: User, token: str | None) -> Member:
    # A double tap queues on the account.
    User.objects.select_for_update().get(pk=user.pk)
    refuse_repeat(token)
    with Journal(
        campaign, Member(id=id_of(campaign.pk, campaign.last_key + 1)), token
    ).open() as journal:
        with journal.entry("member", "Imported the campaign, and became its organiser") as entry:
            member = entry.create(Member, organiser=True)
        seat(member, user)
    tell_of_new_rules(campaign)
    set_link(actor=Actor(member), which="invitation", on=True)
    Notice.objects.create(
        member=member,
        text=f"Bring the players back to {campaign}",
        link=reverse("bring_players", args=[campaign.pk]),
    )
    return member
