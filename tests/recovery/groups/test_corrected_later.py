"""Corrections to a battle of groups and counters, after more has been played."""

import pytest

from campaign.services import equipment
from campaign.services.fighters import dismiss
from recovery.battles import reports
from recovery.corrections.deleting import delete_battle
from tests.cast import again
from tests.moves import DEAD, OUT, correct, enlist, preview, state, void
from tests.recovery.groups.city import INITIATIVE, MEN, STRENGTH, TALENT

pytestmark = pytest.mark.slow

HUNT, DIES = "Wyrdstone Hunt", {"henchman_injuries": (1,)}
PROMOTION = {"group_advances": [TALENT, STRENGTH], "lad": "Wick"}
SMITHY = {"explore": (2, 2, 2, 5, 6), "search": (4,), "count:halberd": (6,)}


def test_experience_reaches_the_veterans_who_have_joined_since(city):
    side = city.fight(scenario=HUNT)
    city.fight_on(1)
    veteran = city.veteran()
    city.fight_on(2)
    assert city.experience(*MEN, veteran) == {5}
    before, terms = state(city), (city, "Tam", {"counters": 2}, side.battle)
    said = preview(correct, *terms).changes
    assert f"{veteran} gains 2 experience (now 7)" in said
    assert f"Wyrdstone, for Rats, goes from {city.shards} to {city.shards + 2}" in said
    correct(*terms)
    assert city.play(side) == []
    assert city.experience(*MEN, veteran) == {7}
    correct(city, "Tam", {}, side.battle)
    assert state(city) == before


def test_less_experience_leaves_an_advance_that_fills_the_next_threshold(city):
    side = city.fight(**{"Rats-A": {"felled": 1}})
    correct(city, "Rats-A", {}, side.battle)
    assert (city.play(side), city.experience("Rats-A")) == ([], {1})
    assert city.conditions("Rats-A") == ["advance:ws"]
    city.fight()
    assert (city.experience("Rats-A"), city.conditions("Rats-A")) == ({2}, ["advance:ws"])


def test_more_experience_does_not_bring_an_advance_that_has_come_since(city):
    side = city.fight(scenario=HUNT)
    city.fight_on(3)
    correct(city, "Tam", {"counters": 3}, side.battle)
    assert (city.play(side), city.experience(*MEN)) == ([], {8})
    assert (again(side).finished, city.conditions("Tam")) == (True, ["advance:s", "advance:i"])


def test_an_advance_that_is_rolled_afresh_reaches_them_too(city):
    side = city.fight()
    veteran = city.veteran()
    city.sell(side, 1)
    purse = city["Rats"].credits
    void(city, city.roll_of(side, "group_advances").entry)
    city.play(side, {"group_advances": INITIATIVE})
    assert {tuple(city.conditions(name)) for name in (*MEN, veteran)} == {("advance:i",)}
    assert city["Rats"].credits == purse, "The sale has nothing to do with the advance"


def test_a_henchman_who_did_not_die_catches_up_with_his_group(city):
    side = city.fight(DIES, Tam=OUT)
    city.fight_on(3)
    correct(city, "Tam", {}, side.battle)
    assert city.play(side) == []
    assert (city["Tam"].status, city.experience(*MEN)) == ("active", {5})
    assert city.conditions("Tam") == ["advance:s", "advance:i"]
    assert [item.name for item in city.value("Tam").items] == ["Club"]
    correct(city, "Tam", OUT, side.battle)
    assert (city.play(side), city["Tam"].status) == ([], "dead")
    assert city.experience("Wick", "Rats-1") == {5}
    city.assert_groups_alike(city.ours)


def test_a_henchman_who_waits_to_roll_again_gains_each_battle_once(city):
    side = city.fight(DIES, Tam=OUT)
    second = city.report()
    void(city, city.roll_of(side, "henchman_injuries").entry)
    city.play(second)
    city.play(side)
    assert city.experience(*MEN) == {3}
    city.assert_groups_alike(city.ours)


def test_a_forgotten_casualty_dies_today_and_the_rest_keep_their_advances(city):
    side = city.fight()
    city.fight_on(3)
    correct(city, "Tam", OUT, side.battle)
    assert city.play(side, DIES) == ["henchman_injuries"]
    assert (city["Tam"].status, city.experience("Wick", "Rats-1")) == ("dead", {5})
    assert sorted(city.conditions("Wick")) == ["advance:i", "advance:s"]
    assert again(side).finished


def test_a_player_adds_a_forgotten_hero_after_exploring(city):
    side = city.fight({"explore": (6, 5, 2, 1, 4)})
    assert city.shards == 4
    city.mark("Pip", **OUT)
    assert city.play(side) == ["injuries"]
    assert (city.shards, again(side).finished) == (3, True), "The last of the dice is dropped"


