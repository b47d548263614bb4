"""Worked cases, played through the pages with table dice. A profile reads from M to Ld."""

from dataclasses import replace

import pytest

from campaign.models import Warband
from recovery.models import Offer
from rulesets.core.restrictions import own_members
from tests.club import OUT
from tests.mordheim.club import CAPTAIN, CHAMPION, WARRIOR, YOUNGBLOOD, one, several

PLAIN = "4 3 3 3 3 1 3 1 7"
MATRIARCH, SUPERIOR = "Sigmarite Matriarch", "Sister Superior"
slow = pytest.mark.slow


def test_skaven_are_founded_and_roll_their_first_spells(club):
    club.post("new_warband", club.campaign, name="Rats", faction="Skaven of Clan Eshin")
    club.ours = Warband.objects.get(name="Rats")
    club.hire("Assassin Adept")
    club.buy("Assassin Adept 1", "Weeping blades", 50, "hire")
    club.hire("Eshin Sorcerer")
    club.hire("Verminkin")
    club.buy("Verminkin 1", "Club, mace or hammer", 3, "hire")
    club.add_to_group("Verminkin 1")
    club.buy("Verminkin 1", "Sling", 2, "hire")
    club.add_to_group("Verminkin 1")
    club.add_to_group("Verminkin 1")
    club.hire("Rat Ogre")
    club.hire("Warlock")
    club.post("finish_founding", club.ours)
    club.ends("3  2 2 again 5", between=True)
    assert (club["Rats"].credits, club.rating("Rats"), club.dice_thrown()) == (5, 94, 4)
    assert len(own_members(club.campaign.rules, club.value("Rats"))) == 7
    assert club.knows("Eshin Sorcerer 1") == ["Gnawdoom"]
    assert club.knows("Warlock 1") == ["Flight of Zimmeran", "Luck of Shemtek"]


@slow
def test_the_briefing_rolls_the_scenario_and_old_wounds(club):
    club.found(
        one("Ash", CAPTAIN, xp=90),
        one("Tam", CHAMPION, xp=20, has=["old_battle_wound"] * 2),
        one("Wick", CHAMPION, xp=15, has=["old_battle_wound"], tracks={"misses": 2}),
    )
    club.foes(rating=155)
    club.meet(briefed=True)
    assert "Rats picks whether to attack or defend" in club.play("4 5", step="scenario")
    club.ends("4 1")
    assert (club.side(club.ours).battle.scenario, club.dice_thrown()) == ("Surprise Attack", 4)
    club.report()
    club.ends("3")
    assert club.side(club.ours).rating == 140
    assert club.experience("Tam", "Wick") == [20, 15]
    assert club["Wick"].tracks["misses"] == 1


def test_henchmen_and_a_hired_sword_roll_one_die_each(club):
    club.found(
        one("Ash", CAPTAIN),
        several(4, "Guard", WARRIOR, "Sword", xp=4),
        one("Grub", "Ogre Bodyguard", xp=1),
    )
    club.foes()
    assert club.rating("Rats") == 25 + 62
    club.fight(Guard_1=OUT, Guard_2=OUT, Guard_3=OUT, Grub=OUT)
    club.play("2 3 1 6")
    assert club.dice_thrown() == 4
    assert [club[f"Guard {n}"].status for n in (1, 2, 3)] == ["dead", "active", "dead"]
    assert (club.kit("Guard 1"), club.kit("Rats")) == ([], [])
    assert club.experience("Guard 2", "Guard 4", "Grub") == [5, 5, 2]
    assert club.rating("Rats") == 26 + 47
    assert club.asked.key == "group_advances"
    club.play("4 4")
    assert club.asked.key == "advances"
    club.ends("3 4 ws  2")
    assert club["Grub"].tracks["upkeep"] == 30


@pytest.fixture
def fallen(club):
    """Founds a warband whose hero Tam has a plain profile, and reports him out of action."""

    def fall(*items, **more):
        club.found(one("Ash", CAPTAIN), one("Tam", CHAMPION, *items, xp=11, ws=3, **more))
        club.foes()
        club.fight(Tam=OUT)

    return fall


