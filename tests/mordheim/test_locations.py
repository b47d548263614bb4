"""Exploration, and every row of each of the thirty places."""

from dataclasses import replace

import pytest

from rulesets.core.effects import Refit
from rulesets.mordheim.exploration import place_for, shards_for
from rulesets.mordheim.locations import PLACES
from rulesets.mordheim.warbands import CULT, SISTERS, SKAVEN, UNDEAD, WITCH_HUNTERS
from tests.mordheim.club import CAPTAIN, CHAMPION, WARRIOR, YOUNGBLOOD, one, several
from tests.mordheim.ruins import (
    after_battle,
    band,
    begin,
    gains,
    leader_of,
    options_of,
    others_after,
    warrior,
)

OUT = {"state": "out"}
TWO_HANDED = "Double-handed weapon"
ARTEFACTS = (
    "The Boots and Rope of Pieter", "The Count of Ventimiglia's Misericordia",
    "Att'la's Plate Mail", "Bow of Seeking", "Executioner's Hood", "All-seeing Eye of Numas",
)  # fmt: skip
NAMES = """
    Well, Shop, Corpse, Straggler, Overturned Cart, Ruined Hovels
    Tavern, Smithy, Prisoners, Fletcher, Market Hall, Returning a Favour
    Gunsmith, Shrine, Townhouse, Armourer, Graveyard, Catacombs
    Moneylender's House, Alchemist's Laboratory, Jewelsmith, Merchant's House, \
Shattered Building, Entrance to the Catacombs
    The Pit, Hidden Treasure, Dwarf Smithy, Slaughtered Warband, Fighting Arena, Noble's Villa
"""

