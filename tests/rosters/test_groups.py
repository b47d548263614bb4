"""Sheets of a game with groups, counters and a list for each faction."""

import io
import json

import pytest
from django.core.management import call_command

import rosters
from rulesets import RULESETS
from tests.rosters.files import HERE

GAME = RULESETS["mordheim"]


def read(text):
    return rosters.matched(rosters.read_pasted(text, GAME), GAME)


def test_a_players_sheet_is_read_within_its_faction():
    roster = read((HERE / "warband.csv").read_text())
    kurt, otto, jan, *watch, eye, _, warlock = roster.fighters

    details = roster.warband
    assert (details.faction, details.credits, details.counters) == ("Middenheim", 35, {"shards": 3})
    assert [(item.name, item.cost) for item in kurt.equipment] == [
        ("Gromril weapon (Sword)", 40), ("Pistol", 15), ("Pistol", 15), ("Helmet", 10),
        ("Dagger", 0),
    ]  # fmt: skip
    assert [(item.name, item.cost) for item in otto.equipment] == [
        ("Club, mace or hammer", 3),
        ("Dagger", 0),
    ]
    assert (kurt.type, kurt.cost) == ("Middenheim Mercenary Captain", 60)
    assert list(map(GAME.label, kurt.conditions)) == ["Skill: Step Aside", "WS advance"]
    assert (jan.group, jan.equipment[0].name) == (None, "Hochland long rifle")
    assert [(man.name, man.group, man.cost) for man in watch] == [
        (f"The Watch {number}", "1", 25) for number in (1, 2, 3)
    ]
    assert (eye.name, eye.type, eye.group) == ("Eyes 1", "Middenheim Marksman", "2")
    assert [had.name for had in warlock.conditions] == ["spell", "spell"]
    assert [item.name for item in warlock.equipment] == ["Staff"]
    assert not any(man.doubts or man.unsettled or man.unclear for man in roster.fighters)


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Type,Qty\nPack,Dire wolves,3",
        "Name,Type,No.\nPack,Dire Wolf,3x",
        "Name,Type\nPack,3 Dire Wolves",
        "Name,Type\nPack (x3),Dire Wolves",
        "Group,Type,Size\nPack,Dire Wolves,3",
        "Name,Type,Group\nPack,Dire Wolf,A\nPack,Dire Wolf,A\nPack,Dire Wolf,A",
    ],
)
def test_a_group_can_be_counted_in_many_ways(sheet):
    roster = read(sheet)

    assert roster.warband.faction == "Undead"
    assert [(man.name, man.type, man.group) for man in roster.fighters] == [
        (f"Pack {number}", "Dire Wolf", "1") for number in (1, 2, 3)
    ]


def test_heroes_who_share_a_row_are_numbered_and_form_no_group():
    roster = read("Name,Type\nBertha,Matriarch\nElder,Sisters Superior x2\nChoir,2 Sisters")

    assert [(man.name, man.type, man.group) for man in roster.fighters[2:4]] == [
        ("Elder 2", "Sister Superior", ""),
        ("Choir 1", "Sigmarite Sister", "1"),
    ]


def test_a_column_that_numbers_the_rows_is_not_a_count():
    roster = read("No,Name,Type\n1,Vlad,Vampire\n2,Igor,Dreg\n3,Shamblers,Zombies")

    assert [man.type for man in roster.fighters] == ["Vampire", "Dreg", "Zombie"]


def test_men_who_differ_are_parted_and_the_player_is_told():
    _, second = read("Name,Type,Group,Gear\nAl,Zealot,1,Axe\nBo,Zealot,1,Bow").fighters

    assert (second.group, second.doubts) == (
        "2",
        ("Differs from Al, and so starts another group.",),
    )


@pytest.mark.parametrize(
    ("above", "faction"),
    [("", ""), ("Warband,Marienburgers\n", "Marienburg"), ("Warband type,Mercenaries\n", "")],
)
def test_a_faction_is_not_guessed_among_lists_that_fit_as_well(above, faction):
    assert read(f"{above}Name,Type\nAl,Champion").warband.faction == faction


def test_a_type_can_tell_of_its_faction():
    roster = read("Name,Type\nKurt,Middenheim Captain\nAl,Champion")

    assert [man.type for man in roster.fighters] == [
        "Middenheim Mercenary Captain",
        "Middenheim Champion",
    ]


def test_the_command_shows_groups_and_counters():
    out, err = io.StringIO(), io.StringIO()
    call_command("read_roster", HERE / "warband.csv", ruleset="mordheim", stdout=out, stderr=err)

    fighters = json.loads(out.getvalue())
    assert [man["group"] for man in fighters] == [None, None, None, 1, 1, 1, 2, 2, None]
    assert [man["name"] for man in fighters if man["promoted"]] == ["Jan"]
    assert "Wyrdstone: 3." in err.getvalue()