def test_multiple_injuries_roll_again_on_three_results(club, fallen):
    fallen("Sword")
    club.play("1 6 3  1 5  6 1  2 1  2 2  4 4  3 5 3")
    assert (club["Tam"].status, club.profile("Tam")) == ("active", "3 3 3 3 3 1 3 1 7")
    assert (club.conditions("Tam"), club["Tam"].tracks["misses"]) == (["leg_wound"], 2)
    assert (club.kit("Tam"), club.dice_thrown()) == (["Dagger", "Sword"], 16)
    assert club.asked.key == "explore"


@slow
def test_a_hero_who_loses_his_second_eye_retires_at_once(club, fallen):
    fallen("Sword", has=["blinded_eye:left"], bs=2)
    club.play("2 1 3  3 1 2  3 1 5")
    assert (club["Tam"].status, club.profile("Tam")) == ("retired", "4 3 2 3 3 1 3 1 7")
    assert club.conditions("Tam") == ["blinded_eye:left", "blinded_eye:left", "blinded_eye:right"]
    assert (club.kit("Rats"), club.dice_thrown(), club.asked.key) == (["Sword"], 9, "explore")


@slow
def test_a_win_in_the_pits_pays_and_costs_nothing(club, fallen):
    fallen("Sword", "Light armour", "Lucky charm")
    club.play("6 5 won")
    assert (club["Rats"].credits, club.dice_thrown()) == (150, 2)
    assert (club["Tam"].status, club["Tam"].experience) == ("active", 11 + 2 + 1)
    assert club.kit("Tam") == ["Dagger", "Light armour", "Lucky charm", "Sword"]


@slow
def test_a_loss_in_the_pits_costs_an_injury_and_his_arms(club, fallen):
    fallen("Sword", "Light armour", "Lucky charm")
    club.play("6 5 lost  4 2  3 6  2 3 1")
    assert (club["Tam"].status, club.profile("Tam")) == ("active", PLAIN)
    assert (club.conditions("Tam"), club["Tam"].tracks.get("misses")) == (["lost_arm"], None)
    assert (club.kit("Tam"), club.dice_thrown()) == (["Dagger", "Lucky charm"], 9)


@pytest.fixture
def held(club):
    """The Cult has captured Tam, and its Magister, Vex, has come to 23 experience."""
    club.found(one("Ash", CAPTAIN), one("Tam", CHAMPION, "Sword", "Helmet"))
    club.found(one("Vex", "Magister", xp=21, has=["spell=Dark Blood"]))
    club.fight(Tam=OUT)
    club.ends("6 1  2")
    club.ends("1 2", club.theirs)
    assert (club["Tam"].status, club["Vex"].experience) == ("captured", 23)
    return club


@slow
def test_a_captive_is_ransomed_with_his_kit(held):
    pair = held.theirs, held.ours
    terms = {"sender": held.theirs.pk, "captives": held["Tam"].pk, "credits": 35}
    held.post("talks", *pair, by=held.theirs, **terms)
    held.post("reply", *pair, Offer.objects.get(), reply="accept")
    assert (held["Rats"].credits, held["Crows"].credits) == (65, 135)
    assert (held["Tam"].status, held.kit("Tam")) == ("active", ["Dagger", "Helmet", "Sword"])


@slow
def test_a_captive_is_sold_and_his_kit_is_kept(held):
    ways = [task.plan.title for task in held.tasks(held.theirs)[1]]
    assert ways == ["Sell for D6x5", "Sacrifice"]
    held.ends("4", held.theirs, step="Sell", between=True)
    assert (held["Crows"].credits, held.kit("Crows")) == (120, ["Helmet", "Sword"])
    assert held["Tam"].status == "sold"


def test_a_sacrifice_brings_the_magisters_advance_at_once(held):
    held.ends("4 5  5", held.theirs, step="Sacrifice", between=True)
    assert (held["Vex"].experience, held.profile("Vex")) == (24, "4 4 4 3 4 1 3 1 8")
    assert (held["Tam"].status, held.kit("Crows")) == ("sacrificed", ["Helmet", "Sword"])


