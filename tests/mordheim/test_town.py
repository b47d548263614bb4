"""Between battles: searching, special characters, the risen dead, maps and books."""

from dataclasses import replace

import pytest

from campaign.errors import Refused
from campaign.services.gifts import propose_gift
from campaign.services.warbands import appoint
from rulesets.core.fighters import Warband
from rulesets.mordheim import RULESET
from rulesets.mordheim.warbands import SISTERS, UNDEAD
from tests.club import OUT
from tests.mordheim.club import CAPTAIN, CHAMPION, one, several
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

slow = pytest.mark.slow
IN_TOWN = RULESET.until_next_battle.plan
BERTHA, AWAKENING = "Bertha Bestraufrung", "spell=Spell of Awakening"


def in_town(rule, script, *warriors):
    return gains(after_battle(band(*warriors or [warrior(CAPTAIN)])), rule, script, IN_TOWN)


def test_a_search_finds_at_the_rarity_and_a_brace_is_two_offers():
    assert in_town("search", "pistol 3 4") == {}
    assert in_town("search", "pistol 4 4") == {"Pistol for 15": 2}
    assert in_town("search", "gromril_weapon sword 5 6") == {"Gromril weapon (Sword) for 40": 1}


def test_two_jewels_help_no_more_than_one():
    hero = warrior(CAPTAIN, "Ruby", "Quartz")
    assert in_town("search", "handgun 3 3", hero) == {}
    assert in_town("search", "handgun 3 4", hero) == {"Handgun for 35": 1}


def test_the_freetraders_symbol_haggles_down_to_1():
    hero = warrior(CAPTAIN, "Freetraders' symbol")
    assert in_town("haggle", "sword 6 6", hero) == {"Sword for 1": 1}


def test_a_hired_swords_skills_do_nothing_in_town():
    sword = warrior("Warlock", key=2, has=["skill=Haggle", "skill=Streetwise"])
    plans = IN_TOWN(after_battle(band(warrior(CAPTAIN), sword)), RULES)
    assert [plan.fighter for plan in plans] == [1, None]


def test_a_character_is_found_under_a_searchers_initiative_and_never_on_a_6():
    quick = warrior(CAPTAIN, has=["advance:i"] * 2 + ["quickened"])
    assert in_town("character", "aenur =1 3") == {"Aenur for 150": 1}
    assert in_town("character", "aenur =1 4") == {}
    assert in_town("character", "aenur =1 5", quick) == {"Aenur for 150": 1}
    assert in_town("character", "aenur =1 6", quick) == {}


def test_johann_takes_a_dose_for_his_fee():
    hero = warrior(CAPTAIN, "Crimson Shade")
    assert in_town("character", "johann_the_knife =1 1 dose", hero) == {"Johann the Knife": 1}


def test_each_warband_can_look_for_its_own_characters():
    def sought(faction):
        now = after_battle(band(leader_of(faction)))
        return planned(now, "character", IN_TOWN) and options_of(
            begin(now, "character", "", IN_TOWN)
        )

    assert sought(SISTERS) == ["aenur", "johann_the_knife", "bertha_bestraufrung"]
    assert (sought("Skaven of Clan Eshin"), sought(UNDEAD)) == (["veskit"], [])


@pytest.mark.parametrize(("gap", "least"), [(50, 6), (99, 6), (100, 5), (150, 4), (200, 3)])
def test_bertha_comes_more_readily_to_a_harder_battle(gap, least):
    now = after_battle(band(leader_of(SISTERS), counters={"bertha": 1}), gap=gap)
    assert gains(now, "bertha", f"{least}", RULESET.briefing) == {BERTHA: 1, "bertha": -1}
    assert gains(now, "bertha", f"{least - 1}", RULESET.briefing) == {"bertha": -1}


def test_bertha_never_comes_to_a_fair_fight():
    now = after_battle(band(leader_of(SISTERS), counters={"bertha": 1}), gap=49)
    assert gains(now, "bertha", "", RULESET.briefing) == {"bertha": -1}


@slow
def test_bertha_leads_one_battle_and_leaves(club):
    club.found(one("Ash", "Sigmarite Matriarch", xp=63, has=["spell=Soulfire"]))
    club.found(one("Vex", CAPTAIN, xp=90), one("Rook", CHAMPION, xp=83))
    club.fight()
    club.ends("1")
    club.ends("1 2 3", club.theirs)
    club.ends(f"{BERTHA.replace(' ', '_')} 1", step="special character")
    assert club.offered() == ["Rats: Sell wyrdstone"]
    club.meet("Skirmish", briefed=True)
    club.ends("5")
    before = club["Ash"].experience
    club.report(won=True, **{BERTHA: OUT})
    club.play("2 2")
    assert club.side(club.ours).rating == 5 + before + 105
    assert club["Ash"].experience == before + 1
    assert (club[BERTHA].status, club.conditions(BERTHA)) == (
        "dismissed",
        ["leg_wound"],
    )


