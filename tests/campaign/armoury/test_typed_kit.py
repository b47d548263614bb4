"""Kit that is typed is matched to the armoury, and what does not match is asked about."""

import pytest
from django.urls import reverse

from campaign.services.house_rules import change_list
from tests.cast import GRIM, client_for
from tests.forms import confirmed, says
from tests.moves import gun, stash
from tests.roster_pages import Page

CLUB = "Club, maul or bludgeon"


def post(group, page, row=None, **data):
    link = reverse(page, args=[(row or group.ours).pk])
    return client_for(group.owner).post(link, data, follow=True)


def veteran(group, equipment, **more):
    data = {"name": "Odo", "type": "Ganger", "equipment": equipment, **more}
    return post(group, "hire_typed", **data)


def kit(group):
    return [(item.name, item.cost) for item in group.value("Odo").items]


def test_a_veterans_kit_is_found_however_it_is_spelt_and_is_paid_for(group):
    page = veteran(group, "Club, Frag grenade, Las pistol, Flak armor, Knives, Lasgun and Sword")

    assert kit(group) == [
        ("Knife", 0),
        (CLUB, 10),
        ("Frag grenades", 30),
        ("Laspistol", 15),
        ("Flak armour", 10),
        ("Lasgun", 25),
        ("Sword", 10),
    ]
    assert group["Rats"].credits == 500 - 50 - 100
    assert f"“Club” was read as {CLUB}." in says(page)


def test_what_a_veteran_has_that_is_not_listed_is_asked_about(group):
    asked = veteran(group, "Lasgnu, Rope, Weapon reload, Lucky charm (5)")

    assert (asked.status_code, group["Rats"].credits) == (422, 500)
    assert "“Lasgnu” is not in the armoury. Did you mean “Lasgun”?" in says(asked)
    assert "does not say what “Weapon reload” is worth" in says(asked)
    assert 'name="as_typed"' in asked.text

    done = veteran(group, "Rope, Lucky charm (5)", as_typed="on")
    assert kit(group) == [("Knife", 0), ("Rope", 0), ("Lucky charm", 5)]
    assert "“Lucky charm” is not in the armoury, so it has no profile." in says(done)


def test_a_hired_guns_kit_is_matched_and_may_be_anything(group):
    veteran(group, "Las pistol (99), Pet rat", type="Underhive Scum")

    assert kit(group)[-2:] == [("Laspistol", 0), ("Pet rat", 0)]


def test_the_shop_finds_what_is_typed(group):
    page = post(group, "buy_other", name="Club x2")

    assert (stash(group, "Rats"), group["Rats"].credits) == ([CLUB, CLUB], 480)
    assert "“Club” was read as" in says(page)


@pytest.mark.parametrize("price", ["", 5])
def test_the_shop_asks_what_an_unlisted_item_is_worth(group, price):
    assert "Did you mean “Lasgun”?" in says(post(group, "buy_other", name="Lasgnu", price=price))
    assert stash(group, "Rats") == []

    post(group, "buy_other", name="Rope", cost=0, price=price)
    assert stash(group, "Rats") == ["Rope"]


def test_an_item_that_is_renamed_takes_the_armourys_name(group):
    change_list(actor=group.organiser, list_id="armoury", rows=[{"name": "Sump hook"}])
    item = gun(group, "Tam")
    fields = Page(client_for(group.owner).get(reverse("edit_item", args=[item.pk]))).fields

    post(group, "edit_item", item, **{**fields, "name": "sumphooks"})

    assert [item.name for item in group.value("Tam").items] == ["Sump hook"]


def test_a_types_free_kit_takes_the_armourys_names(group):
    link = reverse("paste_list", args=[group.campaign_id, "types"])
    confirmed(client_for(group.organiser), link, {"rows": "Name\tFree kit\nJuve\tClub; Rope"})

    assert group.campaign.rules.types["Juve"].free_kit == (CLUB, "Rope")


def test_nothing_is_asked_where_the_armoury_has_no_prices(grimdark):
    veteran(grimdark, "Lasgun", type="Fighter", **GRIM)

    assert kit(grimdark) == [("Lasgun", 0)]
