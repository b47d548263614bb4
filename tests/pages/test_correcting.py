from django.urls import reverse

from campaign.equipment import buy
from rulesets.fighters import Item
from tests.cast import client_for
from tests.pages.forms import says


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
