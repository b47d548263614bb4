"""Money that a battle pays or takes back, from a purse that may since have been spent."""

from campaign.journal.entry_draft import EntryDraft
from campaign.models import Side


def pay_or_reclaim(entry: EntryDraft, side: Side, amount: int, money: str) -> list[str]:
    """Pay a side, or take as much as its purse holds. Returns sentences on any shortfall.

    What a purse could not give is set against what that battle next pays it.
    """
    made_up = min(max(amount, 0), side.shortfall)
    short = max(-amount - side.warband.credits, 0)
    entry.pay(side.warband, amount - made_up + short)
    entry.set(side, shortfall=side.shortfall - made_up + short)
    if short:
        return [f"{side.warband} gives what it has, and is {short} {money} short"]
    return [f"{made_up} {money} make up what {side.warband} was short"] if made_up else []
