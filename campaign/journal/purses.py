"""Money and counters that a battle gives or takes back, though they may since have been spent."""

from campaign.errors import Refused
from campaign.journal.entry_draft import EntryDraft
from campaign.models import Side, Warband
from rulesets.core.outcomes import add_counters
from rulesets.core.parts import WarbandCounter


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


def add_to_counter(
    entry: EntryDraft, warband: Warband, counter: WarbandCounter, amount: int
) -> None:
    """Add to a warband's counter, or with a negative amount take from it."""
    if (held := warband.counters.get(counter.name, 0)) + amount < 0:
        raise Refused(f"{warband} has {held} {counter.label.lower()}, and this takes {-amount}.")
    entry.set(warband, counters=add_counters(warband.counters, {counter.name: amount}))


def has_lapsed(side: Side, counter: WarbandCounter) -> bool:
    """True if what this side's battle did to the counter has been ended by a later battle."""
    sides = side.warband.sides
    return (
        counter.lapses and sides.filter(battle__gt=side.battle_id, report_confirmed=True).exists()
    )


def add_or_reclaim(
    entry: EntryDraft, side: Side, counter: WarbandCounter, amount: int
) -> list[str]:
    """As `pay_or_reclaim`, for a counter. Only a figure can leave a shortfall."""
    if has_lapsed(side, counter):
        return []
    name, label = counter.name, counter.label.lower()
    made_up = min(max(amount, 0), side.shortfalls.get(name, 0))
    short = max(-amount - side.warband.counters.get(name, 0), 0)
    add_to_counter(entry, side.warband, counter, amount - made_up + short)
    if not counter.is_a_figure:
        return []
    entry.set(side, shortfalls=add_counters(side.shortfalls, {name: short - made_up}))
    if short:
        return [f"{side.warband} gives what it has, and is {short} {label} short"]
    return [f"{made_up} {label} make up what {side.warband} was short"] if made_up else []
