"""A campaign in a file: a `campaign` line with what its journal leaves out, then its entries."""

import json
from collections.abc import Iterator
from typing import Any

from aftermath.transfer.packing import Line
from aftermath.transfer.staging import Stage
from campaign.journal import format as stored
from campaign.journal.apply import new_row
from campaign.journal.fold import Fold
from campaign.journal.reading import batches
from campaign.models import Campaign

UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""What comes of JSON that is not what it should be."""


def campaign_lines(campaign: Campaign, outside: stored.Body, *, tokens: bool) -> Iterator[Line]:
    """It stops at the campaign's head as it was read, whatever is written meanwhile."""
    yield "campaign", json.dumps(outside)
    for batch in batches(campaign.pk):
        for entry in batch:
            if entry.number > campaign.head:
                return
            yield "entry", f"{entry.hash}\t{(tokens and entry.token) or ''}\t{entry.body}"


class Arrival:
    """Turns a journal back into the rows of a campaign."""

    def __init__(self, campaign_id: int, stage: Stage) -> None:
        self.campaign_id = campaign_id
        self.stage = stage
        self.fold = Fold()

    def add(self, body: stored.Body, text: str, hash_: str, token: str = "") -> None:
        entry, roll, voids = stored.record_of(self.campaign_id, body, text, hash_)
        entry.token = token or None
        for row in (entry, roll, *voids):
            if row:
                self.stage.add(row)
        self.fold.add(body)

    def rows(self, outside: stored.Body) -> Iterator[Any]:
        """The game's rows. `outside` has the campaign's own columns, and its `members`' by key."""
        site = dict(outside, id=self.campaign_id)
        members = site.pop("members")
        for key, folded in self.fold.rows.items():
            kind, values = folded.kind, folded.given()
            if kind == "campaign":
                fields = stored.fields_of(kind)
                yield Campaign(**stored.columns(fields, self.campaign_id, values), **site)
                continue
            row = new_row(self.campaign_id, kind, key, values)
            for name, value in members[str(key)].items() if kind == "member" else ():
                setattr(row, row._meta.get_field(name).attname, value)
            yield row