# By place: the dice and picks, what they bring, and the kind of warband if it is not Reikland.
# Where a row spans several faces, "1-2" plays each of them. The leader has T 3 and Ld 8.
FINDS = {
    "Well": [("=1 1-3", {"shards": 1}), ("=1 4-6", {})],
    "Shop": [("1", {"gold": 1, "Lucky charm": 1}), ("2", {"gold": 2}), ("6", {"gold": 6})],
    "Corpse": [
        ("1-2 5", {"gold": 5}), ("3", {"Dagger": 1}), ("4", {"Axe": 1}), ("5", {"Sword": 1}),
        ("6", {"Light armour": 1}),
    ],
    "Straggler": [
        ("", {"straggler": 1}), ("", {"straggler": 1}, SISTERS), ("3 6", {"gold": 9}, SKAVEN),
        ("", {"Zombie": 1}, UNDEAD), ("", {}, CULT),
    ],
    "Overturned Cart": [
        ("1-2 1", {"fake_map": 1}), ("1 2-3", {"map_rerolls": 1}), ("1 4", {"picks_scenario": 1}),
        ("1 5", {"map_rerolls": 3}), ("1 6", {"Master map": 1}), ("3-4 2 5", {"gold": 7}),
        ("5-6", {"Jewelled sword": 1, "Jewelled dagger": 1}),
    ],
    "Ruined Hovels": [("4", {"gold": 4})],
    "Tavern": [
        ("4 4  1 2 3 4", {"gold": 10}), ("4 5  3", {"gold": 3}), ("4 4  3", {"gold": 3}, SKAVEN),
        *(("6 6 6 5", {"gold": 23}, sober) for sober in (UNDEAD, SISTERS, WITCH_HUNTERS)),
    ],
    "Smithy": [
        ("1", {"Sword": 1}), ("2", {TWO_HANDED: 1}), ("3", {"Flail": 1}), ("4 3", {"Halberd": 2}),
        ("5", {"Lance": 1}), ("6 6 5", {"gold": 11}),
    ],
    "Prisoners": [
        ("2 3", {"gold": 5, "freed_prisoner": 1}), ("5", {"Zombie": 3}, UNDEAD),
        ("1 2 6", {"gold": 9}, SKAVEN), ("3 =1 =1", {}, CULT),
    ],
    "Fletcher": [
        ("1-2 6", {"Short bow": 3}), ("3 1", {"Bow": 1}), ("4 4", {"Long bow": 2}),
        ("5", {"Hunting arrows": 1}), ("6 5", {"Crossbow": 3}),
    ],
    "Market Hall": [("6 2", {"gold": 8})],
    "Returning a Favour": [
        ("elf_ranger", {"Elf Ranger": 1}), ("warlock", {"Warlock": 1}, SKAVEN), ("nobody", {}),
    ],
    "Gunsmith": [
        ("1", {"Blunderbuss": 1}), ("2", {"Pistol": 2}), ("3", {"Duelling pistol": 2}),
        ("4 5", {"Handgun": 3}), ("5 3", {"Superior blackpowder": 2}),
        ("6", {"Hochland long rifle": 1}),
    ],
    "Shrine": [
        ("1 2 4", {"gold": 7}),
        *(("1 2 4 =100", {"gold": 7}, devout) for devout in (SISTERS, WITCH_HUNTERS)),
    ],
    "Townhouse": [("6 6 1", {"gold": 13})],
    "Armourer": [
        ("1-2 6 shields", {"Shield": 3}), ("1 3 bucklers", {"Buckler": 2}), ("3 4", {"Helmet": 2}),
        ("4 5", {"Light armour": 3}), ("5 3", {"Heavy armour": 2}), ("6", {"Ithilmar armour": 1}),
    ],
    "Graveyard": [
        ("loot 4", {"gold": 40, "graveyard": 1}), ("leave", {}),
        *(("2 =1 =1", {}, devout) for devout in (SISTERS, WITCH_HUNTERS)),
    ],
    "Catacombs": [("", {"catacombs": 1})],
    "Moneylender's House": [("3", {"gold": 30})],
    "Alchemist's Laboratory": [("2 3 4", {"gold": 9})],
    "Jewelsmith": [
        ("1-2 3", {"Quartz": 1}), ("3-4", {"Amethyst": 1}), ("5", {"Necklace": 1}),
        ("6 2", {"Ruby": 1}),
    ],
    "Merchant's House": [("2 5", {"gold": 35}), ("4 4", {"Freetraders' symbol": 1})],
    "Shattered Building": [("3  4 4", {"shards": 2, "Wardog": 1}), ("6  4 5", {"shards": 3})],
    "Entrance to the Catacombs": [("", {"entrance": 1})],
    "The Pit": [("nobody", {}), ("=1 1", {}), ("=1 2-6 6", {"shards": 7})],
    "Hidden Treasure": [
        ("3  1 1 1 1 2  4 4 3 4 4 4", {"gold": 30}),
        (
            "4 3  6 6 6 6 6  5 5  4 6  5 5  5 1",
            {
                "shards": 2, "gold": 180, "Holy or unholy relic": 1, "Heavy armour": 1,
                "Elven cloak": 1, "Holy tome": 1, ARTEFACTS[0]: 1,
            },
        ),
    ],
    "Dwarf Smithy": [
        ("1 6", {TWO_HANDED: 3}), ("2 3", {"Heavy armour": 2}), ("3", {"Gromril weapon (Axe)": 1}),
        ("4", {"Gromril weapon (Club, mace or hammer)": 1}),
        ("5", {f"Gromril weapon ({TWO_HANDED})": 1}), ("6", {"Gromril armour": 1}),
    ],
    "Slaughtered Warband": [
        ("1 2 3  3 4  5  3 4 2 1 3 1", {"gold": 30, "Dagger": 5}),
        (
            "1 1 2  4 6  5  6  4 5  5 3  3 5  2 4  4 6  2 3",
            {
                "gold": 20, "Light armour": 3, "Heavy armour": 1, "Dagger": 6, "map_rerolls": 3,
                "Halberd": 2, "Sword": 3, "Shield": 2, "Bow": 3, "Helmet": 2,
            },
        ),
    ],
    "Fighting Arena": [("", {"Training manual": 1})],
    "Noble's Villa": [
        ("1-2 6", {"gold": 60}), ("3-4 5", {"Crimson Shade": 5}),
        *((f"5-6 {face}", {name: 1}) for face, name in enumerate(ARTEFACTS, 1)),
    ],
}  # fmt: skip


