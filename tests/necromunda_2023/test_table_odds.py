"""The odds that the game's rolls show, against icepool's."""

from collections import Counter

import pytest
from icepool import Die, d

from rulesets.core.dice import TWO_D6 as TWO_DICE
from rulesets.core.fighters import Fighter, Item
from rulesets.core.house_rules import HouseRules
from rulesets.core.runner import Run, Scene
from rulesets.core.situation import Situation
from rulesets.core.tables import roll_of
from rulesets.necromunda_2023 import RULESET, boons, gambling, income, injuries, report, wrap_up
from tests.rulesets.test_odds import D66, exact, shown, table

D6, TWO_D6, RULES = d(6), 2 @ d(6), HouseRules(RULESET)
LASTING = table(
    D66, lesson_learned=11, impressive_scars=12, horrid_scars=13, bitter_enmity=14, out_cold=26,
    convalescence=36, old_battle_wound=41, partially_deafened=42, humiliated=43, eye_injury=44,
    hand_injury=45, hobbled=46, spinal_injury=51, enfeebled=52, head_injury=53,
    multiple_injuries=54, captured=56, critical_injury=65, memorable_death=66,
)  # fmt: skip
PAIRS = {"ws:bs": 4, "s:t": 6, "m:i": 7, "wil:int": 9, "ld:cl": 11}
NAMED = {
    "Lasting injury": LASTING,
    "Seriously injured": table(D6, succumbs=2, gets_up=6),
    "Webbed": table(D6, out_cold=4, captured=6),
    "Is the bionic hit": table(D6, flesh=3, bionic=6),
    "Does the bionic hold": table(D6, wrecked=1, holds=6),
    "Old Battle Wound": table(D6, flares=1, quiet=6),
    "The doc": table(D6, dies=1, scarred=5, saved=6),
    "The gang's own doc": table(D6, dies=1, scarred=6),
    "A ganger's advance": table(TWO_D6, specialist=2, **PAIRS, specialist_=12),
    "Home turf": table(D6, joins=3, hides=6),
    "Stinger mould": table(D6, fails=4, cures=6),
}


@pytest.mark.parametrize(
    "built_in", [*RULESET.tables.values(), *RULESET.small_tables(RULES)], ids=lambda it: it.title
)
def test_each_table(built_in):
    ids = list(built_in.results)
    if built_in.keeps_ids:
        expected = d(6 if built_in.is_list else 26).map(lambda face: ids[face - 1])
    else:
        expected = NAMED[built_in.title]
    assert shown(roll_of(built_in)) == exact(expected)


@pytest.mark.parametrize(
    ("passes_over", "again"),
    [
        (injuries.GRAVEST, range(55, 67)),
        (injuries.NOT_AMONG_SEVERAL, [*range(15, 27), *range(54, 67)]),
    ],
)
def test_what_is_rolled_again(passes_over, again):
    odds = roll_of(injuries.TABLE, passes_over=passes_over).odds()
    assert (
        sum(line.chance for line in odds if line.discarded)
        == exact(D66.map(lambda n: n in again))[True]
    )


@pytest.mark.parametrize(("result", "change"), [("won", 0), ("drew", -1), ("lost", -2)])
@pytest.mark.parametrize("webbed", [False, True])
@pytest.mark.parametrize("blade", [False, True])
def test_escape(result, change, webbed, blade):
    fighter = Fighter(items=(Item(1, "Skinblade"),) * blade)
    run = Run(
        wrap_up.escape, Scene(RULES, fighter, {"result": result, "webbed": webbed}, Situation())
    )
    total = change - 2 * webbed + 2 * blade
    assert shown(run.question) == exact(
        D6.map(lambda n: "escapes" if n == 6 or n + total >= 4 else "held")
    )


def test_recruits():
    sixes = 2 @ D6.map(lambda face: int(face == 6))
    roll = boons.Sixes(key="", purpose="", dice=TWO_DICE)
    assert shown(roll) == exact(sixes.map({0: "nobody", 1: "juve", 2: "ganger"}))


@pytest.mark.parametrize("count", income.DOME_DICE)
def test_a_cave_in(count):
    all_differ = D6.pool(count).largest_count().map(lambda most: most == 1)
    assert income.chance_of_a_pair(count) == pytest.approx(1 - exact(all_differ)[True])


def test_the_cards():
    pays = Counter()
    for result, chance in shown(roll_of(gambling.deck("hearts"))).items():
        pays[result.partition(":")[0]] += chance
    cards = [str(times * value) for times in (10, 5, 0, 0) for value in range(2, 15)]
    assert dict(pays) == exact(Die([*cards, "joker", "joker"]))


@pytest.mark.parametrize(("crew", "lost"), [(10, 1), (10, 4), (10, 5), (6, 1), (3, 2)])
def test_the_bottle_test(crew, lost):
    roll = report.BOTTLE_TEST.roll("", 7, crew - lost)
    assert shown(roll) == exact(D6.map(lambda n: "failed" if n + lost > crew else "passed"))
