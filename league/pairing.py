"""Pairing for a round. Warbands are named by their keys, and one alone in a pair has the bye."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

Pairs = list[list[int]]
Meeting = frozenset[int]
Tally = Counter[Meeting]

BYE = 0
"""The opponent of whoever sits a round out."""
AWKWARD, REMATCH, SECOND_BYE = 10**8, 10**13, 10**20
"""The cost of each flaw in a pairing. No number of lesser flaws outweighs one of the next."""
NEAR = 6
"""The number of places apart within which opponents are first looked for."""
SMALL_LEAGUE = 24


def meeting(pair: Collection[int]) -> Meeting:
    return frozenset(pair if len(pair) == 2 else (*pair, BYE))


def pair_off(ranked: Sequence[int], met: Tally, awkward: Tally) -> Pairs:
    """Pair neighbours in the standings, as far as byes, rematches and `awkward` meetings allow."""
    field = [*ranked, *[BYE] * (len(ranked) % 2)]
    costs = _costs(field, met, awkward)
    best = _cheapest(field, costs)
    if len(field) <= SMALL_LEAGUE and _has_no_repeats(best, costs):
        best = _avoiding_a_forced_rematch(field, best, met, costs)
    place = {key: index for index, key in enumerate(field)}
    pairs = [sorted(pair - {BYE}, key=place.__getitem__) for pair in best]
    return sorted(pairs, key=lambda pair: (len(pair) == 1, place[pair[0]]))


def _costs(field: list[int], met: Tally, awkward: Tally) -> dict[Meeting, int]:
    """The cost of each possible meeting. Repeats are free once all have met, or had a bye."""
    gaps = {
        frozenset((one, other)): lower - higher
        for (higher, one), (lower, other) in combinations(enumerate(field), 2)
    }
    fewest_byes = min((met[pair] for pair in gaps if BYE in pair), default=0)
    fewest_games = min((met[pair] for pair in gaps if BYE not in pair), default=0)

    def repeats(pair: Meeting) -> int:
        if BYE in pair:
            return (met[pair] - fewest_byes) * SECOND_BYE
        return (met[pair] - fewest_games) * REMATCH

    return {pair: repeats(pair) + awkward[pair] * AWKWARD + gap**2 for pair, gap in gaps.items()}


def _cheapest(field: list[int], costs: dict[Meeting, int]) -> list[Meeting]:
    """The cheapest pairing. Matching all against all is slow, so near neighbours go first."""
    import networkx  # noqa: PLC0415 - it is large, and most processes never pair anyone

    place, reach = {key: index for index, key in enumerate(field)}, NEAR
    while True:
        graph = networkx.Graph()
        for pair, cost in costs.items():
            one, other = sorted(pair)
            if one == BYE or abs(place[one] - place[other]) <= reach:
                graph.add_edge(one, other, weight=cost)
        found = list(map(frozenset, networkx.min_weight_matching(graph)))
        if reach >= len(field) or _has_no_repeats(found, costs):
            return found
        reach *= 3


def _has_no_repeats(meetings: list[Meeting], costs: dict[Meeting, int]) -> bool:
    return all(costs[pair] < REMATCH for pair in meetings)


def _avoiding_a_forced_rematch(
    field: list[int], best: list[Meeting], met: Tally, costs: dict[Meeting, int]
) -> list[Meeting]:
    """The best pairing that forces no rematch next round, as five warbands' third round can."""

    def allows_a_fresh_round(meetings: list[Meeting]) -> bool:
        after = _costs(field, met + Counter(meetings), Counter())
        return _has_no_repeats(meetings, costs) and _has_no_repeats(_cheapest(field, after), after)

    if allows_a_fresh_round(best):
        return best
    others = (_cheapest(field, costs | {pair: SECOND_BYE}) for pair in sorted(best, key=sorted))
    return min(
        filter(allows_a_fresh_round, others),
        key=lambda pairing: sum(map(costs.__getitem__, pairing)),
        default=best,
    )


def rearranged(pairs: Pairs, moved: Collection[int], *, together: bool) -> Pairs:
    """The pairs with `moved` put together, or left out. Their old opponents play each other."""
    rest = [[key for key in pair if key not in moved] for pair in pairs]
    alone = [pair[0] for pair in rest if len(pair) == 1]
    new = [list(moved)] * together + [alone[start : start + 2] for start in range(0, len(alone), 2)]
    return sorted([*(pair for pair in rest if len(pair) == 2), *new], key=len, reverse=True)
