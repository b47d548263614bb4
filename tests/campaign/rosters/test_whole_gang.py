"""One file founds a gang, or fills one that is empty."""

import pytest
from django.urls import reverse

from campaign.models import Warband
from campaign.services.territories import add_territory
from campaign.services.warbands import appoint
from tests.cast import client_for
from tests.roster_pages import Importer
from tests.rosters.files import CSV, YAKTRIBE

MENDED = {"f0_side0": "bionic_eye:left", "f1_settle0": "hand_injury:left:2", "f4_out": "on"}


@pytest.fixture
def founder(group):
    founder = Importer(group.owner, group.ours)
    founder.url = reverse("import_warband", args=[group.campaign_id])
    return founder


def particulars(group, name):
    gang = group.value(name)
    lands = [
        (territory.name, territory.income, territory.labourers) for territory in gang.territories
    ]
    return gang.faction, group[name].credits, group[name].leader.name, lands, group.rating(name)


def test_a_yaktribe_file_founds_the_gang_at_the_files_rating(group, founder):
    founder.enter(YAKTRIBE, **MENDED)
    lands = [("Slag", "15", 0), ("Water Still", "D6x10", 0)]
    assert particulars(group, "Sump Larks") == ("Van Saar", 35, "Mother Ash", lands, 634)
    assert (group["Sump Larks"].owner, group["Sump Larks"].founding) == (group.owner.member, False)
    assert (group.stats("Mother Ash")["bs"], group["Two-Spoons"].type) == (4, "Ganger")
    assert len(group.value("Sump Larks").stash) == 2


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_own_export_founds_the_same_gang_with_its_appointed_leader(group, founder, kind):
    founder.enter(YAKTRIBE, **MENDED, name="Heavy Leader")
    gang = group["Heavy Leader"]
    appoint(actor=group.owner, fighter=group["Two-Spoons"], post="leader")
    add_territory(actor=group.owner, warband=gang, name="Rats, (big) x2", income="2D6x10")
    page = founder.upload(
        founder.client.get(reverse("download_warband", args=[gang.pk, kind])).content
    )
    assert (page.fields["name"], page.fields["warning"], page.opened) == (["Heavy Leader"], [], [])
    founder.confirm(page, name="Copy")
    assert particulars(group, "Copy") == particulars(group, "Heavy Leader")
    assert group["Copy"].leader.name == "Two-Spoons"


def test_a_bionics_side_is_asked_and_never_guessed(group):
    founder = Importer(group.owner, group.ours)
    page = founder.confirm(founder.upload(YAKTRIBE), **MENDED | {"f0_side0": ""})
    assert (page.status, "Which side is “Bionic eye” on?" in page.text) == (422, True)
    founder.confirm(page, f0_side0="bionic_eye:left")
    assert [item.offsets for item in group.value("Mother Ash").items if item.offsets] == [
        "bionic_eye:left"
    ]


def test_miners_come_along(group, founder):
    founder.enter(CSV + "Territory,Mine Workings (D6x10; 2 labourers)", name="Moles", credits="0")
    assert particulars(group, "Moles")[3] == [("Mine Workings", "D6x10", 2)]


@pytest.mark.parametrize(
    ("mended", "message"),
    [
        ({"name": "rats"}, "already has a gang called"),
        ({"credits": ""}, "See “Credits in hand”"),
        ({"territories": "Rat Farm"}, "Give the income of Rat Farm"),
        ({"leader": "4"}, "That row is left out"),
        ({"leader": "5"}, "is hired, and never leads"),
        ({"pay": "on"}, "and Sump Larks has 35"),
    ],
)
def test_a_refusal_founds_nothing_and_keeps_what_was_mended(founder, mended, message):
    before = Warband.objects.count()
    page = founder.confirm(founder.upload(YAKTRIBE), **MENDED, **mended)
    assert (page.status, Warband.objects.count()) == (422, before)
    assert (message in page.text, page.fields["f1-settle0"]) == (True, ["hand_injury:left:2"])


def test_a_second_tap_founds_it_once(founder):
    page = founder.upload(YAKTRIBE)
    assert [founder.confirm(page, **MENDED).status for _ in "ab"] == [302, 302]
    assert Warband.objects.filter(name="Sump Larks").count() == 1


def test_an_empty_gang_takes_everything_but_the_name(group, importer):
    importer.enter(YAKTRIBE, **MENDED)
    assert particulars(group, "Newcomers")[:3] == ("Van Saar", 35, "Mother Ash")


