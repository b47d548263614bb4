import json

import pytest

import rosters
from rosters import Equipment
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Territory
from tests.rosters.files import GRIMDARK, NECROMUNDA, YAKTRIBE, read, zipped

ORRIN = {
    "name": "Orrin &ldquo;Tin&rdquo;",
    "type": "Ganger",
    **dict.fromkeys(("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int"), 4),
    "cost": "80",
    "xp": "3",
    "equipment": [{"name": "Lasgun", "qty": "1"}],
    "skills": ["Nerves of Steel"],
    "injuries": ["Hobbled"],
    "status": "Alive",
    "notes": None,
}


def later(*gangers, **more):
    return {"gang_name": "Larks", "credits": "12", "gangers": list(gangers), **more}


def kit(fighter):
    return [(item.name, item.cost) for item in fighter.equipment]


@pytest.fixture(scope="module")
def gang():
    return read(YAKTRIBE)


def test_the_whole_gang_is_read(gang):
    lands = Territory(0, "Slag", "15"), Territory(0, "Water Still", "D6x10")
    assert gang.warband == rosters.WarbandDetails("Sump Larks", "Van Saar", 35, "", lands)
    assert gang.stash == (Equipment("Massive axe, sword or club", 15), Equipment("Lucky Tooth"))
    assert "Not in the armoury, so kept as written: Lucky Tooth." in gang.warnings


def test_items_are_matched_and_each_total_stays_the_files(gang):
    ash, renee, _, wick, *_ = gang.fighters
    pistols = [("Laspistol", 15)] * 2
    assert kit(ash) == [("Knife", 0), ("Mesh armour", 25), ("Bionic eye", 50), *pistols]
    assert (kit(renee), kit(wick)) == ([("Shotgun", 20), ("Man-stopper shells", 5)], [])
    assert [fighter.cost for fighter in gang.fighters] == [120, 50, 25, 50, 60, 75]


def test_a_total_that_is_below_the_armourys_prices_stands_and_is_reported():
    roster = read(YAKTRIBE.replace("<cost>225<", "<cost>150<"))
    assert (roster.fighters[0].cost, [cost for _, cost in kit(roster.fighters[0])]) == (
        120,
        [0, 25, 5, 0, 0],
    )
    assert "Bionic eye (Mother Ash); Laspistol (Mother Ash)." in roster.warnings[-1]


def test_injuries_repeat_and_the_notes_help_to_settle_one(gang):
    ash, renee, *_ = gang.fighters
    assert [(e.name, e.about) for e in ash.conditions] == [
        ("skill", "Medic"),
        ("blinded_eye:right", ""),
    ]
    assert (renee.name, [e.name for e in renee.conditions]) == ('Renée "Slag"', ["deafened"] * 2)
    assert [doubt.text for doubt in renee.unsettled] == ["Hand Injury (Left)"]
    assert "Lost 2 fingers" in renee.doubts[0]


def test_a_promoted_juve_is_a_ganger_and_a_hired_gun_is_himself(gang):
    assert [fighter.type for fighter in gang.fighters[2::3]] == ["Ganger", "Ratskin Scout"]


def test_a_rating_that_leaves_out_a_dead_man_names_him(gang):
    assert gang.warnings[0] == (
        "The file gives a rating of 634. Its rows come to 760 here, which is 126 more. "
        "That would fit if the file does not count Old Tam, who may be dead."
    )
    assert "would explain" in gang.fighters[4].doubts[0]


@pytest.mark.parametrize(
    ("rating", "said"),
    [
        (760, None),
        (539, "counts neither Wick nor Old Tam"),
        (520, "does not count experience"),
        (775, "15 less. That would fit if the file counts the stash"),
        (100, "660 more. No one row explains that. Leave out any who are dead"),
        (761, "1 less. No one row explains that"),
    ],
)
def test_other_differences_in_the_rating(rating, said):
    warning = read(YAKTRIBE.replace("634", str(rating))).warnings[0]
    assert said in warning if said else "rating" not in warning


