"""The preview shows how a file was read, and the player can have it read otherwise."""

import base64
import zlib

import pytest

from tests.roster_pages import Page
from tests.rosters.files import HERE, read


def awkward(name):
    return (HERE / "awkward" / name).read_bytes()


def entered(group):
    return [
        (fighter.name, fighter.type, fighter.value) for fighter in group.value("Newcomers").members
    ]


LEADER, GANGER = ("Leader", "Leader", 120), ("Ganger", "Ganger", 50)
ORRIN = ("Orrin", "Leader", 120)


@pytest.mark.parametrize(
    ("name", "fighters"),
    [
        ("price-list-tab.xlsx", [LEADER, GANGER, GANGER]),
        ("amount-column.csv", [ORRIN, *[("Pipe Rat", "Ganger", 50)] * 3]),
        ("no-name-heading.csv", [LEADER, GANGER]),
        ("unit-pays-for-models.ros", [GANGER] * 3),
    ],
)
def test_a_file_that_needs_no_help(group, importer, name, fighters):
    importer.enter(awkward(name))
    assert entered(group) == fighters


def test_the_tab_is_named_and_another_can_be_picked(importer):
    page = importer.upload(awkward("price-list-tab.xlsx"))
    assert "Tab “Our gang”, headings in row 1" in page.text
    other = importer.read_again(page, read_tab="1")
    assert ("Tab “Guns for hire”" in other.text, "no fighters under" in other.text) == (True, True)
    assert importer.read_again(other, read_column1="").fields["f1-name"] == ["Marrow Jen"]


def test_a_row_with_a_count_of_0_is_named_and_can_be_brought_in(importer):
    page = importer.upload(awkward("amount-column.csv"))
    assert "Row 4 was left out, as its count is 0" in page.text
    assert importer.read_again(page, read_fighters="4").fields["f4-name"] == ["Spare"]


@pytest.mark.parametrize(
    ("answer", "items", "conditions"),
    [
        ("drop", ["Lasgun"], []),
        ("as equipment", ["Lasgun", "Nimble"], []),
        ("as skill", ["Lasgun"], ["Nimble"]),
    ],
)
def test_what_may_be_a_keyword_is_asked_about(group, importer, answer, items, conditions):
    page = importer.confirm(importer.upload(awkward("keyword-as-equipment.ros")))
    assert (page.status, page.fields["f0-unsettled"]) == (422, ["Nimble", "Leader"])
    importer.confirm(page, f0_settle0=answer, f0_settle1="drop")
    (ganger,) = group.value("Newcomers").members
    assert [item.name for item in ganger.items] == items
    assert [condition.about for condition in ganger.conditions] == conditions


def test_the_stash_can_stand_beside_its_label(group, importer):
    importer.enter(awkward("stash-in-second-cell.csv"))
    assert [item.name for item in group.value("Newcomers").stash] == ["Sword", "Flak armour"]
    assert read("Name,Type,Gear\nStash,Heavy stubber").stash[0].name == "Heavy stubber"
    assert "“Rope” is not part" in read("Name,Type,Gear\nStash,Rope,Sword").warnings[0]


def test_one_tick_adds_the_kit_and_the_dead_are_asked_about(group, importer):
    page = importer.upload(awkward("cost-is-the-hire-cost.csv"))
    page = importer.confirm(importer.read_again(page, read_bare_costs="on"))
    assert (page.status, "Are they dead?" in page.text) == (422, True)
    importer.confirm(page, f2_fate="dead")
    assert entered(group) == [("Orrin", "Leader", 155), ("Big Marrow", "Heavy", 190)]


def test_a_selection_with_no_profile_can_be_marked_as_a_fighter(group, importer):
    content = awkward("upgrade-is-a-fighter.ros")
    offered = read(content).layout.left_out
    assert list(offered.values()) == ["“Orrin”", "“Ganger with lamp”"]
    page = importer.read_again(importer.upload(content), read_fighters=list(offered))
    importer.confirm(page, f0_type="Leader")
    assert entered(group) == [ORRIN, GANGER, GANGER, ("Ganger with lamp", "Ganger", 50)]


def test_a_sheet_with_no_headings_is_read_as_the_player_says(group, importer):
    page = importer.upload("Orrin;Leader;120\nWick;Juve;25")
    assert (page.status, "No table of fighters" in page.text) == (422, True)
    page = importer.read_again(page, read_header="0")
    twice = importer.read_again(page, read_column1="name", read_column2="name")
    assert "Only one column can hold “Name”" in twice.text
    importer.confirm(importer.read_again(twice, read_column2="type", read_column3="cost"))
    assert entered(group) == [ORRIN, ("Wick", "Juve", 25)]


def test_a_changed_reading_is_shown_before_anything_is_imported_and_keeps_mends(group, importer):
    page = importer.upload("Name,Type,Qty,Gear\nSpare,Juve,0,\nOrrin,Ganger,1,Lasgun")
    mended = {"f0_name": "Yorl", "f0_experience": "33", "credits": "7", "leader": "0"}
    page = importer.confirm(page, read_column3="", **mended)
    assert (page.status, entered(group)) == (200, [])
    importer.confirm(page)
    assert entered(group) == [("Spare", "Juve", 25), ("Yorl", "Ganger", 75)]
    gang = group["Newcomers"]
    assert (gang.credits, gang.leader.name, gang.leader.experience) == (7, "Yorl", 33)


@pytest.mark.parametrize("cost", ["75", "50"])
def test_a_mended_cost_means_what_it_would_have_in_the_file(group, importer, cost):
    page = importer.upload(f"Name,Type,Cost,Gear\nA,Ganger,{cost}?,Lasgun\nB,Ganger,{cost},Lasgun")
    sent = {**page.fields, "f0-cost": cost}
    totals = Page(importer.client.post(page.action, sent, headers={"HX-Request": "true"}))
    assert (totals.text.count(f"Total {cost}"), entered(group)) == (2, [])
    importer.confirm(page, f0_cost=cost)
    mended, clear = group.value("A"), group.value("B")
    assert (mended.value, mended.cost) == (int(cost), clear.cost)
    assert f"rating {group.rating('Newcomers')}" in totals.text


@pytest.mark.parametrize(
    "source",
    ["", "é", "AAAA", base64.b64encode(zlib.compress(bytes(20_000_000))).decode()],
    ids=len,
)
def test_a_file_that_comes_back_damaged_is_explained(importer, source):
    page = importer.read_again(importer.upload(awkward("amount-column.csv")), source=source)
    assert (page.status, "did not come back" in page.text) == (422, True)
    assert page.fields["f0-name"] == ["Orrin"]
