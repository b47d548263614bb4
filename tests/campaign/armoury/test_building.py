"""Founding a gang on the hiring page, and the limits that it keeps to."""

from datetime import timedelta

import pytest
from django.urls import reverse

from campaign.services import equipment, founding, rolls
from campaign.services.campaigns import change_settings
from campaign.services.fighters import edit_fighter
from campaign.services.house_rules import change_list
from campaign.services.territories import give_up_territory
from campaign.services.warbands import adjust_credits, found_warband
from tests.cast import GRIM, again, client_for
from tests.forms import says
from tests.moves import due, last, refused
from tests.page_text import text_of, visit
from tests.roster_pages import Importer, Page

PRICES = {"Leader": 120, "Heavy": 60, "Ganger": 50, "Juve": 25, "Underhive Scum": 15}


class Builder:
    def __init__(self, group, gang=None):
        self.group, self.client = group, client_for(group.owner)
        self.gang = gang or found_warband(actor=group.owner, name="New", founding=True)

    def post(self, page, **data):
        return self.client.post(reverse(page, args=[self.gang.pk]), data, follow=True)

    def hire(self, *types):
        return [
            self.post("hire", hire=f"{PRICES[fighter_type]}:{fighter_type}")
            for fighter_type in types
        ][-1]

    def buy(self, name, *items):
        return [self.post("hire", fighter=self.group[name].pk, buy=item) for item in items][-1]

    def act(self, name, /, **data):
        return self.post("hire", fighter=self.group[name].pk, **data)

    @property
    def purse(self):
        return again(self.gang).credits

    def kit(self, name):
        return [(item.name, item.cost) for item in self.group.value(name).items]


@pytest.fixture
def new(group):
    return Builder(group)


@pytest.fixture
def faces(monkeypatch):
    def will_be(*faces):
        left = iter(faces)
        monkeypatch.setattr(rolls, "throw", lambda sides: [next(left) for _ in sides])

    return will_be


def test_a_fighter_comes_with_a_free_knife_and_a_copy_pays_todays_prices(new, group):
    new.hire("Ganger")
    new.buy("Ganger 1", "25:Lasgun", "5:Knife")
    new.act("Ganger 1", name="Odo")
    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "lasgun", "cost": "30"}])
    new.act("Odo", copy="")

    assert new.kit("Odo") == [("Knife", 0), ("Lasgun", 25), ("Knife", 5)]
    assert new.kit("Ganger 1") == [("Knife", 0), ("Lasgun", 30), ("Knife", 5)]
    assert new.purse == 1000 - 80 - 85


def test_what_is_taken_back_costs_nothing_and_leaves_nobody_behind(new, group):
    new.hire("Leader", "Ganger")
    new.buy("Leader 1", "35:Boltgun")
    new.buy("Ganger 1", "25:Lasgun", "10:Sword")

    new.post("hire", take_back=group["Ganger 1"].items.get(name="Sword").pk)
    assert new.purse == 1000 - 155 - 75
    new.act("Leader 1", remove="")

    assert (new.purse, again(new.gang).leader) == (925, None)
    assert [fighter.name for fighter in group.value("New").fighters] == ["Ganger 1"]


def test_taking_back_mints_nothing_and_dodges_no_die(group, monkeypatch):
    old = Builder(group, group.ours)
    old.post("buy_other", name="Lascannon", price=0)
    founding.take_back(actor=group.owner, row=group.ours.items.get(name="Lascannon"))
    assert old.purse == 500

    old.hire("Ganger", "Juve")
    group.answer(group.ours, 1)
    assert "too late" in says(old.act("Ganger 1", remove=""))
    with monkeypatch.context() as patch:
        patch.setattr(founding, "TAKE_BACK_WINDOW", timedelta(0))
        assert "too late" in says(old.act("Juve 1", remove=""))
    group.battle()
    assert "too late" in says(old.act("Juve 1", remove=""))
    assert old.purse == 425