@pytest.mark.parametrize(
    "data",
    [
        YAKTRIBE.encode("utf-8-sig"),
        YAKTRIBE.replace("UTF-8", "UTF-16").encode("utf-16"),
        YAKTRIBE.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        YAKTRIBE.partition("\n")[2].replace("\n", "\r\n"),
        YAKTRIBE.replace("Mother Ash", "<![CDATA[Mother Ash]]>"),
        zipped({"gang.xml": YAKTRIBE}),
    ],
    ids=["mark", "utf-16", "latin-1", "no declaration", "cdata", "zipped"],
)
def test_every_form_gives_the_same_gang(gang, data):
    assert read(data) == gang


def test_its_text_can_be_pasted(gang):
    assert rosters.read_pasted(YAKTRIBE.replace("UTF-8", "ISO-8859-1"), NECROMUNDA) == gang
    remark = "This XML file does not appear to have any style information associated with it.\n"
    assert rosters.read_pasted(remark + YAKTRIBE.partition("\n")[2], NECROMUNDA) == gang


@pytest.mark.parametrize("wrap", [lambda gang: gang, lambda gang: {"gang": gang}])
def test_the_later_edition_gives_all_but_characteristics(wrap):
    roster = read(json.dumps(wrap(later(ORRIN))))
    (orrin,) = roster.fighters
    assert (orrin.name, orrin.experience, orrin.cost) == ("Orrin “Tin”", 3, 55)
    assert (kit(orrin), set(orrin.stats.values())) == ([("Lasgun", 25)], {None})
    assert (orrin.conditions[0].about, orrin.unsettled[0].text) == ("Nerves of Steel", "Hobbled")
    assert roster.warband.credits == 12


def test_the_dead_are_left_out_and_any_other_status_is_shown():
    gangers = ({**ORRIN, "status": status} for status in ("Dead", "Recovery"))
    dead, hurt = read(json.dumps(later(*gangers))).fighters
    assert (dead.dead, hurt.dead, "“Recovery”" in hurt.doubts[0]) == (True, False, True)


def test_an_odd_figure_is_one_row_to_mend():
    roster = read(YAKTRIBE.replace("<ws>5<", "<ws>4(5)<").replace(">35</credits", ">lots</credits"))
    assert (roster.fighters[0].unclear, roster.warband.credits) == ({"ws": "4(5)"}, None)
    assert any("credits as “lots”" in warning for warning in roster.warnings)


def test_in_another_game_territories_are_reported():
    assert any("no territories" in warning for warning in read(YAKTRIBE, GRIMDARK).warnings)


@pytest.mark.parametrize("field", [*ORRIN])
@pytest.mark.parametrize("junk", [None, True, -1.5, [], [[None]], {"a": {}}, [{}], "x"])
def test_a_field_of_any_shape_is_survived(field, junk):
    data = later({**ORRIN, field: junk}, territories=junk, stash=junk)
    assert len(read(json.dumps(data)).fighters) == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (later(), "has no fighters"),
        (later({**ORRIN, "equipment": [{"name": "Knife", "qty": 999_999}]}), "100 items"),
        (later(ORRIN, territories=["Slag"] * 101), "100 territories"),
    ],
)
def test_refused(data, message):
    with pytest.raises(RuleError, match=message):
        read(json.dumps(data))


def test_entries_in_other_shapes_are_read_or_reported():
    shapes = {
        "notes": "&#" + "9" * 5000,
        "equipment": [{"item": "Axe"}, {"name": "Lasgun", "quantity": 2}],
        "skills": [{"skill_id": "4", "skill_name": "Dodge"}, {"name": ""}],
    }
    roster = read(json.dumps(later({**ORRIN, **shapes})))
    assert [item.name for item in roster.fighters[0].equipment] == ["Lasgun"] * 2
    assert [condition.about for condition in roster.fighters[0].conditions] == ["Dodge"]
    assert any("no name was left out" in warning for warning in roster.warnings)


def test_yaktribes_own_spellings_are_understood():
    own = {"skills": ["Beserk Charge"], "equipment": ["Blindsnake Pouch (Ratskin)"]}
    (found,) = read(json.dumps(later({**ORRIN, **own}))).fighters
    assert found.conditions[0].about == "Berserk Charge"
    assert found.equipment[0].name == "Blindsnake pouch"
