import random
from collections import Counter
from itertools import combinations

import pytest

from league.pairing import BYE, meeting, pair_off, rearranged


def season(size, rounds, seed=0):
    """Each round's pairs, with the standings shuffled in between."""
    keys, met, shuffle = list(range(1, size + 1)), Counter(), random.Random(seed).shuffle
    for _ in range(rounds):
        shuffle(keys)
        pairs = pair_off(keys, met, Counter())
        assert sorted(key for pair in pairs for key in pair) == sorted(keys)
        assert sum(len(pair) == 1 for pair in pairs) == size % 2
        met.update(map(meeting, pairs))
    return met


def every_pairing(field):
    if not field:
        yield []
    for other in field[1:]:
        rest = [key for key in field[1:] if key != other]
        yield from ([frozenset((field[0], other)), *more] for more in every_pairing(rest))


@pytest.mark.slow
def test_every_size_from_2_to_200_plays_three_rounds_with_no_repeat():
    for size in range(2, 201):
        assert max(season(size, rounds=min(3, size - 1)).values()) == 1, size


@pytest.mark.parametrize("size", [30, 199, 200])
def test_a_large_league_plays_on_with_no_repeat(size):
    assert max(season(size, rounds=5).values()) == 1


@pytest.mark.parametrize("size", range(2, 9))
def test_a_small_league_meets_everyone_once_and_then_twice(size):
    cycle, everyone = size - 1 + size % 2, combinations(range(1 - size % 2, size + 1), 2)
    once = Counter(map(frozenset, everyone))
    for seed in range(5):
        assert season(size, cycle, seed) == once
    assert season(size, 2 * cycle) == once + once


def test_neighbours_in_the_standings_meet_and_the_last_has_the_bye():
    assert pair_off([7, 3, 9, 4, 5], Counter(), Counter()) == [[7, 3], [9, 4], [5]]


@pytest.mark.parametrize("seed", range(60))
def test_no_other_pairing_with_a_fair_bye_has_fewer_rematches(seed):
    chance = random.Random(seed)
    keys = list(range(1, chance.randint(2, 9) + 1))
    field = keys + [BYE] * (len(keys) % 2)
    met = Counter(frozenset(pair) for pair in combinations(field, 2) if chance.random() < 0.6)

    def repeats(meetings):
        return [
            sum(met[meeting] for meeting in meetings if (BYE in meeting) == bye) for bye in (1, 0)
        ]

    found = list(map(meeting, pair_off(keys, met, Counter())))
    assert repeats(found) == min(map(repeats, every_pairing(field)))


def test_the_only_new_opponent_is_found_at_the_far_end_of_the_table():
    keys = list(range(1, 61))
    met = Counter(meeting((1, other)) for other in keys[1:-1])
    assert [1, 60] in pair_off(keys, met, Counter())


def test_an_awkward_meeting_is_avoided_but_not_by_a_rematch():
    awkward = Counter([meeting((1, 2))])
    assert pair_off([1, 2, 3, 4], Counter(), awkward) == [[1, 3], [2, 4]]
    met = Counter(map(meeting, [(1, 3), (1, 4)]))
    assert pair_off([1, 2, 3, 4], met, awkward) == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("moved", "together", "after"),
    [
        ([1, 3], True, [[1, 3], [2, 4], [5]]),
        ([5, 6], True, [[1, 2], [3, 4], [5, 6]]),
        ([1], True, [[3, 4], [2, 5], [1]]),
        ([1], False, [[3, 4], [2, 5]]),
    ],
)
def test_those_left_alone_by_a_change_play_each_other(moved, together, after):
    assert rearranged([[1, 2], [3, 4], [5]], moved, together=together) == after
