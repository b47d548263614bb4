"""Matches a round's pairs with the battles that settle them."""

from collections import defaultdict
from collections.abc import Collection

from campaign.models import Battle, Round, Side, key_of


def fixtures_among(round_: Round, keys: Collection[int]) -> list[list[int]]:
    """The round's pairs that a battle between the warbands with these keys would settle."""
    return [pair for pair in round_.pairs if len(pair) == 2 and set(pair).issubset(keys)]


def unplayed(round_: Round, *, but_for: Battle | None = None) -> list[list[int]]:
    """The round's pairs that no battle has settled, or none `but_for` this one."""
    sides = Side.objects.filter(battle__round=round_, battle__called_off=False)
    playing = sides.exclude(state=Side.State.DECLINED).exclude(battle=but_for.pk if but_for else 0)
    met = defaultdict(set)
    for battle, warband in playing.values_list("battle", "warband"):
        met[battle].add(key_of(warband))
    played = [pair for keys in met.values() for pair in fixtures_among(round_, keys)]
    return [pair for pair in round_.pairs if len(pair) == 2 and pair not in played]
