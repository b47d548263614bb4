"""Making a new campaign from an export. The file is a stranger's, and nothing in it is trusted."""

import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from accounts.models import User
from aftermath.transfer import shapes
from aftermath.transfer.inspection import Inspection
from aftermath.transfer.journals import UNREADABLE, Arrival
from aftermath.transfer.packing import DAMAGED, EXPORT, MB, Line, unpack, unpacks_to_more
from aftermath.transfer.rehearsal import rehearse
from aftermath.transfer.staging import staging
from campaign.journal import Actor, Journal, Refused
from campaign.journal.fold import BrokenError
from campaign.journal.format import seal
from campaign.journal.writer import refuse_repeat
from campaign.models import Campaign, Member, Notice, id_of
from campaign.services.campaigns import set_link
from campaign.services.members import seat
from rulesets.core.errors import RuleError


@dataclass(frozen=True)
class Limits:
    packed: int
    unpacked: int
    line: int
    rows: int
    seconds: int


UPLOAD = Limits(packed=10 * MB, unpacked=50 * MB, line=2 * MB, rows=100_000, seconds=45)
COMMAND = Limits(packed=2000 * MB, unpacked=10_000 * MB, line=64 * MB, rows=10**7, seconds=86_400)


def import_campaign(*, user: User, file: IO[bytes], limits: Limits, token: str = "") -> Member:
    """Returns the importer's membership, as its organiser."""
    deadline = time.monotonic() + limits.seconds
    if file.seek(0, os.SEEK_END) > limits.packed:
        raise _too_large(f"is more than {limits.packed // MB} MB")
    if unpacks_to_more(file, limits.unpacked):
        raise _too_large(f"unpacks to more than {limits.unpacked // MB} MB")
    lines = unpack(EXPORT, file, longest=limits.line)
    outside = _outside(next(lines, ("", "")))
    # After Back, the same form may be sent with another file.
    once = seal(token, outside["head_hash"]) if token else None
    refuse_repeat(once)

    def checkpoint() -> None:
        if len(arrival.fold.rows) > limits.rows:
            raise _too_large(f"makes more than {limits.rows:,} rows")
        if time.monotonic() > deadline:
            raise _too_large(f"takes more than {limits.seconds} seconds to check")

    with staging() as stage:
        arrival = Arrival(_unused_campaign_id(), stage)
        for _ in _entries(lines, arrival, outside):
            checkpoint()
        outside["last_key"] = max(arrival.fold.rows)
        try:
            rehearse(arrival.rows(outside), checkpoint=checkpoint)
            for row in arrival.rows(outside):
                stage.add(row)
            with stage.inserting():
                return _take_over(Campaign.objects.get(pk=arrival.campaign_id), user, once)
        except IntegrityError:
            raise Refused("This file's journal contradicts itself.") from None


def _too_large(how: str) -> Refused:
    return Refused(
        f"This file {how}. Whoever runs the site can import a large campaign with "
        "“aftermath import_campaign”."
    )


def _outside(line: Line) -> dict[str, Any]:
    """Only the head and the members' names are taken from outside the journal."""
    name = shapes.text(Member._meta.get_field("name").max_length or 0)
    fits = shapes.all_of(
        head=shapes.whole(1),
        head_hash=shapes.text(64),
        members=shapes.dict_of(shapes.text(9), shapes.all_of(name=name)),
    )
    try:
        outside: dict[str, Any] = json.loads(line[1])
    except UNREADABLE:
        raise Refused(DAMAGED) from None
    if not (line[0] == "campaign" and fits(outside) and shapes.storable(outside)):
        raise Refused(DAMAGED)
    return outside


def _entries(lines: Iterator[Line], arrival: Arrival, outside: dict[str, Any]) -> Iterator[None]:
    """Check and stage the entries, pausing after each."""
    number, previous = 0, ""
    for number, (tag, line) in enumerate(lines, 1):
        try:
            hash_, _token, text = line.split("\t", 2)
            if tag != "entry" or seal(previous, text) != hash_:
                raise BrokenError("its hash does not match, so it has been altered")
            body, previous = json.loads(text), hash_
            if number == 1:
                inspection = Inspection(body)
            inspection.before_folding(body)
            arrival.add(body, text, hash_)
            inspection.after_folding(body, arrival.fold)
        except (BrokenError, RuleError, *UNREADABLE) as error:
            why = str(error) if isinstance(error, BrokenError | RuleError) else "it cannot be read"
            raise Refused(f"Entry {number} of this file is faulty: {why.rstrip('.')}.") from error
        yield
    members = {str(key) for key, row in arrival.fold.rows.items() if row.kind == "member"}
    if (number, previous) != (outside["head"], outside["head_hash"]) or not (
        members <= outside["members"].keys()
    ):
        raise Refused(DAMAGED)


def _unused_campaign_id() -> int:
    """Rows are made ready before their campaign exists, so its id is used up and kept for it."""
    # A delete that checked foreign keys would read every entry on the site.
    with connection.constraint_checks_disabled(), transaction.atomic():
        campaign_id = Campaign.objects.create().pk
        if connection.vendor == "postgresql":
            transaction.set_rollback(True)
        else:
            with connection.cursor() as cursor:
                cursor.execute("DELETE FROM campaign_campaign WHERE id = %s", [campaign_id])
    return campaign_id


def _take_over(campaign: Campaign, user: User, token: str | None) -> Member:
    # A double tap queues on the account.
    User.objects.select_for_update().get(pk=user.pk)
    refuse_repeat(token)
    journal = Journal(campaign, Member(id=id_of(campaign.pk, campaign.last_key + 1)), token)
    with journal.entry("member", "Imported the campaign, and became its organiser") as entry:
        member = entry.create(Member, organiser=True)
    seat(member, user)
    journal.close()
    set_link(actor=Actor(member), which="invitation", on=True)
    Notice.objects.create(
        member=member,
        text=f"Bring the players back to {campaign}",
        link=reverse("bring_players", args=[campaign.pk]),
    )
    return member
