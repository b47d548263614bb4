"""Briefings, scenarios, what a battle uses up, hired swords' pay, and heirs."""

from dataclasses import replace

import pytest
from django.urls import reverse

from campaign.models import Roll
from rulesets.core.fighters import Warband
from rulesets.mordheim import RULESET
from rulesets.mordheim.experience import underdog_bonus
from rulesets.mordheim.warbands import CULT, SISTERS, UNDEAD, WITCH_HUNTERS
from tests.cast import client_for
from tests.club import OUT
from tests.forms import confirmed
from tests.mordheim.club import CAPTAIN, CHAMPION, WARRIOR, one, several
from tests.mordheim.ruins import (
    RULES,
    after_battle,
    band,
    begin,
    gains,
    leader_of,
    options_of,
    planned,
    warrior,
)
from tests.rulesets.bench import names

slow = pytest.mark.slow
FELL = {"state": "out"}
SHADE, SILK = "Crimson Shade", "Cathayan silk clothes"
DRUGS = ("Mandrake root", SHADE, "Mad Cap mushrooms")


def afterwards(hero, script, **line):
    """A hero's conditions and items, after he has rolled for what he used and rode."""
    run = begin(after_battle(band(hero), {hero.key: line}), "after_effects", script)
    assert run.question is None
    return names(run.scene.fighter), [item.name for item in run.scene.fighter.items[1:]]


def test_drugs_are_used_up_and_rolled_for_in_a_fixed_order():
    hero = warrior(CAPTAIN, *DRUGS, SHADE, "Garlic", "Net")
    harms = ["stupidity", "addicted", "mandrake_damage"]
    assert afterwards(hero, "1  1 2  2 1", used=DRUGS) == (harms, [SHADE, "Net"])
    assert afterwards(hero, "2  6 6  2 2", used=DRUGS)[0] == ["quickened"]


def test_a_vampire_feels_no_drug():
    assert afterwards(warrior("Vampire", *DRUGS), "", used=DRUGS) == ([], [])


@pytest.mark.parametrize(
    ("items", "line", "lost_on"),
    [
        ([SILK], FELL, 3),
        (["Horse"], {**FELL, "mounted": True}, 2),
        (["Warhorse"], {**FELL, "mounted": True}, 2),
        (["Warhorse", "Barding"], {**FELL, "mounted": True}, 1),
        (["Wardog"], {"wardogs": 1}, 2),
    ],
)
def test_silk_mounts_and_dogs_can_be_lost(items, line, lost_on):
    hero = warrior(CAPTAIN, *items)
    assert afterwards(hero, f"{lost_on}", **line)[1] == items[1:]
    assert afterwards(hero, f"{lost_on + 1}", **line)[1] == items


def test_nothing_is_risked_by_a_hero_on_foot_or_by_silk_on_anyone_but_the_leader():
    warband = band(warrior(CAPTAIN, "Horse"), warrior(CHAMPION, SILK, key=2))
    assert planned(after_battle(warband, {1: FELL, 2: FELL}), "after_effects") == []


def test_an_heirs_silk_is_not_risked_for_the_battle_that_made_him_leader():
    captain, heir = warrior(CAPTAIN), warrior(CHAMPION, SILK, key=2)
    now = after_battle(band(captain, heir), {1: FELL, 2: FELL})
    now = replace(now, warband=band(heir, replace(captain, status="dead")))
    assert planned(now, "after_effects") == []


@slow
def test_the_report_says_what_was_used_and_ridden(club):
    club.found(one("Ash", CAPTAIN, SHADE, "Horse", "Wardog"), one("Tam", CHAMPION))
    club.foes()
    club.fight(Ash=f"{OUT};used=+{SHADE};mounted=1;wardogs=1")
    club.ends("4 4  1 1  3  2  1")
    assert (club.conditions("Ash"), club.kit("Ash")) == (["addicted"], ["Dagger", "Wardog"])


@slow
@pytest.mark.parametrize("briefed", [True, False])
def test_an_addict_takes_a_dose_from_the_stash_and_one_without_leaves(club, briefed):
    addicts = (one(name, CHAMPION, "Axe", has=["addicted"]) for name in ("Tam", "Wick"))
    club.found(one("Ash", CAPTAIN), *addicts, stash=[SHADE])
    club.foes()
    club.meet("Skirmish", briefed=briefed)
    if briefed:
        club.ends()
    club.report()
    club.ends("1 2")
    assert (club["Tam"].status, club["Wick"].status) == ("active", "dismissed")
    assert club.kit("Rats") == ["Axe"]


