import pytest
from playwright.sync_api import expect

from tests.browser.player import Player


def test_ask_counter_accept_in_at_most_8_touches(phone, group, record_property):
    group.battle(Tam={"state": "out"})
    group.roll("Tam", 6, 1)
    group.finish()
    purses = group["Rats"].credits, group["Crows"].credits
    captor = Player(phone(group.rival, group.latest.get_absolute_url()))
    captor.tap("Tam is held by Crows")
    captor.type("Credits", 90)
    captor.tap("Send the offer")

    owner = Player(phone(group.owner, group.campaign.get_absolute_url()))
    owner.tap("waiting")
    expect(owner.page.get_by_label("Credits")).to_be_focused()
    owner.type("Credits", 60)
    owner.tap("Send the offer")
    captor.sees(f"Afterwards Rats has {purses[0] - 60}, and Crows {purses[1] + 60}")
    captor.tap("Accept 60")

    owner.sees("Accepted")
    record_property("touches", captor.touches + owner.touches)
    assert captor.touches + owner.touches <= 8
    assert group["Tam"].status == "active"
    assert [item.name for item in group.value("Tam").items] == ["Tam's gun"]
    assert (group["Rats"].credits, group["Crows"].credits) == (purses[0] - 60, purses[1] + 60)


@pytest.mark.slow
def test_a_ransom_mission_is_played_through(phone, grimdark):
    grimdark.battle(Tam={"dragged_off": True})
    grimdark.finish()
    captor = Player(phone(grimdark.rival, grimdark.theirs.get_absolute_url()))
    captor.tap("Captives")
    captor.tap("Ransom talks", exact=True)
    captor.type("Credits", 70)
    captor.page.get_by_label("With their equipment").uncheck()
    captor.tap("Send the offer")
    owner = Player(phone(grimdark.owner, "/waiting/"))
    owner.tap("Accept 70")
    captor.sees("protected until “Ransom!” is played")
    expect(captor.page.get_by_role("link", name="Kill")).to_have_count(0)
    assert (grimdark["Rats"].credits, grimdark["Crows"].credits) == (430, 500)

    owner.tap("Missions")
    owner.tap("New mission")
    owner.type("Scenario", "Raid")
    owner.tap("We have played")
    owner.sees("their next mission is “Ransom!”")
    owner.type("Scenario", "")
    owner.tap("We have played")
    owner.tap("A draw")
    owner.tap("It went as agreed")
    captor.tap("Confirm that")

    assert grimdark["Tam"].status == "active"
    assert (grimdark["Rats"].credits, grimdark["Crows"].credits) == (430, 570)
    assert [item.name for item in grimdark.value("Crows").stash] == ["Tam's gun"]