def test_a_gang_that_is_under_way_keeps_its_purse_leader_and_territories(group):
    importer = Importer(group.owner, group.ours)
    before = particulars(group, "Rats")[:4]
    page = importer.upload(YAKTRIBE)
    assert "credits: 35; territories: Slag (15)" in page.text
    assert importer.confirm(page, **MENDED).status == 302
    assert particulars(group, "Rats")[:4] == before


def test_odd_cells_are_mended_in_the_preview_and_never_passed_over(group, importer):
    rows = "A,Ganger,3(4),20+D6,Knife\nB,Ganger,3*,,\nC,Ganger,3,,Lasgun (25\nD,Ganger,3,,"
    page = importer.upload(f"Name,Type,S,XP,Equipment\n{rows}")
    assert "The file has “3(4)”" in page.text
    again = importer.confirm(page, f0_s="4", f1_s="3", f2_equipment="Lasgun (25)")
    assert (again.status, "The file has “20+D6”" in again.text) == (422, True)
    assert importer.confirm(again, f0_experience="23").status == 302
    assert (group.stats("A")["s"], group["A"].experience, group.value("C").value) == (4, 23, 75)


def test_a_blank_characteristic_of_an_injured_veteran_is_what_the_preview_shows(group, importer):
    page = importer.upload('Name,Type,Injuries\nOrrin,Ganger,"Chest Wound, Leg Wound, Dazed"')
    assert [page.fields[f"f0-{name}"] for name in "tmi"] == [["2"], ["3"], [""]]
    importer.confirm(page, f0_settle0="leg_wound:left", f0_settle1="shell_shock")
    assert [group.stats("Orrin")[name] for name in "tmi"] == [2, 3, 3]


def test_a_characteristic_at_its_floor_keeps_the_types_base(group, importer):
    importer.enter("Name,Type,T,Injuries\nOrrin,Ganger,1,Chest Wound x3")
    assert (group.value("Orrin").base["t"], group.stats("Orrin")["t"]) == (3, 1)


@pytest.mark.parametrize(
    ("cost", "equipment", "worth"),
    [
        ("85", "Lasgun and Knife", (60, [("Lasgun", 25), ("Knife", 0)])),
        ("", "Mesh Armor", (50, [("Mesh armour", 25)])),
        ("50", "Club, maul or bludgeon (10)", (50, [("Club, maul or bludgeon", 10)])),
        ("90", "Heavy Flamer", (90, [("Heavy Flamer", 0)])),
    ],
)
def test_a_sheets_items_are_matched_in_the_preview(group, importer, cost, equipment, worth):
    importer.enter(f'Name,Type,Cost,Equipment\nOrrin,Ganger,{cost},"{equipment}"')
    orrin = group.value("Orrin")
    assert (orrin.cost, [(item.name, item.cost) for item in orrin.items]) == worth


def test_a_quantity_can_be_typed_in_the_shop_and_for_a_veteran(group):
    client, ours = client_for(group.owner), group.ours.pk
    client.post(reverse("buy_other", args=[ours]), {"name": "Stub gun (10) x2"})
    veteran = {"name": "Orrin", "type": "Ganger", "equipment": "2x Sword"}
    client.post(reverse("hire_typed", args=[ours]), veteran)
    assert [item.name for item in group.value("Rats").stash] == ["Stub gun"] * 2
    assert (group.value("Orrin").value, group["Rats"].credits) == (70, 410)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"name": "Lasgun (25"}, "never closed"),
        ({"name": "Lasgun x99"}, "Those cost 2475 credits, and Rats has 500"),
        ({"name": "Sword (12) x2"}, "Sword is worth 10 here"),
        ({"name": "Rope (5)", "cost": "7"}, "The name gives its value as 5"),
    ],
)
def test_the_shop_buys_nothing_that_it_cannot_read(group, typed, message):
    page = client_for(group.owner).post(reverse("buy_other", args=[group.ours.pk]), typed)
    assert (message in page.text, group["Rats"].credits) == (True, 500)


def test_a_skill_or_injury_under_equipment_opens_its_row(importer):
    page = importer.upload("Name,Type,Equipment\nA,Ganger,Dodge; Old Battle Wound; 2 Knives")
    assert page.text.count("sounds like a skill or an injury") == 2
    assert page.fields["f0-equipment"] == ["Dodge, Old Battle Wound, Knife, Knife (5)"]
