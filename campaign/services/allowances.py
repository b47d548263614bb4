"""Paying for recruits and common items, out of any allowance before the purse."""

from campaign.errors import Refused
from campaign.journal import EntryDraft
from campaign.journal.purses import add_to_counter
from campaign.models import Warband
from rulesets.core.game import Game


def to_spend(game: Game, warband: Warband) -> int:
    """The purse, and what is left of any allowance."""
    held: dict[str, int] = warband.counters
    return warband.credits + sum(left for name, left in held.items() if game.counters[name].buys)


def require_enough(game: Game, warband: Warband, due: int, costs: str) -> None:
    """Refuse a sum that the warband cannot spend, in a sentence that begins with `costs`."""
    if due > (has := to_spend(game, warband)):
        raise Refused(f"{costs} {due} {game.words.money}, and {warband} has {has}.")


def spend(entry: EntryDraft, game: Game, warband: Warband, price: int) -> None:
    for name, left in list(warband.counters.items()):
        if (counter := game.counters[name]).buys and (share := min(left, price)) > 0:
            add_to_counter(entry, warband, counter, -share)
            entry.details.append(f"{counter.label} paid {share}")
            price -= share
    entry.pay(warband, -price)
