"""Going past one of the game's limits."""

from collections.abc import Iterable

from campaign.errors import PastLimit
from campaign.journal import EntryDraft
from campaign.journal.limits import require_short
from rulesets.core.limits import LONGEST_NOTE


def go_past(entry: EntryDraft, limits: Iterable[str], reason: str) -> None:
    """Refuse an entry that breaks any of these limits, or with a reason flag it."""
    if not (broken := " ".join(dict.fromkeys(filter(None, limits)))):
        return
    if not reason:
        raise PastLimit(f"{broken} To go past that, give a reason.")
    require_short("reason", reason, LONGEST_NOTE)
    entry.body.flags.append("limit")
    entry.body.text += f". {broken.removesuffix('.')}"
    entry.body.reason = reason