def test_the_advance_from_a_sacrifice_is_asked_under_the_magisters_name(held):
    page = held.play("4 5", held.theirs, step="Sacrifice", between=True)
    assert "<h1>Vex</h1>" in page
    assert "<h1>Tam</h1>" not in page


def test_the_matriarchs_heir_takes_a_prayer_for_her_advance(club):
    club.found(
        one("Ash", MATRIARCH, "Steel whip", has=["spell=Healing Hand"]),
        one("Ada", SUPERIOR, xp=11, ld=8),
        one("Bea", SUPERIOR, xp=13, ld=8),
        one("Cass", "Augur", xp=17),
    )
    club.foes()
    club.fight(won=True, Ash=OUT)
    club.play("1 3  Bea_leads  magic 3")
    assert (club["Ash"].status, club.kit("Ash"), club.kit("Rats")) == ("dead", [], [])
    assert club["Rats"].leader == club["Bea"]
    assert club.experience("Ash", "Ada", "Bea", "Cass") == [20, 12, 14, 18]
    assert (club.knows("Bea"), club.dice_thrown(), club.asked.key) == (["Soulfire"], 3, "explore")


@slow
def test_a_necromancer_leads_and_hires_a_vampire_only_after_the_next_battle(club):
    club.found(
        one("Ash", "Vampire"),
        one("Tam", "Necromancer", has=["spell=Lifestealer"]),
        one("Wick", "Dreg", ld=8, xp=8),
        gold=200,
    )
    club.foes()
    club.fight(Ash=OUT)
    club.ends("1 5  Tam_leads  1 2")
    assert club["Rats"].leader == club["Tam"]
    club.hire("Vampire", refused="until after the next battle")
    club.ends("1 2", club.theirs)
    club.fight()
    club.ends("1 2")
    club.hire("Vampire")
    assert club["Rats"].leader == club["Vampire 1"]


@slow
def test_undead_with_neither_vampire_nor_necromancer_end(club):
    club.found(one("Ash", "Vampire"), one("Wick", "Dreg", ld=8))
    club.foes()
    club.fight(Ash=OUT)
    assert "the warband ends" in club.ends("1 5")
    assert (club.value("Rats").members, club.side(club.ours).finished) == ([], True)


@slow
@pytest.mark.parametrize(("gap", "less"), [(76, 0), (75, 1), (50, 2)])
def test_an_underdogs_experience(club, gap, less):
    club.found(
        one("Ash", CAPTAIN),
        one("Tam", CHAMPION, tracks={"misses": 1}),
        one("Pip", YOUNGBLOOD),
        several(2, "Shot", "Reikland Marksman", xp=1),
        several(7, "Guard", WARRIOR),
        one("Brand", "Pit Fighter"),
    )
    assert club.rating("Rats") == 112
    club.foes(rating=112 + gap)
    club.fight(won=True, Ash="felled=2", Pip=OUT)
    club.play("6 6")
    gained = [26 - less, 8, 4 - less, 4 - less, 4 - less, 3 - less]
    assert club.experience("Ash", "Tam", "Pip", "Shot 1", "Shot 2", "Brand") == gained
    if not less:
        club.play("3 4 ws  3 4 ws  3 4 bs  4 4  4 4  3 4 ws")
        advances = [len(club.conditions(name)) for name in ("Ash", "Tam", "Pip", "Shot 2", "Brand")]
        assert (advances, club.asked.key) == ([1, 0, 2, 1, 1], "explore")