def test_a_promotion_stands_when_the_experience_behind_it_is_corrected(city):
    side = city.fight(PROMOTION, HUNT)
    city.fight_on(3)
    hero = city.value("Wick")
    correct(city, "Tam", {"counters": 1}, side.battle)
    assert city.play(side) == []
    now = city.value("Wick")
    assert (now.group, now.experience) == (None, hero.experience + 1)
    assert (now.conditions, now.tracks) == (hero.conditions, hero.tracks)
    assert city.experience("Tam", "Rats-1") == {6}


def test_a_hero_who_was_not_promoted_after_all_keeps_what_he_has_won_since(city):
    side = city.fight(PROMOTION)
    city.fight({"injuries": (2, 2)}, Wick={"state": "out", "felled": 4})
    roll = city.roll_of(side, "group_advances").entry
    assert "Wick is back in the ranks" in preview(void, city, roll).changes
    void(city, roll)
    city.play(side, {"group_advances": INITIATIVE})
    assert (city.experience("Tam", "Rats-1"), city.conditions("Tam")) == ({3}, ["advance:i"])
    assert city.value("Wick").group not in (None, city.value("Tam").group)
    assert (city["Wick"].experience, "leg_wound" in city.conditions("Wick")) == (7, True)


def test_one_who_has_not_fought_as_a_hero_goes_back_to_his_group(city):
    side = city.fight(PROMOTION)
    void(city, city.roll_of(side, "group_advances").entry)
    city.play(side)
    assert {city.value(name).group for name in MEN} == {1}
    assert {tuple(city.conditions(name)) for name in MEN} == {("advance:s",)}


def test_a_leader_who_did_not_die_leads_again(city):
    side = city.fight({"injuries": DEAD}, Ash=OUT)
    heir = city.leader
    city.fight_on(3)
    assert "Ash leads Rats" in preview(correct, city, "Ash", {}, side.battle).changes
    correct(city, "Ash", {}, side.battle)
    city.play(side)
    assert (city["Ash"].status, city.leader) == ("active", "Ash")
    assert f"{heir} leads Rats" in preview(correct, city, "Ash", OUT, side.battle).changes
    correct(city, "Ash", OUT, side.battle)
    assert (city.play(side), city["Ash"].status, city.leader) == ([], "dead", heir)


def test_he_leads_again_even_if_his_heir_has_had_an_heir(city):
    side = city.fight({"injuries": DEAD}, Ash=OUT)
    city.fight({"injuries": DEAD}, **{city.leader: OUT})
    correct(city, "Ash", {}, side.battle)
    assert city.leader == "Ash"


def test_an_heir_who_has_left_since_does_not_lead(city):
    side = city.fight()
    for name in ("Pip", "Rats-B"):
        dismiss(actor=city.owner, fighter=city[name])
    correct(city, "Ash", OUT, side.battle)
    city.play(side, {"injuries": DEAD, "contest": [(6,), (1,)]})
    assert again(side).finished
    assert city["Ash"].status == "dead"
    assert city.leader not in ("Pip", "Rats-B")


def test_a_hero_who_has_died_since_still_explored(city):
    side = city.fight({"explore": (6, 5, 4, 3)}, Ash=OUT)
    city.fight({"injuries": DEAD}, Pip=OUT)
    correct(city, "Ash", {}, side.battle)
    assert city.play(side, {"explore": (0, 0, 0, 0, 1)}) == ["explore"]
    assert city.roll_of(side, "explore").faces == [6, 5, 4, 3, 1]


def test_nobody_is_promoted_in_place_of_a_new_hero_who_has_died_since(city):
    side = city.fight(PROMOTION, HUNT)
    city.fight({"injuries": DEAD}, Wick=OUT)
    correct(city, "Tam", {"counters": 1}, side.battle)
    assert city.play(side) == []
    assert [city.value(name).group for name in MEN] == [1, None, 1]


def test_shards_that_were_sold_leave_a_shortfall(city):
    side = city.fight({"explore": (1, 2, 4, 5, 6)})
    city.sell(side, 4)
    purse = city["Rats"].credits
    said = preview(city.lose, side.battle).changes
    assert "Rats cannot cover 1 wyrdstone more, which is noted" in said
    city.lose(side.battle)
    assert (again(side).shortfalls, city.shards, city["Rats"].credits) == ({"shards": 1}, 0, purse)
    said = preview(city.lose, side.battle, after_all=False).changes
    assert "1 wyrdstone make up what Rats could not cover before" in said
    city.lose(side.battle, after_all=False)
    assert (again(side).shortfalls, city.shards) == ({}, 0)