@slow
def test_aenur_fights_one_battle_and_never_two_in_a_row(club):
    club.found(one("Ash", CAPTAIN), gold=150)
    club.foes()
    club.fight()
    club.ends("1")
    club.ends("1 2", club.theirs)
    club.ends("Aenur 1", step="special character")
    club.take_bargain()
    assert (club["Rats"].credits, club.rating("Rats")) == (0, 126)
    club.fight()
    club.ends("1")
    club.play(step="special character")
    assert (club["Aenur"].status, club.choices()) == ("dismissed", ["Johann the Knife"])


@slow
def test_a_gromril_weapon_is_bought_as_it_was_found(club):
    club.found(one("Ash", CAPTAIN))
    club.foes()
    club.fight()
    club.ends("1")
    club.ends("Gromril_weapon Sword 6 6", step="Look for a rare")
    club.take_bargain()
    club.move("Rats", "Gromril weapon (Sword)", "Ash")
    assert (club["Rats"].credits, club.sell("Ash", "Gromril weapon (Sword)")) == (60, 20)


@pytest.fixture
def undead(club):
    """Undead with the Spell of Awakening have put Rook and Moth out of action."""
    necromancer = one("Tam", "Necromancer", has=[AWAKENING])
    club.found(one("Ash", "Vampire"), necromancer, several(2, "Husk", "Zombie"))
    kit = "Sword", "Helmet", "Lucky charm"
    rook = one("Rook", CHAMPION, *kit, has=["advance:t", "skill=Dodge"])
    club.found(one("Vex", CAPTAIN), rook, one("Moth", CHAMPION, "Axe"))
    club.fight(Rook=OUT, Moth=OUT)
    club.ends("1 2")
    return club


@slow
def test_a_hero_whose_first_roll_kills_him_can_be_raised(undead):
    undead.ends("1 1  6 5 lost 1 1  1 2", undead.theirs)
    assert [name for name in undead.offered() if "Raise" in name] == ["Rats: Raise Rook"]
    rating = undead.rating("Rats")
    undead.ends(step="Raise Rook")
    zombie = undead.value("Rats").members[-1]
    assert (zombie.type, zombie.group, zombie.conditions) == ("Zombie", 2, ())
    assert list(RULESET.profile(zombie).values()) == [4, 4, 3, 3, 4, 1, 3, 1, 7]
    assert [item.name for item in zombie.items] == ["Sword", "Helmet"]
    assert undead.rating("Rats") == rating + 5 + 8
    row = undead.ours.fighters.latest("pk")
    undead.post("hire", undead.ours, copy="", fighter=row.pk, refused="no other like")


def test_only_a_caster_who_fought_and_is_still_there_raises_the_dead():
    corpse = warrior(CHAMPION, key=5, status="dead", tracks={"corpse": {"arms": []}})
    caster = warrior("Necromancer", key=2, has=[AWAKENING])

    def can_raise(necromancer, **battle):
        enemies = (Warband(90, fighters=(corpse,)),)
        now = after_battle(band(leader_of(UNDEAD), necromancer), enemies=enemies, **battle)
        return bool(planned(now, "awaken", IN_TOWN))

    assert can_raise(caster, lines={2: {"state": "out"}})
    assert not can_raise(caster, absent=[2])
    assert not can_raise(replace(caster, status="captured", captor=90))


def test_among_several_sides_any_undead_can_raise_a_hero_but_only_once():
    undead = band(leader_of(UNDEAD, key=5), warrior("Necromancer", key=6, has=[AWAKENING]))
    line, enemies = {1: {"state": "out", "by": 90}}, (Warband(90), undead)
    fallen = after_battle(band(warrior(CAPTAIN)), line, enemies=enemies)
    corpse = begin(fallen, "injury", "1 1").scene.fighter
    now = after_battle(undead, enemies=(band(corpse),))
    memo = begin(now, "awaken", "", IN_TOWN).outcome.memo
    assert planned(replace(now, taken_elsewhere=lambda name: [memo[name]]), "awaken", IN_TOWN) == []


