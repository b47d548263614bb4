"""Money that a battle pays or takes back, from a purse that may since have been spent."""

from collections.abc import Iterator

from campaign.journal.entry_draft import EntryDraft
from campaign.models import Side


def cover(side: Side, amount: int) -> tuple[int, int]:
    """What the purse gains, and the side's shortfall afterwards.

    A purse gives what it has. What it could not give is set against what it is next paid.
    """
    if amount > 0:
        return max(amount - side.shortfall, 0), max(side.shortfall - amount, 0)
    paid = max(amount, -side.warband.credits)
    return paid, side.shortfall + paid - amount


def in_words(side: Side, shortfall: int, money: str) -> Iterator[str]:
    """Of a change to this shortfall that is about to be made."""
    if shortfall > side.shortfall:
        yield f"{side.warband} gives what it has, and is {shortfall - side.shortfall} {money} short"
    elif shortfall < side.shortfall:
        yield f"{side.shortfall - shortfall} {money} make up what {side.warband} was short"


def settle_up(entry: EntryDraft, side: Side, amount: int, money: str) -> list[str]:
    """Returns what there is to say of the shortfall."""
    paid, shortfall = cover(side, amount)
    said = list(in_words(side, shortfall, money))
    entry.pay(side.warband, paid)
    entry.set(side, shortfall=shortfall)
    return said