def each_face(script):
    spans = [word for word in script.split() if "-" in word]
    if not spans:
        return [script]
    low, high = map(int, spans[0].split("-"))
    return [script.replace(spans[0], str(face)) for face in range(low, high + 1)]


def at(place, *warriors, lines=None, absent=(), **parts):
    warband = band(*warriors or [warrior(CAPTAIN)], **parts)
    return after_battle(warband, lines, absent=absent, memo={"place": place})


def test_each_set_of_dice_leads_to_its_place():
    names = [row.strip().split(", ") for row in NAMES.strip().splitlines()]
    found = [[place_for([face] * size).name for face in range(1, 7)] for size in range(2, 7)]
    assert found == names
    assert list(FINDS) == [place.name for place in PLACES.values()]


def test_the_largest_set_counts_and_then_the_higher_face():
    assert place_for([1, 2, 3, 4, 5, 6]) is None
    assert place_for([6, 6, 1, 1, 1]).name == "Tavern"
    assert place_for([2, 2, 5, 5, 3, 3]).name == "Overturned Cart"


def test_the_sum_gives_shards():
    sums = (0, 1, 5, 6, 11, 12, 17, 18, 24, 25, 30, 31, 35, 36)
    assert [shards_for([total]) for total in sums] == [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7]


@pytest.mark.parametrize("place", FINDS)
def test_a_place_gives_what_its_dice_say(place):
    for script, expected, *faction in FINDS[place]:
        now = at(place, leader_of(*faction or ["Reikland"]))
        for dice in each_face(script):
            assert gains(now, "location", dice) == expected, (dice, faction)


def test_the_well_needs_an_able_hero_and_a_6_always_makes_him_ill():
    tough = warrior(CHAMPION, key=2, has=["advance:t"] * 3)
    now = at("Well", warrior(CAPTAIN), tough, lines={1: OUT})
    assert options_of(begin(now, "location")) == ["2"]
    assert gains(now, "location", "=2 5") == {"shards": 1}
    assert others_after(begin(now, "location", "=2 6"))[2].tracks == {"misses": 1}
    assert gains(at("Well", lines={1: OUT}), "location") == {}


def test_the_cults_leader_gains_from_a_straggler():
    assert others_after(begin(at("Straggler", leader_of(CULT)), "location"))[1].experience == 21


@pytest.mark.parametrize(
    ("place", "faction", "other", "die"),
    [("Prisoners", CULT, "Mutant", 5), ("Graveyard", SISTERS, "Augur", 3)],
)
def test_experience_is_shared_among_heroes_who_are_not_captives(place, faction, other, die):
    held = warrior(other, key=3, status="captured", captor=90)
    now = at(place, leader_of(faction), warrior(other, key=2), held, lines={2: OUT})
    assert options_of(begin(now, "location", f"{die}")) == ["1", "2"]
    after = others_after(begin(now, "location", f"{die} =2 =1 =2"))
    assert (after[1].experience, after[2].experience) == (21, 2)


def test_a_fallen_leader_takes_the_test_and_a_captured_ones_deputy_does():
    captain, deputy = warrior(CAPTAIN), warrior(CHAMPION, key=2)
    fallen = at("Tavern", captain, deputy, lines={1: OUT})
    held = at("Tavern", replace(captain, status="captured", captor=90), deputy)
    assert gains(fallen, "location", "4 4  1 1 1 1") == {"gold": 4}
    assert gains(held, "location", "4 4  1") == {"gold": 1}


def test_a_favour_brings_no_second_hired_sword_of_a_type():
    now = at("Returning a Favour", leader_of(UNDEAD), warrior("Warlock", key=2))
    assert options_of(begin(now, "location")) == ["ogre_bodyguard", "nobody"]


