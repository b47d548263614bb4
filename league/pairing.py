"""Who should play whom. Warbands are named by their keys, and one alone in a pair has the bye."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

Pairs = list[list[int]]
Meeting = frozenset[int]
Tally = Counter[Meeting]

BYE = 0
"""The opponent of whoever sits a round out."""
AWKWARD, REMATCH, SECOND_BYE = 10**8, 10**13, 10**20
"""What each costs a pairing. No number of the lesser ones comes to one of the next."""
NEAR = 6
"""How many places apart opponents are first looked for."""
SMALL_LEAGUE = 24


def meeting(pair: Collection[int]) -> Meeting:
    return frozenset(pair if len(pair) == 2 else (*pair, BYE))


def pair_off(ranked: Sequence[int], met: Tally, awkward: Tally) -> Pairs:
    """Neighbours in the standings, as far as byes, rematches and then `awkward` meetings allow."""
    field = [*ranked, *[BYE] * (len(ranked) % 2)]
    costs = _costs(field, met, awkward)
    best = _cheapest(field, costs)
    if len(field) <= SMALL_LEAGUE and _is_fresh(best, costs):
        best = _leaving_a_way_on(field, best, met, costs)
    place = {key: n for n, key in enumerate(field)}
    pairs = [sorted(each - {BYE}, key=place.__getitem__) for each in best]
    return sorted(pairs, key=lambda pair: (len(pair) == 1, place[pair[0]]))


def _costs(field: list[int], met: Tally, awkward: Tally) -> dict[Meeting, int]:
    """Once all have met, or all have had a bye, that counts for nothing."""
    gaps = {frozenset((a, b)): j - i for (i, a), (j, b) in combinations(enumerate(field), 2)}
    fewest_byes = min((met[each] for each in gaps if BYE in each), default=0)
    fewest_games = min((met[each] for each in gaps if BYE not in each), default=0)

    def repeats(each: Meeting) -> int:
        if BYE in each:
            return (met[each] - fewest_byes) * SECOND_BYE
        return (met[each] - fewest_games) * REMATCH

    return {each: repeats(each) + awkward[each] * AWKWARD + gap**2 for each, gap in gaps.items()}


def _cheapest(field: list[int], costs: dict[Meeting, int]) -> list[Meeting]:
    """Matching all against all is slow, so it looks further only when it has to."""
    import networkx  # noqa: PLC0415 - it is large, and most processes never pair anyone

    place, reach = {key: n for n, key in enumerate(field)}, NEAR
    while True:
        graph = networkx.Graph()
        for each, cost in costs.items():
            a, b = sorted(each)
            if a == BYE or abs(place[a] - place[b]) <= reach:
                graph.add_edge(a, b, weight=cost)
        found = list(map(frozenset, networkx.min_weight_matching(graph)))
        if reach >= len(field) or _is_fresh(found, costs):
            return found
        reach *= 3


def _is_fresh(meetings: list[Meeting], costs: dict[Meeting, int]) -> bool:
    return all(costs[each] < REMATCH for each in meetings)


def _leaving_a_way_on(
    field: list[int], best: list[Meeting], met: Tally, costs: dict[Meeting, int]
) -> list[Meeting]:
    """The best round can force a rematch in the next, as it does for five in their third."""

    def leaves_one(meetings: list[Meeting]) -> bool:
        after = _costs(field, met + Counter(meetings), Counter())
        return _is_fresh(meetings, costs) and _is_fresh(_cheapest(field, after), after)

    if leaves_one(best):
        return best
    others = (_cheapest(field, costs | {each: SECOND_BYE}) for each in sorted(best, key=sorted))
    return min(
        filter(leaves_one, others), key=lambda each: sum(map(costs.__getitem__, each)), default=best
    )


def rearranged(pairs: Pairs, moved: Collection[int], *, together: bool) -> Pairs:
    """With these as a pair of their own, or else left out. Those left alone play each other."""
    rest = [[key for key in pair if key not in moved] for pair in pairs]
    alone = [pair[0] for pair in rest if len(pair) == 1]
    new = [list(moved)] * together + [alone[n : n + 2] for n in range(0, len(alone), 2)]
    return sorted([*(pair for pair in rest if len(pair) == 2), *new], key=len, reverse=True)
