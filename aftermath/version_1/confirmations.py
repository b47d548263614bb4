"""What version 1 stored in place of a muster, when a side confirmed its report."""

from collections import defaultdict

import msgspec

from campaign.journal.reading import BATCH, entries_of
from campaign.models import Campaign
from campaign.schema import values as v

FIELDS = {"fit", "before", "led_by", "gap"}
LAST_VERSION = 2
"""The last version to change those fields. Version 2 emptied them when it voided a report."""


class Confirmation(msgspec.Struct):
    number: int
    """The number of the entry that confirmed the report."""
    tracks: dict[int, v.Json] = msgspec.field(name="before")
    """Each fighter's tracks before the battle, by key."""
    fit: frozenset[int] = frozenset()
    led_by: v.Count | None = None
    gap: v.Total = 0
    """How far the side's rating was below its strongest opponent's."""


def confirmations_in(campaign: Campaign) -> dict[int, Confirmation]:
    """The confirmations that stand, by the key of their side.

    They are read from the entries' stored text, since upgrading an entry drops these fields.
    """
    sides: defaultdict[int, v.Json] = defaultdict(dict)
    entries = entries_of(campaign.pk).filter(body__contains='"side"').order_by("pk")
    for text in entries.values_list("body", flat=True).iterator(BATCH):
        if (body := msgspec.json.decode(text))["v"] > LAST_VERSION:
            break
        for operation, kind, key, values in body.get("changes", ()):
            if (operation, kind) == ("set", "side") and (names := FIELDS & values.keys()):
                sides[key] |= {name: values[name][1] for name in names} | {"number": body["n"]}
    found = {
        key: msgspec.convert(values, Confirmation, str_keys=True)
        for key, values in sides.items()
        if values.get("before")
    }
    for confirmation in found.values():
        for tracks in confirmation.tracks.values():
            msgspec.convert(tracks, campaign.game.stored.tracks)
    return found
