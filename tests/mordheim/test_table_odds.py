"""The odds that Mordheim's rolls show, against icepool's."""

from collections import Counter

import pytest
from icepool import d

from rulesets.core.dice import Dice
from rulesets.core.tables import roll_of
from rulesets.mordheim import RULESET, magic
from rulesets.mordheim.exploration import Search
from tests.mordheim.club import CAPTAIN, WARRIOR
from tests.mordheim.ruins import RULES, after_battle, band, begin, warrior
from tests.rulesets.test_odds import D66, exact, shown, table

D6, TWO_D6 = d(6), 2 @ d(6)
CHART = table(
    D66, dead=15, multiple_injuries=21, leg_wound=22, arm_wound=23, madness=24, smashed_leg=25,
    chest_wound=26, blinded_eye=31, old_battle_wound=32, nervous_condition=33, hand_injury=34,
    deep_wound=35, robbed=36, full_recovery=55, bitter_enmity=56, captured=61, hardened=63,
    horrible_scars=64, pits=65, survives=66,
)  # fmt: skip
NAMED = {
    "Heroes' injuries": CHART,
    "Henchmen's injuries": table(D6, dead=2, unharmed=6),
    "Heroes' advances": table(
        TWO_D6, skill=5, s_or_a=6, ws_or_bs=7, i_or_ld=8, w_or_t=9, skill_=12,
    ),
    "Groups' advances": table(TWO_D6, i=4, s=5, ws_or_bs=7, a=8, ld=9, talent=12),
    "Scenario": table(
        TWO_D6, lower_picks=2, street_fight=3, hidden_treasure=4, wyrdstone_hunt=5, occupy=6,
        skirmish=7, breakthrough=8, surprise_attack=9, chance_encounter=10, defend_the_find=11,
        lower_picks_=12,
    ),
    "Arm Wound": table(D6, lost_arm=1, light=6),
    "Smashed Leg": table(D6, smashed_leg=1, light=6),
    "Madness": table(D6, stupidity=3, frenzy=6),
    "Which side": table(D6, left=3, right=6),
    "Bitter Enmity": table(D6, attacker=3, leader=4, warband=5, type=6),
    "Old Battle Wound": table(D6, misses=1, fit=6),
    "After Mad Cap mushrooms": table(D6, stupidity=1, none=6),
    "After Crimson Shade": table(TWO_D6, addicted=3, none=11, quickened=12),
    "After Mandrake root": table(TWO_D6, mandrake_damage=3, none=12),
    "A wardog out of action": table(D6, dead=2, safe=6),
    "Silk clothes": table(D6, ruined=3, safe=6),
    "A fallen mount": table(D6, dead=2, safe=6),
    "A fallen warhorse in barding": table(D6, dead=1, safe=6),
    "Strength or Attacks": table(D6, s=3, a=6),
    "Initiative or Leadership": table(D6, i=3, ld=6),
    "Wounds or Toughness": table(D6, w=3, t=6),
    "Into the Pit": table(D6, dead=1, shards=6),
    "Mordheim map": table(D6, fake=1, vague=3, catacombs=4, accurate=5, master=6),
}  # fmt: skip
EVERY_FACE = (1, 2, 3, 4, 5, 6)
HIGHEST_FACES = {
    "Corpse": (2, 3, 4, 5, 6),
    "Overturned Cart": (2, 4, 6),
    "Fletcher": (2, 3, 4, 5, 6),
    "Armourer": (2, 3, 4, 5, 6),
    "Jewelsmith": (2, 4, 5, 6),
    "Noble's Villa": (2, 4, 6),
    **dict.fromkeys(("Smithy", "Gunsmith", "Dwarf Smithy", "Artefacts"), EVERY_FACE),
    **dict.fromkeys((spells.title for spells in magic.TABLES), EVERY_FACE),
}
"""For the D6 tables whose results are tested elsewhere, the highest face of each row."""
ROLLED = [
    rolled
    for rolled in (*RULESET.tables.values(), *RULESET.small_tables(RULES))
    if not rolled.picked
]


@pytest.mark.parametrize("rolled", ROLLED, ids=lambda rolled: rolled.title)
def test_a_table_shows_its_odds(rolled):
    tops = zip(
        rolled.results, HIGHEST_FACES.get(rolled.title, ()), strict=rolled.title not in NAMED
    )
    die = NAMED[rolled.title] if rolled.title in NAMED else table(D6, **dict(tops))
    assert shown(roll_of(rolled)) == exact(die)


@pytest.mark.parametrize("count", range(1, 10))
def test_the_exploration_roll_shows_the_odds_of_each_size_of_set(count):
    largest = D6.pool(count).largest_count().map(lambda size: str(min(size, 6)))
    assert shown(Search(key="", purpose="", dice=Dice(count, 6))) == exact(largest)


def standing(roll):
    """The odds of a roll's results, once those that are rolled again are left out."""
    chances = Counter()
    for line in roll.odds():
        chances[line.result] += 0 if line.discarded else line.chance
    return {result: chance / chances.total() for result, chance in (+chances).items()}


def test_rolls_that_pass_over_results_show_which():
    now = after_battle(band(warrior(CAPTAIN)), {1: {"state": "out"}})
    again = CHART.reroll(["dead", "captured", "multiple_injuries"], depth="inf")
    assert standing(begin(now, "injury", "1 6 2").question) == exact(again)
    low = D66.reroll(lambda total: total > 35, depth="inf")
    pits = low.map(lambda total: roll_of(RULES.table("injuries")).read_total(total).result)
    assert standing(begin(now, "injury", "6 5 lost").question) == exact(pits)


def test_a_group_passes_over_what_it_has_raised():
    tracks = {"group": 1, "fresh_experience": 1}
    man = warrior(WARRIOR, key=2, has=["advance:i", "advance:ws"], experience=5, tracks=tracks)
    roll = begin(after_battle(band(warrior(CAPTAIN), man)), "group_advance").question
    assert standing(roll) == exact(NAMED["Groups' advances"].reroll(["i"], depth="inf"))


def test_a_places_tests_show_their_odds():
    def asked(place, script=""):
        now = after_battle(band(warrior(CAPTAIN)), memo={"place": place})
        return shown(begin(now, "location", script).question)

    assert asked("Tavern") == exact(table(TWO_D6, passed=8, failed=12))
    assert asked("Well", "=1") == exact(table(D6, shard=3, sick=6))
    assert asked("Hidden Treasure") == exact(table(D6, not_found=3, found=6))
    assert asked("Hidden Treasure", "1") == exact((5 * (5 @ D6)).map(str, star=False))