def test_a_third_heavy_is_named_first_and_takes_a_reason_which_is_flagged(new, group):
    limit = "A gang has at most 2 of the type Heavy."
    assert limit not in text_of(new.hire("Heavy"))
    assert limit in text_of(new.hire("Heavy"))
    assert (new.hire("Heavy").status_code, new.purse) == (422, 880)

    page = new.post("hire_typed", name="Third", type="Heavy")
    assert "reason" in Page(page).fields or 'name="reason"' in page.text
    new.post("hire_typed", name="Third", type="Heavy", reason="We agreed")
    assert (last(group).data.flags, last(group).data.reason, new.purse) == (
        ["limit"],
        "We agreed",
        820,
    )


def test_the_rest_of_the_limits_are_checked_when_founding_ends(new, group):
    new.hire("Juve", "Juve")
    page = text_of(new.post("finish_founding"))
    for limit in (
        "at least 3 fighters",
        "at least one Leader",
        "At most 50%",
        "territories",
    ):
        assert limit in page
    assert again(new.gang).founding

    new.post("finish_founding", reason="A creche")
    assert (again(new.gang).founding, last(group).data.flags) == (False, ["limit"])
    assert "At most 50%" in says(new.hire("Juve"))


def test_the_territories_are_one_tap_and_are_never_rolled_again(new, group, faces):
    new.hire("Leader", "Ganger", "Ganger")
    faces(1, 1, 6, 6, 3, 5, 6, 5, 2, 1)
    assert "a choice to make" in text_of(new.post("roll_territories"))
    new.post("roll_territories")
    group.answer(new.gang, rule="territories", pick="workshop")

    names = [territory.name for territory in group.value("New").territories]
    assert names == ["Chem Pit", "Settlement", "Archeotech Hoard", "Slag", "Workshop"]
    assert [roll.value for roll in group.rolls()] == [11, 66, 35, 65, 21]
    with refused(group, "Finish creating"):
        give_up_territory(actor=group.owner, territory=new.gang.territories.first(), to=None)
    assert due(group, new.gang) == []
    assert "Starting experience" in text_of(new.post("finish_founding"))
    assert last(group).data.flags == []


def test_only_its_own_player_can_rush_a_half_built_gang_into_battle(new, group):
    new.hire("Ganger")
    with refused(group, "still being created"):
        group.battle(group.theirs, new.gang)
    group.battle(new.gang, group.theirs)

    assert not again(new.gang).founding
    assert last(group, "found").data.flags == ["limit"]


def test_an_imported_gang_is_complete_and_odd_values_are_flagged(new, group):
    Importer(group.owner, new.gang).enter("Name,Type,Equipment\nAnvil,Heavy,Lascannon (1)")

    assert (again(new.gang).founding, last(group, "hire").data.flags) == (False, ["by_hand"])


def test_a_change_of_type_keeps_to_the_limits(new, group):
    new.hire("Heavy", "Heavy", "Ganger", "Underhive Scum")
    new.buy("Ganger 1", "25:Lasgun")

    for name, type_, limit in (
        ("Ganger 1", "Heavy", "at most 2"),
        ("Ganger 1", "Juve", "Lasgun is only for"),
        ("Underhive Scum 1", "Ganger", "does not join"),
    ):
        with refused(group, limit):
            edit_fighter(actor=group.owner, fighter=group[name], changes={"type": type_})
    link = reverse("edit_fighter", args=[group["Ganger 1"].pk])
    fields = {**Page(new.client.get(link)).fields, "type": "Heavy"}
    assert 'name="reason"' in new.client.post(link, fields).text
    new.client.post(link, {**fields, "reason": "Agreed"})
    assert (group["Ganger 1"].type, last(group).data.flags) == ("Heavy", ["limit"])


def test_a_copy_of_a_veteran_is_a_plain_recruit_and_rare_kit_is_not_copied(without):
    new = Builder(group := without("trade"))
    new.post("hire_typed", name="Odo", type="Ganger", ws=6, cost=200)
    new.act("Odo", copy="")
    assert (group.stats("Ganger 1")["ws"], group["Ganger 1"].cost) == (3, 50)

    new.post("buy_other", name="One in a Million weapon (Lasgun)", fighter=group["Odo"].pk)
    assert new.kit("Odo")[-1] == ("One in a Million weapon (Lasgun)", 50)
    assert "is rare" in says(new.act("Odo", copy=""))