@pytest.fixture
def owing(club):
    """A Pit Fighter has fought a battle, and is owed 15 gold crowns of which there are 10."""
    club.found(one("Ash", CAPTAIN), one("Brand", "Pit Fighter", xp=2), gold=10)
    club.foes()
    club.fight()
    club.ends("1")
    club.ends("1 2", club.theirs)
    return club


@slow
def test_upkeep_cannot_be_paid_without_the_gold(owing):
    owing.play("pay", step="Upkeep", refused="10")
    owing.ends("leave", step="Upkeep")
    assert (owing["Brand"].status, owing["Rats"].credits, owing.kit("Rats")) == (
        "dismissed",
        10,
        [],
    )


@slow
def test_unpaid_upkeep_is_asked_for_in_the_next_briefing(owing):
    owing.meet("Skirmish", briefed=True)
    owing.ends("leave")
    owing.report()
    owing.ends("1")
    assert (owing["Brand"].status, owing.side(owing.ours).rating) == ("dismissed", 26)


@slow
def test_a_sword_who_is_owed_for_two_battles_holds_up_nothing_but_waits_to_be_paid(owing):
    owing.fight()
    owing.ends("1")
    assert RULESET.unfit(owing.value("Brand")) == "Waits to be paid"
    owing.ends("=1", step="Sell wyrdstone")
    owing.ends("pay", step="Upkeep")
    assert (owing["Rats"].credits, RULESET.unfit(owing.value("Brand"))) == (10 + 45 - 30, "")


def test_no_upkeep_is_due_to_the_dead_or_the_absent():
    swords = warrior("Warlock", key=2, status="dead"), warrior("Pit Fighter", key=3)
    assert planned(after_battle(band(warrior(CAPTAIN), *swords), absent=[3]), "upkeep_due") == []


# Heirs


def leaderless(faction, *heroes):
    return after_battle(band(leader_of(faction, status="dead"), *heroes))


def test_level_heirs_roll_until_one_is_highest():
    level = [warrior(CHAMPION, key=key) for key in (2, 3, 4)]
    now = leaderless("Reikland", *level, warrior(CHAMPION, key=5, experience=7))
    assert options_of(begin(now, "heir", "5 2 5  1 3")) == ["4"]


def test_a_captive_can_inherit_and_a_flagellant_or_a_hired_sword_cannot():
    captive = warrior("Witch Hunter", key=2, status="captured", captor=90)
    others = warrior("Flagellant", key=3, tracks={}), warrior("Dwarf Troll Slayer", key=4)
    assert options_of(begin(leaderless(WITCH_HUNTERS, captive, *others), "heir")) == ["2"]
    assert planned(leaderless(WITCH_HUNTERS, *others), "heir") == []


def test_undead_end_when_a_leading_necromancer_is_lost():
    warband = band(warrior("Necromancer", status="retired"), warrior("Dreg", key=2))
    assert len(planned(after_battle(warband), "scatter")) == 1


def test_a_deputy_gains_the_winners_point():
    warband = band(warrior(CAPTAIN), warrior(CHAMPION, key=2), warrior(WARRIOR, key=3))
    now = after_battle(warband, absent=[1], won=True)
    assert [len(plan.facts["awards"]) for plan in planned(now, "experience")] == [2, 1]


@slow
def test_a_warband_with_no_heir_is_led_by_its_first_new_hero(club):
    club.found(one("Ash", CAPTAIN), several(2, "Guard", WARRIOR))
    club.foes()
    club.fight(Ash=OUT)
    club.ends("1 1")
    club.ends("1 2", club.theirs)
    sides = [club.ours.pk, club.theirs.pk]
    club.post("new_battle", club.campaign, warbands=sides, warned="", briefed="", refused="lead")
    club.hire(CAPTAIN, refused="No new")
    club.hire(CHAMPION)
    page = club.client().get(reverse("appoint", args=[club.ours.pk]))
    assert "Champion 1" in page.text
    club.post("appoint", club.ours, fighter=club["Champion 1"].pk, post="leader")
    assert club["Rats"].leader == club["Champion 1"]


# Experience and advances


def test_the_underdogs_bonus():
    gaps = (0, 50, 51, 75, 76, 100, 101, 150, 151, 300, 301)
    assert [underdog_bonus(gap) for gap in gaps] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5]


def test_experience_stops_at_the_last_advance_and_some_gain_none():
    def after(fighter):
        now = after_battle(band(warrior("Vampire", key=9), fighter), absent=[9], gap=400)
        return planned(now, "experience") and begin(now, "experience").scene.fighter.experience

    assert after(warrior("Dreg", experience=88)) == 90
    assert after(warrior("Ghoul", experience=12)) == after(warrior("Warlock", experience=12)) == 14
    assert after(warrior("Zombie")) == after(warrior("Veskit")) == []


