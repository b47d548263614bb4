import json
from xml.etree import ElementTree

import pytest

from rosters import Equipment, Unsettled
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Condition
from tests.rosters.files import GRIMDARK, HERE, NECROMUNDA, ROS, read, zipped

PUBLIC = HERE.parents[2] / "shared" / "rosters" / "public"


def as_json(element):
    data = {name: int(text) if text.isdigit() else text for name, text in element.items()}
    if element.text and element.text.strip():
        data["$text"] = element.text
    return data | {group.tag.partition("}")[2]: list(map(as_json, group)) for group in element}


def public(name, game=GRIMDARK):
    if not PUBLIC.is_dir():
        pytest.skip("The players' own roster files are not here.")
    return read((PUBLIC / name).read_bytes(), game)


def test_a_fighter_comes_with_experience_advances_and_equipment():
    ash = read(ROS).fighters[0]
    assert (ash.name, ash.type, ash.experience, ash.cost) == ("Mother Ash", "Leader", 74, 120)
    assert list(ash.stats.values()) == [4, 3, 5, 3, 3, 1, 4, 1, 8]
    assert ash.equipment == (*[Equipment("Stub Gun", 10)] * 2, Equipment("Dum-dum Bullets", 5))
    assert ash.conditions == (
        Condition("advance:bs"),
        Condition("skill", about="Dodge"),
        Condition("hand_injury:right:2"),
    )


def test_an_old_profile_in_a_nested_force_is_read_with_its_injuries():
    _, renee = read(ROS).fighters
    assert list(renee.stats.values()) == [4, 3, 2, 3, 2, 1, 3, 1, 7]
    assert [condition.name for condition in renee.conditions] == [
        "chest_wound",
        "blinded_eye:right",
    ]
    assert renee.unsettled == (Unsettled("Spore Sickness"),)
    assert renee.equipment == (Equipment("Knife"),)


def test_a_model_without_a_profile_is_not_a_fighter():
    assert read(ROS.replace("Old Ruins", "Banner")).warnings == (
        "“Banner” was left out, as it is not a fighter.",
    )


@pytest.mark.parametrize("injury", ["Leg Wound", "Bitter Enmity", "Gut Wound"])
def test_a_doubtful_injury_is_not_taken_for_equipment(injury):
    renee = read(ROS.replace("Knife", injury)).fighters[1]
    assert (renee.equipment, renee.unsettled[0].text) == ((), injury)


def test_the_stash_is_read():
    stash = '"Stash"><selections><selection name="Club" number="2"/></selections></selection>'
    roster = read(ROS.replace('"Old Ruins" type="model" number="1"/>', stash))
    assert roster.stash == (Equipment("Club"),) * 2


def test_several_models_share_out_their_costs_and_equipment():
    roster = read(ROS.replace('Ash" type="model" number="1"', 'Ash" type="model" number="2"'))
    costs = [
        (fighter.cost, [item.cost for item in fighter.equipment]) for fighter in roster.fighters[:2]
    ]
    assert costs == [(60, [10, 5]), (60, [10])]


@pytest.mark.parametrize(
    "data",
    [
        zipped({"any name.ros": ROS, "__MACOSX/._any name.ros": "junk"}),
        zipped({"roster": ROS}),
        ROS.replace("UTF-8", "UTF-16").encode("utf-16"),
        ROS.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        "\n" + ROS,
        json.dumps({"roster": as_json(ElementTree.fromstring(ROS))}),
    ],
    ids=["rosz", "rosz of any name", "utf-16", "latin-1", "empty first line", "json"],
)
def test_every_form_gives_the_same_gang(data):
    assert read(data) == read(ROS)


def test_another_games_characteristics_are_left_blank():
    roster = read(ROS, GRIMDARK)
    assert {value for fighter in roster.fighters for value in fighter.stats.values()} == {None}
    assert any("left for you to fill in" in warning for warning in roster.warnings)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ROS[:900], "XML is damaged: .* line"),
        ('<?xml version="1.0"?><catalogue/>', "data for a game"),
        ("<roster/>", "no fighters"),
        (ROS.replace("120.0", "NaN"), "cost of “Gang Leader” is “NaN”"),
        ('<?xml version="1.0"?><svg/>', "“svg”, and not a roster"),
        ('{"roster": []}', "no “roster”"),
        ('{"roster": {"forces": [1, {"selections": "x"}]}}', "no fighters"),
        (zipped({"a.ros": ROS, "b.ros": ROS}), "exactly one .ros"),
    ],
    ids=lambda value: value if len(value) < 45 else "",
)
def test_an_unreadable_file_is_refused_with_the_cause(data, message):
    with pytest.raises(RuleError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("file", "count", "points", "name", "item"),
    [
        ("killteam2018-devoted-sons.ros", 10, 65, "Yorl Krauss", Equipment("Power Pick", 3)),
        (
            "wh40k9-battlescribe-custom-names.rosz",
            35,
            1410,
            "Helbrute",
            Equipment("Multi-melta", 25),
        ),
        ("hh3-newrecruit.rosz", 38, 747, "Centurion", Equipment("Melta bombs", 5)),
    ],
)
@pytest.mark.parametrize("game", [GRIMDARK, NECROMUNDA], ids=lambda game: game.id)
def test_players_files_add_up_to_their_own_totals(game, file, count, points, name, item):
    fighters = public(file, game).fighters
    assert len(fighters) == count
    assert (
        sum(fighter.cost + sum(kit.cost for kit in fighter.equipment) for fighter in fighters)
        == points
    )
    assert item in next(fighter for fighter in fighters if fighter.name == name).equipment
    assert {value for fighter in fighters for value in fighter.stats.values()} == {None}