def test_a_shrine_blesses_the_weapon_that_is_picked():
    now = at("Shrine", leader_of(SISTERS, "Steel whip", "Helmet"))
    assert options_of(begin(now, "location", "1 1 1")) == ["100", "101"]
    assert begin(now, "location", "1 1 1 =101").effects[-1] == Refit(
        101, "blessed", "Steel whip (No. 1) is blessed"
    )


def test_the_laboratory_opens_the_academic_list_to_a_hero_who_lacks_it():
    now = at("Alchemist's Laboratory", warrior(CAPTAIN), warrior(CHAMPION, key=2))
    assert options_of(begin(now, "location", "1 1 1")) == ["2"]
    [gained] = others_after(begin(now, "location", "1 1 1 =2"))[2].conditions
    assert (gained.name, gained.about) == ("skill_list", "Academic")


@pytest.mark.parametrize(("dice", "worth"), [("1 3", 15), ("3", 20), ("5", 50), ("6 4", 60)])
def test_a_jewels_worth_is_rolled_when_it_is_found(dice, worth):
    assert begin(at("Jewelsmith"), "location", dice).effects[-1].item.cost == worth


def test_a_second_entrance_or_looting_adds_no_second_note():
    assert gains(at("Entrance to the Catacombs", counters={"entrance": 1}), "location") == {}
    assert gains(at("Graveyard", counters={"graveyard": 1}), "location", "loot 1") == {"gold": 10}


def test_a_hero_who_rolls_a_1_in_the_pit_dies_with_his_kit():
    hero = others_after(begin(at("The Pit"), "location", "=1 1"))[1]
    assert (hero.status, hero.items) == ("dead", ())


def test_with_all_six_artefacts_found_there_is_none():
    assert gains(at("Noble's Villa", warrior(CAPTAIN, *ARTEFACTS)), "location", "5") == {}


def exploring(*others, lines=None, won=False, absent=(), **counters):
    warband = band(warrior(CAPTAIN), *others, counters=counters)
    return after_battle(warband, lines, absent=absent, won=won)


def test_only_able_heroes_and_a_win_give_dice():
    others = [warrior(type_, key=key) for key, type_ in enumerate([CHAMPION] * 3, 2)]
    others += [warrior(WARRIOR, key=5), warrior("Pit Fighter", key=6)]
    now = exploring(*others, lines={2: OUT}, absent=[3], won=True)
    assert begin(now, "explore").question.dice.count == 3
    assert gains(exploring(lines={1: OUT}), "explore") == {}


def test_both_of_the_eyes_dice_count():
    now = exploring(warrior(CHAMPION, ARTEFACTS[5], key=2))
    assert gains(now, "explore", "3 4 5") == {"shards": 3}


def test_a_stragglers_die_is_followed_by_a_drop_and_comes_once():
    assert gains(exploring(straggler=1), "explore", "6 2 =2") == {"shards": 2, "straggler": -1}


def test_re_rolls_add_up_and_no_die_is_re_rolled_twice():
    heroes = (warrior(CHAMPION, "Master map", key=2), warrior(YOUNGBLOOD, key=3))
    now = exploring(*heroes, entrance=1, map_rerolls=3)
    assert "5 re-rolls left" in begin(now, "explore", "1 2 3").question.hint
    assert options_of(begin(now, "explore", "1 2 3 reroll-1 6")) == ["keep", "reroll-2", "reroll-3"]
    script = "1 2 3  reroll-1 6  reroll-2 1  reroll-3 5"
    assert gains(now, "explore", script) == {"shards": 3, "map_rerolls": -3}


def test_a_master_map_and_a_hunter_need_an_able_hero():
    hero = warrior(CHAMPION, "Master map", key=2, has=["skill=Wyrdstone Hunter"])
    assert gains(exploring(hero, lines={2: OUT}), "explore", "3") == {"shards": 1}


