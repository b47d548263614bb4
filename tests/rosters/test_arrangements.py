"""The ways in which BattleScribe's data sets arrange the same things."""

import pytest

import rosters
from rosters import Equipment
from rulesets import RULESETS
from tests.rosters.files import read

PROFILE = dict(zip(("M", "WS", "BS", "S", "T", "W", "I", "A", "LD"), "433331317", strict=True))


def profile(name="Ganger", kind='typeName="Model"', values=PROFILE):
    cells = "".join(f'<characteristic name="{k}" value="{v}"/>' for k, v in values.items())
    inside = f"<characteristics>{cells}</characteristics>"
    return f'<profiles><profile name="{name}" {kind}>{inside}</profile></profiles>'


def pick(name, *children, kind="upgrade", number=1, cost=0, has="", more=""):
    costs = f'<costs><cost name="pts" value="{cost}"/></costs>' if cost else ""
    inside = f"{has}{costs}<selections>{''.join(children)}</selections>"
    return f'<selection name="{name}" type="{kind}" number="{number}" {more}>{inside}</selection>'


def ganger(*children):
    return pick("Ganger", *children, kind="model", cost=50, has=profile())


def roster(*selections, more=""):
    inside = f"<force><selections>{''.join(selections)}</selections></force>"
    return read(f'<roster name="Larks" {more}><forces>{inside}</forces></roster>')


def lasguns(number):
    return pick("Lasgun", number=number, cost=25 * number)


THREE = {
    "models under an upgrade": pick(
        "Gangers", pick("Ganger", lasguns(3), kind="model", number=3, cost=150), has=profile()
    ),
    "a count in a child": pick(
        "Gangers", pick("3 Gangers"), lasguns(3), kind="unit", cost=150, has=profile()
    ),
    "a count that costs": pick(
        "Gangers", pick("3 models", lasguns(3), cost=150), kind="unit", has=profile()
    ),
    "an upgrade for each": pick(
        "Gangers", pick("Ganger", lasguns(3), number=3, cost=150), kind="unit", has=profile()
    ),
    "a count in its name": pick("Gangers x3", lasguns(3), kind="unit", cost=150, has=profile()),
}


@pytest.mark.parametrize("way", THREE)
def test_three_gangers_with_lasguns(way):
    found = [(e.type, e.cost, e.equipment) for e in roster(THREE[way]).fighters]
    assert found == [("Ganger", 50, (Equipment("Lasgun", 25),))] * 3


def test_a_profile_on_a_weapon_option_is_still_the_fighters():
    option = pick("Lasgun and Knife", kind="model", cost=75, has=profile())
    (orrin,) = roster(pick("Ganger", option, kind="model", more='customName="Orrin"')).fighters
    assert (orrin.name, orrin.type, orrin.cost) == ("Orrin", "Ganger", 75)
    assert orrin.equipment == (Equipment("Lasgun and Knife"),)


def test_a_profile_of_any_game_makes_a_fighter():
    body = profile("Captain", 'typeName="Champion"', dict.fromkeys("MFSDXYC", 4))
    (captain,) = roster(pick("Captain", kind="model", cost=50, has=body)).fighters
    assert (captain.cost, set(captain.stats.values())) == (50, {None})


def test_what_the_gang_owns_is_found_at_any_depth():
    stash = pick("Stash", lasguns(1), pick("Credits", number=40, cost=40))
    lands = pick("21-25: Slag", number=2), pick("Territories", pick("Rat Farm"))
    found = roster(
        pick("Gang Details", stash, pick("House Orlock"), *lands, pick("Motto")), ganger()
    )
    assert (found.warband.faction, found.warband.credits) == ("Orlock", 40)
    assert [territory.name for territory in found.warband.territories] == [
        "Slag",
        "Slag",
        "Rat Farm",
    ]
    assert found.stash == (Equipment("Lasgun", 25),)
    assert found.warnings == ("“Motto” was left out, as it is not a fighter.",)


def test_skills_and_injuries_are_known_by_their_group_or_name_even_when_they_cost():
    (found,) = roster(
        ganger(
            pick("Lucky [11]", more='group="Advancement::Skills"', cost=20),
            pick("Lost Arm [26]", more='group="Advancement::Injuries"'),
            pick("Dodge"),
            pick("+1 BS", cost=10),
        )
    ).fighters
    assert [condition.about or condition.name for condition in found.conditions] == [
        "Lucky",
        "Dodge",
        "advance:bs",
    ]
    assert (found.unsettled[0].text, found.equipment, found.cost) == ("Lost Arm", (), 80)


@pytest.mark.parametrize(
    ("child", "said"),
    [
        (pick("2 extra Juves"), "may stand for more fighters"),
        (
            pick("Hardy", has=profile("Hardy", 'typeName="Ability"', {"Text": "x"})),
            "may be a skill",
        ),
    ],
)
def test_what_may_not_be_equipment_is_reported(child, said):
    assert said in roster(ganger(child)).warnings[0]


def test_version_1_15_has_its_points_and_profile_types_in_attributes():
    body = profile("Heavy", 'type="Model"', {"M": 4, "T": 3, "A": 1})
    heavy = pick("Heavy", pick("Lasgun", more='points="25.0"'), has=body, more='points="60.0"')
    found = roster(heavy, pick("Banner", more='points="5"'), more='points="90.0"')
    assert (found.fighters[0].cost, found.fighters[0].equipment) == (60, (Equipment("Lasgun", 25),))
    assert "5 less. That would fit if the file counts “Banner”" in found.warnings[0]


def test_a_file_with_no_costs_says_so():
    assert "no costs" in roster(pick("Ganger", kind="model", has=profile())).warnings[0]


def test_an_odd_characteristic_is_one_row_to_mend():
    body = profile(values={**PROFILE, "BS": "D6"})
    assert roster(pick("Ganger", has=body)).fighters[0].unclear == {"bs": "D6"}


def test_a_stash_keeps_all_that_is_in_it_whatever_it_costs_or_is_called():
    things = lasguns(1), pick("Ammo Stash", cost=5), pick("Credits", cost=120)
    found = roster(pick("Stash", *things, cost=10), ganger())
    assert found.stash == (Equipment("Lasgun", 25), Equipment("Ammo Stash", 5))
    assert (found.warband.credits, "“Stash” was left out" in found.warnings[0]) == (120, True)


def test_a_heading_of_skills_does_not_make_a_skill_of_an_item_or_an_advance():
    mixed = pick("Skills &amp; Equipment", pick("Rope", cost=5), pick("Dodge"))
    filed = pick("Sword", more='group="Skills"'), pick("Weapon Skill", more='group="Advances"')
    (found,) = roster(ganger(mixed, *filed)).fighters
    assert [item.name for item in found.equipment] == ["Rope", "Sword"]
    assert [condition.about or condition.name for condition in found.conditions] == [
        "Dodge",
        "advance:ws",
    ]


def test_a_bad_total_in_a_column_with_no_heading_is_reported():
    columns = {1: "name", 2: "type", 3: "total"}
    sheet = b"Name,Type,\nAda,Ganger,lots\n"
    roster = rosters.read(sheet, RULESETS["necromunda"], rosters.Choices(columns=columns))
    assert "A cell with no heading is “lots”, and was not used." in repr(roster)