@slow
def test_an_advance_at_a_maximum_goes_to_the_other_of_its_pair_or_anywhere(club):
    club.found(
        one("Ash", "Middenheim Mercenary Captain", xp=23),
        one("Tam", "Middenheim Champion", xp=10, has=["advance:t", "chest_wound"]),
    )
    club.found(one("Vex", "Assassin Adept"), one("Rook", "Black Skaven", xp=10, a=4))
    club.fight()
    club.play("2 4 2  4 5 6")
    assert (club.profile("Ash"), club.stats("Tam")["t"]) == ("4 4 4 4 3 1 4 2 8", 4)
    club.play("3 3 5", club.theirs)
    assert [option.id for option in club.asked.open] == ["ws", "bs", "t", "w", "i", "ld"]
    club.play("t", club.theirs)
    assert (club.profile("Rook"), club.dice_thrown()) == ("6 4 3 4 4 1 5 4 6", 9)


def five_heroes():
    others = zip(("Tam", "Wick", "Pip", "Odo"), [CHAMPION] * 2 + [YOUNGBLOOD] * 2, strict=True)
    return [one("Ash", CAPTAIN), *(one(name, type_, xp=8) for name, type_ in others)]


def swordsmen():
    return several(3, "Blade", "Reikland Swordsman", xp=4, has=["advance:i"])


def test_a_lad_with_talent_becomes_a_hero_and_the_rest_roll_again(club):
    club.found(*five_heroes(), swordsmen(), gold=200)
    club.foes()
    club.fight()
    club.play()
    rating = club.rating("Rats")
    club.play("5 6  Blade_1  combat+speed  3 4 ws  6 6  1 2  4 4")
    assert (club.profile("Blade 1"), club.value("Blade 1").group) == ("4 5 3 3 3 1 4 1 7", None)
    assert club.profile("Blade 2") == club.profile("Blade 3") == "4 4 3 3 3 1 4 2 7"
    assert (club["Blade 1"].experience, club.rating("Rats"), club.dice_thrown()) == (5, rating, 10)
    club.ends("1 2 3 4 5 6")
    club.hire("Reikland Swordsman")
    club.hire("Reikland Swordsman")
    club.hire("Reikland Swordsman", refused="at most 5")
    club.finish(club.theirs)
    club.fight()
    club.play("3 4 bs")
    assert (club["Blade 1"].experience, club.stats("Blade 1")["bs"]) == (6, 4)


@slow
def test_with_six_heroes_talent_is_rolled_again(club):
    risen = one("Finn", WARRIOR, xp=2)
    club.found(*five_heroes(), replace(risen, group=None), swordsmen())
    club.foes()
    club.fight()
    club.play("5 6  3 4 bs")
    assert {club.profile(f"Blade {n}") for n in (1, 2, 3)} == {"4 4 4 3 3 1 4 1 7"}
    assert (club.dice_thrown(), club.asked.key) == (4, "explore")


@slow
def test_sisters_explore_with_nine_dice_and_keep_six(club):
    club.found(
        one("Ash", MATRIARCH, has=["spell=Healing Hand"]),
        *(one(name, SUPERIOR) for name in ("Ada", "Bea", "Cass")),
        replace(one("Dot", "Sigmarite Sister", xp=8), group=None),
        one("Eve", "Augur", xp=8),
    )
    club.foes()
    club.fight()
    club.ends("4 4 1 2 3  5 6 =6")
    club.ends("1 2", club.theirs)
    before, club.thrown = club.counters()["shards"], []
    club.fight(won=True)
    club.play("6 6 3 3 1 6 1  2 3 =3  =1 =1")
    assert (club.counters(), club.dice_thrown()) == ({"shards": before + 5}, 9)
    assert club.choices() == ["Pit Fighter", "Ogre Bodyguard", "Halfling Scout", "Nobody"]
    club.ends("Halfling_Scout")
    assert (club.kit("Halfling Scout 1"), club["Rats"].credits) == (
        ["Bow", "Dagger", "Helmet"],
        100,
    )


def test_a_re_roll_and_a_rangers_nudge_lead_to_the_tavern(club):
    club.found(
        one("Ash", CAPTAIN),
        one("Tam", CHAMPION, has=["skill=Wyrdstone Hunter"]),
        one("Wick", CHAMPION),
        one("Leaf", "Elf Ranger"),
    )
    club.foes()
    club.fight()
    assert "Tavern" in club.ends("1 2 5  reroll-5 1  turn-2-1  4 4  2 3 5 6")
    assert (club.counters(), club["Rats"].credits, club.dice_thrown()) == ({"shards": 1}, 116, 10)


