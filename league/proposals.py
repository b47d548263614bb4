"""The fixtures that the app proposes, from the standings and from who has met."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations

from campaign.models import Campaign, Round, Side, Warband, key_of
from campaign.queries.results import PLAYING
from league.pairing import Pairs, Tally, meeting, pair_off
from league.standings import standings


def regulars(campaign: Campaign) -> list[int]:
    """The keys of all but those whose players have left."""
    warbands = (each.warband for each in standings(campaign))
    return [each.key for each in warbands if not (each.owner and each.owner.removed)]


def meetings(campaign: Campaign) -> Tally:
    """How often each two have been in a battle, in a round or not."""
    sides = Side.objects.filter(PLAYING, campaign=campaign, battle__called_off=False)
    battles = defaultdict(list)
    for battle, warband in sides.values_list("battle", "warband"):
        battles[battle].append(key_of(warband))
    return Counter(meeting(pair) for keys in battles.values() for pair in combinations(keys, 2))


def propose(campaign: Campaign, keys: Collection[int], *, instead_of: Round | None = None) -> Pairs:
    warbands = [each.warband for each in standings(campaign) if each.warband.key in keys]
    earlier = Round.objects.filter(campaign=campaign).exclude(pk=instead_of.pk if instead_of else 0)
    drawn = [pair for each in earlier for pair in each.pairs]
    met = meetings(campaign) + Counter(meeting(pair) for pair in drawn if len(pair) == 1)
    return pair_off([each.key for each in warbands], met, _awkward(warbands, drawn, met))


def _awkward(warbands: list[Warband], drawn: Pairs, met: Tally) -> Tally:
    """Two that failed to meet before, two of one player's, and the bye for a newcomer."""
    known = {key for pair in drawn for key in pair}
    lapsed = {meeting(pair) for pair in drawn} - met.keys()
    own = (
        meeting((a.key, b.key))
        for a, b in combinations(warbands, 2)
        if a.owner_id and a.owner_id == b.owner_id
    )
    return Counter([*lapsed, *own, *(meeting([w.key]) for w in warbands if w.key not in known)])