def advancing(fighter, script, leader=None):
    fighter = replace(fighter, experience=24, tracks={"fresh_experience": 1})
    return begin(after_battle(band(*filter(None, [leader]), fighter)), "advance", script)


def skills_of(*details, **more):
    run = advancing(*details, "1 1", **more)
    return {option.label for option in run.question.open}


def test_some_skills_are_only_for_some_heroes():
    special = {"Battle Tongue", "Sorcery", "Warrior Wizard", "Arcane Lore", "Utter Determination"}
    assert skills_of(warrior(CAPTAIN)) & special == {"Battle Tongue", "Arcane Lore"}
    assert skills_of(leader_of(CULT)) & special == special - {"Utter Determination"}
    assert skills_of(leader_of(SISTERS)) & special == {"Battle Tongue", "Utter Determination"}
    assert skills_of(leader_of(UNDEAD)) & special == {"Arcane Lore"}
    assert not skills_of(warrior("Augur", key=2), leader=leader_of(SISTERS)) & special
    assert "Dodge" not in skills_of(warrior(CAPTAIN, has=["skill=Dodge"]))


def test_a_known_spell_is_made_easier_or_rolled_again_and_an_automatic_one_always_again():
    known = ["spell=Spell of Awakening", "spell=Lifestealer"]
    caster, vampire = warrior("Necromancer", key=2, has=known), leader_of(UNDEAD)
    easier = advancing(caster, "1 1 spell  6  1 easier", vampire).scene.fighter.conditions[-1]
    other = advancing(caster, "1 1 spell  1 again  2", vampire).scene.fighter.conditions[-1]
    assert (easier.name, easier.about, other.about) == ("mastery", "Lifestealer", "Re-Animation")


def test_an_heir_has_one_chance_of_the_old_leaders_magic():
    heir = advancing(warrior("Mutant"), "advance  3 4 ws").scene.fighter
    heir = replace(heir, experience=28, tracks={**heir.tracks, "fresh_experience": 5})
    assert begin(after_battle(band(heir)), "advance").question.key == "advances"


def test_items_and_quickening_do_not_count_against_a_maximum_and_the_manual_raises_one():
    def gained(script, *items, has):
        return names(advancing(warrior(CAPTAIN, *items, has=has), script).scene.fighter)[-1]

    assert gained("4 4 1", has=["quickened", "advance:i"]) == "advance:i"
    assert gained("4 5 1", "Att'la's Plate Mail", has=["advance:w"]) == "advance:w"
    assert gained("3 4", has=["advance:ws"] * 2) == "advance:bs"
    assert gained("3 4 ws", has=["manual", *["advance:ws"] * 2]) == "advance:ws"


@slow
def test_a_promoted_henchman_rolls_once_for_each_advance_that_his_group_was_owed(club):
    club.found(one("Ash", CAPTAIN, xp=90), several(2, "Guard", WARRIOR, xp=1))
    club.found(one("Vex", CAPTAIN, xp=90), *(one(name, CHAMPION, xp=60) for name in "ABC"))
    club.fight()
    club.play("6 6  Guard_2 combat+strength  3 4 ws  3 4 ws  4 4  4 5")
    assert (club.experience("Guard 1", "Guard 2"), club.stats("Guard 2")["ws"]) == ([6, 6], 5)
    assert club.conditions("Guard 1") == ["advance:a", "advance:ld"]
    assert club.asked.dice.count == 2


# Scenarios


def points(scenario, lines):
    men = [replace(warrior(WARRIOR, key=3), key=key) for key in (3, 4)]
    warband = band(warrior(CAPTAIN), warrior(CHAMPION, key=2), *men)
    plans = planned(after_battle(warband, lines, scenario=scenario), "experience")
    return [sum(points for _, points in plan.facts["awards"]) - 1 for plan in plans]


def test_each_scenario_gives_its_own_experience():
    through, out = {"broke_through": True}, {"escaped": True}
    assert points("Street Fight", {1: out, 2: out}) == [1, 0, 0, 0]
    assert points("Hidden Treasure", {2: {"chest": True}}) == [0, 2, 0, 0]
    assert points("Wyrdstone Hunt", {key: {"counters": 1} for key in (1, 3, 4)}) == [1, 0, 2, 2]
    assert points("Breakthrough", {2: through, 3: through, 4: through}) == [0, 1, 1, 1]
    assert points("Skirmish", {1: {**through, **out, "counters": 2}}) == [0, 0, 0, 0]