def test_a_ranger_turns_a_die_within_its_faces_if_he_took_part():
    ranger = warrior("Elf Ranger", key=2)
    assert options_of(begin(exploring(ranger, lines={2: OUT}), "explore", "6")) == [
        "keep",
        "turn-6-5",
    ]
    assert gains(exploring(ranger, absent=[2]), "explore", "6") == {"shards": 2}


# What a place does to the roster, through the wizard


def heroes(type_, count, **more):
    return [one(name, type_, **more) for name in ("Tam", "Wick", "Pip", "Odo", "Finn")[:count]]


@pytest.mark.slow
def test_experience_from_a_place_brings_its_advance_before_the_side_finishes(club):
    club.found(one("Ash", "Magister", xp=22, has=["spell=Dark Blood"]), one("Tam", "Mutant"))
    club.foes()
    club.fight()
    club.ends("4 4  3 4 ws")
    assert (club["Ash"].experience, club.stats("Ash")["ws"]) == (24, 5)
    assert (club.side(club.ours).finished, club.counters()) == (True, {"shards": 2})


@pytest.mark.slow
def test_free_zombies_fill_a_group_and_then_start_one(club):
    club.found(one("Ash", "Vampire"), *heroes("Dreg", 2), several(4, "Husk", "Zombie"))
    club.foes()
    club.fight()
    club.ends("3 3 3  6")
    groups = [own.group for own in club.value("Rats").members if own.type == "Zombie"]
    assert groups == [1] * 5 + [2] * 2


@pytest.mark.slow
def test_a_freed_prisoner_joins_a_group_for_the_price_of_his_kit(club):
    guards = several(2, "Guard", WARRIOR, "Sword", xp=5, has=["advance:s"])
    club.found(one("Ash", CAPTAIN), *heroes(CHAMPION, 2), guards)
    club.foes()
    club.fight()
    club.ends("3 3 3  2 3")
    club.add_to_group("Guard 1")
    assert (club["Rats"].credits, club["Guard 3"].experience) == (95, 6)
    assert club.stats("Guard 3")["s"] == 4
    club.add_to_group("Guard 1", refused="veterans' roll leaves 0")


@pytest.mark.slow
def test_a_blessed_weapon_stays_blessed_when_it_is_moved(club):
    club.found(one("Ash", "Witch Hunter Captain", "Sword"), *heroes("Witch Hunter", 3))
    club.foes()
    club.fight()
    club.ends("2 2 2 2  1 1 1  Sword_(Ash)")
    club.move("Ash", "Sword", "Tam")
    assert club.item("Tam", "Sword").offsets == "blessed"


@pytest.mark.slow
def test_a_leader_who_dies_in_the_pit_has_an_heir_whose_earlier_advance_stands(club):
    matriarch = one("Ash", "Sigmarite Matriarch", has=["spell=Soulfire"])
    club.found(matriarch, *heroes("Sister Superior", 3), one("Eve", "Sister Superior", xp=13))
    club.foes()
    club.fight(won=True)
    club.ends("3 4 ws  1 1 1 1 1 1  Ash 1  Eve_leads")
    assert (club["Ash"].status, club["Rats"].leader) == ("dead", club["Eve"])
    assert (club.conditions("Eve"), club.side(club.ours).finished) == (["advance:ws"], True)


@pytest.mark.slow
def test_found_things_sell_by_their_own_rules(club):
    club.found(one("Ash", CAPTAIN), *heroes(CHAMPION, 4))
    club.foes()
    for dice in ("3 3 3 3 3 1  6 4", "3 3 3 3 3 3  3", "5 5 1 2 3 4  5"):
        club.fight(won=True)
        club.play()
        while club.asked.key != "explore":
            club.play("3 4 bs")
        club.ends(dice)
        club.finish(club.theirs)
    prices = {name: club.sell("Rats", name) for name in club.kit("Rats")}
    assert prices == {
        "Ruby": 60,
        "Gromril weapon (Axe)": 10,
        "Jewelled sword": 10,
        "Jewelled dagger": 2,
    }
