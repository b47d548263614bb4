from django.urls import reverse

from campaign.services.equipment import buy
from rulesets.core.fighters import Item
from tests.cast import client_for
from tests.forms import says


def test_a_correction_first_shows_the_later_entries_that_it_would_void(group):
    group.battle(Tam={"state": "out"})
    group.roll("Tam", 2, 2)
    buy(actor=group.owner, warband=group.ours, item=Item(0, "Sword", 10), fighter=group["Tam"])
    client, data = client_for(group.organiser), {"state": "", "reason": "He was standing"}
    url = reverse("correct_line", args=[group.side(group.ours).pk, group["Tam"].pk])

    warned = client.post(url, data)
    assert "Bought Sword for 10 credits" in says(warned)
    assert 'name="seen" value="1"' in warned.text
    assert group.conditions("Tam") == ["chest_wound"]

    assert client.post(url, {**data, "seen": 1}).status_code == 302
    assert (group.conditions("Tam"), group["Rats"].credits) == ([], 500)


def test_correcting_the_winner_leaves_those_whom_it_does_not_concern(group):
    group.battle()
    group.finish()
    earned = {name: group[name].experience for name in ("Ash", "Tam", "Vex")}
    buy(actor=group.owner, warband=group.ours, item=Item(0, "Sword", 10), fighter=group["Tam"])
    data = {"winners": group.theirs.key, "reason": "The wrong button"}
    url = reverse("correct_result", args=[group.latest.pk])
    assert client_for(group.organiser).post(url, data).status_code == 302
    assert [group[name].experience - was for name, was in earned.items()] == [-10, 0, 10]
    assert len(group.value("Tam").items) == 2


def test_an_item_can_be_made_to_offset_an_injury_afterwards(group):
    group.battle(Tam={"state": "out"})
    group.roll("Tam", 2, 3, 1)
    url = reverse("edit_item", args=[group["Tam"].items.get().pk])
    data = {"name": "Bionic leg", "cost": 80, "offsets": "leg_wound:left"}
    client_for(group.owner).post(url, data)
    assert (group.stats("Tam")["m"], group.value("Tam").value, group["Rats"].credits) == (
        4,
        130,
        500,
    )


def test_back_after_moving_the_date_offers_no_second_move(pendragon):
    client = client_for(pendragon.organiser)
    url = reverse("move_date", args=[pendragon.campaign_id]) + "?from=0&count=1&unit=91"
    assert "1 Summer 485" in client.get(url).text
    client.post(url, {"to": 91, "foreseen": 0})
    assert client.get(url).url == reverse("calendar", args=[pendragon.campaign_id])
