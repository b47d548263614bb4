"""Reading a receipt as someone has pasted or typed it."""

import re
from difflib import SequenceMatcher

from campaign.errors import Refused
from campaign.journal.reading import entries_of
from campaign.models import Entry, id_of
from campaign.models.record import RECEIPT_LENGTH

RECEIPT = re.compile(
    rf"\b(\d{{1,9}}) ?[-\N{{EN DASH}}] ?([0-9a-f]{{{RECEIPT_LENGTH}}})\b", re.ASCII
)
TYPO_SIMILARITY = 0.7
"""A receipt this similar to the entry's was mistyped: a rewritten entry has a wholly new hash."""


def read_receipt(campaign_id: int, text: str) -> str:
    """Find the receipt in a text, such as a line of a summary. Refuses a mistyped one."""
    if not (found := RECEIPT.search(text.lower())):
        raise Refused("A receipt looks like 214-9f86d081884c7d65.")
    number, start = int(found[1]), found[2]
    named = Entry.objects.filter(pk=id_of(campaign_id, number)).first()
    if not (named and named.hash.startswith(start)):
        alike = (
            named
            and SequenceMatcher(None, start, named.hash[:RECEIPT_LENGTH]).ratio() >= TYPO_SIMILARITY
        )
        matches = entries_of(campaign_id).filter(hash__startswith=start)
        if meant := (named if alike else matches.first()):
            raise Refused(
                f"That looks mistyped: entry {meant.number} has the receipt {meant.receipt}. "
                "Compare it with your copy."
            )
    return f"{number}-{start}"