@slow
def test_undead_make_a_plain_zombie_of_a_captive(undead):
    undead.ends("4 4  6 1  1 2", undead.theirs)
    undead.ends(step="Moth: Kill", between=True)
    zombie = undead.value("Rats").members[-1]
    assert (undead["Moth"].status, undead.kit("Rats")) == ("dead", ["Axe"])
    assert (zombie.group, undead.profile(zombie.name)) == (1, "4 2 0 3 3 1 1 1 5")


@slow
def test_a_bought_map_is_read_at_once_and_serves_one_exploration(club):
    club.found(one("Ash", CAPTAIN))
    club.foes()
    club.fight()
    club.ends("1")
    club.ends("1 2", club.theirs)
    club.ends("Mordheim_map 4 5  1 1 1 1", step="Look for a rare")
    club.take_bargain()
    club.ends("2", between=True)
    assert (club["Rats"].credits, club.kit("Rats")) == (76, [])
    club.fight()
    club.ends("1 reroll-1 6")
    assert club.counters() == {"shards": 3}


@slow
def test_tomes_and_the_manual_are_studied_once(club):
    scholar = one("Wick", "Mutant", "Spines", has=["skill=Arcane Lore"])
    magister = one("Ash", "Magister", has=["spell=Dark Blood"])
    books = ["Tome of magic", "Tome of magic", "Training manual"]
    club.found(magister, one("Tam", "Possessed"), scholar, stash=books)
    readers = {str(task.fighter) for task in club.tasks(club.ours)[1] if task.plan.rule == "tome"}
    assert readers == {"Ash", "Wick"}
    club.ends("Lesser_Magic 3", step="Ash studies the tome", between=True)
    club.ends("5", step="Wick studies the tome", between=True)
    club.ends(step="Tam studies the training", between=True)
    assert club.knows("Ash") == ["Dark Blood", "Dread of Aramar"]
    assert club.knows("Wick") == ["Arcane Lore", "Luck of Shemtek"]
    assert (club.conditions("Tam"), club.kit("Rats")) == (["manual"], [])


@slow
def test_a_sacrifice_waits_for_the_captors_report_and_leaves_the_battle_its_advance(club):
    club.found(one("Ash", "Magister", xp=23, has=["spell=Dark Blood"]))
    club.found(one("Vex", CAPTAIN), one("Rook", CHAMPION))
    club.fight(Rook=OUT)
    club.ends("6 1  1 2", club.theirs)
    assert club.tasks(club.ours)[1] == []
    club.play()
    club.ends(step="Sacrifice", between=True)
    club.ends("3 4 ws  1")
    assert (club["Ash"].experience, club.stats("Ash")["ws"]) == (25, 5)


@slow
def test_a_sacrifice_before_the_roll_for_a_drug_brings_one_advance(club):
    club.found(one("Ash", "Magister", "Mandrake root", xp=23, has=["spell=Dark Blood"]))
    club.found(one("Vex", CAPTAIN), one("Rook", CHAMPION), one("Moth", CHAMPION))
    club.meet("Skirmish")
    club.mark("Ash", used=["Mandrake root"])
    club.report(Rook=OUT)
    club.ends("6 1  1 2 3", club.theirs)
    club.play()
    club.ends(step="Sacrifice", between=True)
    club.ends("6 6  3 4 ws  1")
    assert (club["Ash"].experience, club.stats("Ash")["ws"]) == (25, 5)


@slow
def test_only_a_necromancer_can_be_appointed_over_undead(club):
    club.found(one("Ash", "Vampire"), one("Tam", "Dreg"), one("Wick", "Necromancer"))
    with pytest.raises(Refused, match="only a Vampire or a Necromancer"):
        appoint(actor=club.owner, fighter=club["Tam"], post="leader")
    appoint(actor=club.owner, fighter=club["Wick"], post="leader")
    assert club["Rats"].leader.name == "Wick"


@slow
def test_an_item_is_never_given_to_another_warband(club):
    club.found(one("Ash", CAPTAIN, "Sword"))
    club.foes()
    with pytest.raises(Refused, match="never passes"):
        propose_gift(
            actor=club.owner, giver=club.ours, to=club.theirs, item=club.item("Ash", "Sword")
        )


@slow
def test_a_raised_hero_cannot_be_sent_back_in_place_of_the_last_recruit(undead):
    undead.ends("1 1  4 4  1 2", undead.theirs)
    undead.hire("Dreg")
    undead.ends(step="Raise Rook")
    zombie = undead.ours.fighters.latest("pk")
    undead.post("hire", undead.ours, remove="", fighter=zombie.pk, refused="too late")
    assert undead["Dreg 1"].status == "active"