def test_deleting_a_battle_says_which_shards_cannot_be_given_back(city):
    first = city.fight()
    city.sell(city.fight(), 5)
    veteran = city.veteran()
    terms = {"actor": city.organiser, "battle": first.battle, "reason": "Never played"}
    said = preview(delete_battle, **terms).changes
    assert "Wyrdstone, for Rats, goes from 1 to 0" in said
    assert "Rats has spent 2 wyrdstone that it cannot give back" in said
    delete_battle(**terms)
    assert (city.experience(*MEN, veteran), city.conditions(veteran)) == ({2}, [])


def test_deleting_a_battle_takes_back_its_own_sale(city):
    side = city.report()
    before = state(city)
    city.play(side)
    city.sell(side, 2)
    delete_battle(actor=city.organiser, battle=side.battle, reason="Never played")
    assert (state(city), city.shards) == (before, 0)


def test_found_halberds_are_the_same_ones_when_the_place_is_searched_again(city):
    side = city.fight(SMITHY | {"explore": (2, 5, 6, 2, 2)})
    sold, carried, spare = city.owned("Halberd")
    equipment.sell(actor=city.owner, item=sold, price=5)
    equipment.move(actor=city.owner, item=carried, to=city["Ash"], reason="For a test")
    city.fight_on(3)
    for _ in range(2):
        city.lose(side.battle)
        city.play(side)
        assert spare not in city.owned("Halberd")
        city.lose(side.battle, after_all=False)
        assert city.play(side) == []
        assert list(city.owned("Halberd")) == [carried, spare]
    assert again(carried).fighter == city["Ash"]


def test_a_place_that_is_no_longer_found_gives_nothing(city):
    side = city.fight({"explore": (2, 3, 6, 1, 2), "gold": (1,)})
    assert (city["Rats"].credits, len(city.owned("Lucky charm"))) == (501, 1)
    city.lose(side.battle)
    assert (city.play(side), city["Rats"].credits, len(city.owned("Lucky charm"))) == ([], 500, 0)


def test_a_jewel_whose_worth_is_rolled_afresh_has_the_new_worth(city):
    side = city.fight({"explore": (3,) * 5, "search": (1,), "worth": (1,)})
    void(city, city.roll_of(side, "worth").entry)
    city.play(side, {"worth": (6,)})
    assert [item.cost for item in city.value("Rats").stash] == [30]


def zombies(city):
    return [man.name for man in city.value("Bats").present if man.type == "Zombie"]


@pytest.mark.parametrize("battles_since", [0, 3])
def test_zombies_are_neither_doubled_nor_lost(undead, battles_since):
    side = undead.fight({"explore": (3, 1, 2, 3, 3), "zombies": (6,)})
    assert len(found := zombies(undead)) == 3
    undead.fight_on(battles_since)
    said = " ".join(preview(undead.lose, side.battle).changes)
    assert ("has been with Bats since" if battles_since else "is taken off the roster") in said
    for _ in range(2):
        undead.lose(side.battle)
        undead.play(side)
        assert len(zombies(undead)) == (3 if battles_since else 0)
        undead.lose(side.battle, after_all=False)
        assert (undead.play(side), zombies(undead)) == ([], found)


def test_an_artefact_is_found_once_however_often_its_step_is_played(city):
    enlist(city, city.ours, "Kid", type_="Reikland Youngblood")
    villa = {"explore": (6,) * 6, "search": (6,)}
    side = city.fight(villa | {"artefacts": (1,)})
    city.fight(villa | {"artefacts": [(1,), (5,)]})
    found = city.value("Rats").stash
    assert len({item.name for item in found}) == 2
    city.lose(side.battle)
    city.play(side)
    assert city.value("Rats").stash == found[1:]
    city.lose(side.battle, after_all=False)
    assert (city.play(side), city.value("Rats").stash) == ([], found)


def test_a_fact_about_the_side_changes_its_loot(city):
    side = city.report("Defend the Find")
    terms = {"actor": city.organiser, "side": side, "reason": "A typo"}
    reports.report_on_side(facts={"heroes_inside": 1}, **terms)
    city.play(side)
    city.fight_on(3)
    had = city.shards
    said = preview(reports.report_on_side, facts={"heroes_inside": 3}, **terms).changes
    assert said == [f"Wyrdstone, for Rats, goes from {had} to {had + 2}"]
    for inside in (3, 0, 2):
        reports.report_on_side(facts={"heroes_inside": inside}, **terms)
        assert (city.play(side), city.shards) == ([], had - 1 + inside)