def test_each_scenario_gives_its_own_loot():
    def loot(scenario, script="", lines=None, **battle):
        now = after_battle(band(warrior(CAPTAIN)), lines, scenario=scenario, **battle)
        return planned(now, "loot") and gains(now, "loot", script)

    chest = {"gold": 6 + 30, "shards": 2, "Light armour": 1, "Sword": 1}
    assert loot("Hidden Treasure", "1 2 3  5 3  4  3  5 6", won=True) == chest
    assert loot("Hidden Treasure", "1 2 3  4 3 2 4", won=True) == {"gold": 6}
    assert loot("Hidden Treasure") == []
    assert loot("Wyrdstone Hunt", lines={1: {"counters": 3}}) == {"shards": 3}
    assert loot("Defend the Find", facts={"heroes_inside": 2}) == {"shards": 2}


def test_a_map_gives_one_side_the_pick_unless_both_have_it():
    def asked(ours, theirs, gap=0):
        enemy = Warband(90, counters=dict.fromkeys(theirs, 1))
        warband = band(warrior(CAPTAIN), counters=dict.fromkeys(ours, 1))
        now = after_battle(warband, enemies=(enemy,), gap=gap)
        return [plan.rule for plan in RULESET.briefing(now, RULES)]

    assert (asked([], []), asked([], [], gap=1)) == ([], ["scenario"])
    assert asked(["picks_scenario"], []) == asked([], ["fake_map"]) == ["pick_scenario"]
    assert asked(["fake_map"], [], gap=1) == []
    assert asked(["fake_map"], ["fake_map"], gap=1) == ["scenario"]


def test_a_looted_graveyard_is_remembered_until_the_devout_are_met():
    def after(faction):
        warband = band(warrior(CAPTAIN), counters={"graveyard": 1, "catacombs": 1})
        now = after_battle(warband, enemies=(Warband(90, faction=faction),))
        told = [name for _, name, _ in RULESET.advice(now, RULES)]
        return told[1:], gains(now, "explore", "1").get("graveyard")

    assert after(UNDEAD) == (["Catacombs"], None)
    assert after(SISTERS) == (["Catacombs", "Hated"], -1)


@slow
def test_a_sides_fact_is_reported_and_then_corrected_by_the_organiser(club):
    club.found(one("Ash", CAPTAIN))
    club.foes()
    club.fight("Defend the Find")
    side = club.side(club.ours)
    club.post("mark_side", side, set="heroes_inside=4", refused="3")
    club.post("mark_side", side, set="heroes_inside=3")
    club.ends("1")
    assert club.counters() == {"shards": 4}
    url = reverse("correct_side", args=[side.pk])
    confirmed(client_for(club.organiser), url, {"heroes_inside": 1, "reason": "Miscounted"})
    assert (club.counters(), Roll.objects.count()) == ({"shards": 2}, 1)


def test_a_vampire_is_not_reminded_of_madness_or_hatred():
    def reminders(type_):
        fighter = warrior(type_, has=["frenzy", "hardened"])
        return [name for name, _ in RULESET.reminders(fighter, [])]

    assert (reminders("Vampire"), reminders("Dreg")) == (["Hardened"], ["Frenzy", "Hardened"])


@slow
def test_a_second_side_finds_the_chance_encounters_shards_already_rolled(club):
    club.found(one("Ash", CAPTAIN))
    club.foes()
    club.fight("Chance Encounter")
    club.ends("1 6 =0  1")
    club.ends("=0  1 2", club.theirs)
    url = reverse("correct_side", args=[club.side(club.ours).pk])
    data = {"heroes_felled": 1, "own_shards": 1, "enemy_shards": 3, "reason": "Forgotten"}
    confirmed(client_for(club.organiser), url, data)
    assert (club.counters(), club.counters("Crows")) == ({"shards": 3}, {"shards": 4})
    assert club.side(club.ours).finished


@slow
def test_a_warband_that_ends_sends_its_captives_home(club):
    club.found(one("Ash", "Vampire"), one("Tam", "Dreg"))
    club.found(one("Vex", CAPTAIN), one("Rook", CHAMPION, "Axe"))
    club.fight(Ash=OUT, Rook=OUT)
    club.ends("6 1  1 2", club.theirs)
    club.ends("1 1")
    club.post("disband", club.ours)
    assert (club["Rook"].status, club.kit("Rook")) == ("active", ["Axe", "Dagger"])


@slow
def test_level_heirs_of_a_dismissed_leader_roll_between_battles(club):
    club.found(one("Ash", CAPTAIN), one("Tam", CHAMPION), one("Wick", CHAMPION))
    club.post("dismiss", club["Ash"])
    club.ends("3 3  2 6  Wick_leads", between=True)
    assert club["Rats"].leader == club["Wick"]