@slow
def test_six_of_a_kind_find_an_artefact_that_nobody_has_had(club):
    club.found(*five_heroes())
    names = ("Rook", "Moth", "Nib", "Jay", "Kite")
    club.found(one("Vex", CAPTAIN), *(one(name, CHAMPION) for name in names))
    club.fight(won=True)
    club.ends("6 6 6 6 6 6  5 4", club.theirs)
    assert club.kit("Crows") == ["Bow of Seeking"]
    club.thrown = []
    club.ends("2 2 2 2 2 2  4 5  1 2 3 4 5  4  5  6 1  1  2  5 4 3")
    assert (club.counters(), club["Rats"].credits) == ({"shards": 6}, 185)
    assert (club.kit("Rats"), club.dice_thrown()) == (["Att'la's Plate Mail", "Heavy armour"], 22)


@slow
def test_a_chance_encounter_then_a_sale_and_upkeep(club):
    *heroes, _ = five_heroes()
    club.found(
        *heroes,
        one("Odo", YOUNGBLOOD, tracks={"misses": 1}),
        several(4, "Guard", WARRIOR),
        one("Leaf", "Elf Ranger"),
        one("Gotri", "Dwarf Troll Slayer"),
        gold=10,
    )
    club.found(one("Vex", CAPTAIN, xp=63), one("Rook", CHAMPION), one("Moth", CHAMPION))
    club.fight("Chance Encounter", won=True, Tam=OUT, Rook=OUT, Moth=OUT)
    club.play("4 4  5 2 =1")
    club.play("4 4  4 4 =1", club.theirs)
    assert (club.counters(), club.counters("Crows")) == ({"shards": 3}, {"shards": 1})
    club.ends("3 4 5 6 keep")
    club.ends("=5", step="Sell wyrdstone")
    assert club["Rats"].credits == 10 + 90
    club.ends("pay", step="Leaf: Upkeep")
    club.ends("pay", step="Gotri: Upkeep")
    assert (club["Rats"].credits, club.counters()) == (40, {"shards": 2})
    assert "Rats: Sell wyrdstone" not in club.offered()


def test_marienburg_search_haggle_sell_and_take_on_veterans(club):
    captain = "Marienburg Mercenary Captain", "Duelling pistol", "Axe"
    club.found(
        one("Ash", *captain, has=["skill=Streetwise", "skill=Haggle"]),
        one("Tam", "Marienburg Champion"),
        one("Pip", "Marienburg Youngblood", tracks={"misses": 1}),
        several(2, "Guard", "Marienburg Warrior", "Axe", "Shield", xp=2),
        gold=200,
    )
    club.foes()
    club.fight()
    club.ends("1 2")
    rating, club.thrown = club.rating("Rats"), []
    assert "Pip: Look for a rare item" not in club.offered()
    club.ends("3 4", step="veterans")
    club.ends("Elf_bow 4 5  2 3 6  Ash_haggles 3 3", step="Ash: Look")
    assert club.bargains() == [("Elf bow", 40)]
    club.take_bargain()
    club.ends("Lucky_charm 2 2", step="Tam: Look")
    assert (club.bargains(), club.offered()) == ([], ["Rats: Sell wyrdstone"])
    assert (club.sell("Ash", "Duelling pistol"), club.sell("Ash", "Axe")) == (15, 2)
    club.add_to_group("Guard 1")
    club.add_to_group("Guard 1")
    assert (club["Rats"].credits, club.rating("Rats"), club.dice_thrown()) == (95, rating + 16, 11)
    club.add_to_group("Guard 1", refused="the veterans' roll leaves 1")
    club.move("Rats", "Elf bow", "Ash", refused="not on the list")
    assert club.kit("Rats") == ["Elf bow"]