def test_a_purse_that_is_not_the_organisers_is_flagged(group):
    settings = {"starting_credits": 1250}
    change_settings(actor=group.organiser, name="The Sump", table_dice=True, settings=settings)
    assert Page(visit(group.owner, "new_warband", group.campaign_id)).fields["credits"] == ["1250"]

    gang = found_warband(actor=group.owner, name="Usual")
    assert (gang.credits, last(group).data.flags) == (1250, ["another_warband"])
    found_warband(actor=group.owner, name="Rich", credits=1251)
    assert last(group).data.flags == ["by_hand", "another_warband"]
    adjust_credits(actor=group.owner, warband=gang, amount=5, reason="Found")
    assert text_of(visit(group.rival, "journal", group.campaign_id)).count("Set by hand") == 4


def test_a_veteran_is_as_the_form_showed_him_with_kit_at_its_value(new, group):
    veteran = {
        "name": "Odo",
        "type": "Ganger",
        "i": 2,
        "conditions": ["chest_wound", "shell_shock"],
    }
    assert "worth 400 here" in says(new.post("hire_typed", equipment="Lascannon (1)", **veteran))
    assert "only for: heavy" in says(new.post("hire_typed", equipment="Lascannon", **veteran))

    new.post("hire_typed", equipment="LASGUN, Knife, Lucky charm (5)", **veteran)

    assert (group.stats("Odo")["t"], group.stats("Odo")["i"]) == (3, 2)
    assert new.kit("Odo") == [("Knife", 0), ("Lasgun", 25), ("Lucky charm", 5)]


@pytest.mark.parametrize(
    "club", ["Club, maul or bludgeon", '"Club, maul or bludgeon"', "club,maul or bludgeon (10)"]
)
def test_a_listed_name_with_a_comma_is_one_item(new, group, club):
    new.post("hire_typed", name="Odo", type="Ganger", equipment=f"{club}, Lasgun")

    assert new.kit("Odo") == [("Knife", 0), ("Club, maul or bludgeon", 10), ("Lasgun", 25)]


def test_a_grimdark_profile_is_copied_from_the_fighter_above(grimdark):
    client, link = client_for(grimdark.owner), reverse("hire_typed", args=[grimdark.ours.pk])
    [copy] = [href for href in Page(client.get(link)).links if "like=" in href]

    client.post(link, {**Page(client.get(link + copy)).fields, "name": "Odo", "conditions": []})

    assert grimdark.stats("Odo") == GRIM


def test_removing_a_recruit_leaves_the_kit_that_he_passed_on(new, group):
    def move(name, item, to):
        row = group[name].items.get(name=item)
        equipment.move(actor=group.owner, item=row, to=to and group[to])

    new.hire("Leader", "Ganger")
    new.buy("Leader 1", "35:Boltgun")
    new.post("hire_typed", name="Odo", type="Ganger", equipment="Autogun, Stub gun")
    new.buy("Odo", "25:Lasgun", "10:Sword", "20:Shotgun")
    move("Leader 1", "Boltgun", "Odo")
    for item in ("Lasgun", "Boltgun", "Autogun", "Knife"):
        move("Odo", item, "Ganger 1")
    move("Odo", "Shotgun", None)

    new.act("Odo", remove="")

    assert sorted(new.kit("Ganger 1")) == [
        ("Autogun", 20),
        ("Boltgun", 35),
        ("Knife", 0),
        ("Lasgun", 25),
    ]
    assert [item.name for item in group.value("New").stash] == ["Shotgun"]
    assert (new.purse, last(group).data.flags) == (1000 - 120 - 50 - 35 - 25 - 20 - 20, [])
    new.post("hire", take_back=group["Ganger 1"].items.get(name="Lasgun").pk)
    assert new.purse == 755
