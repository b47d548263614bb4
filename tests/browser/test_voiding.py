import pytest
from playwright.sync_api import expect

from tests.browser.player import Player
from tests.cast import INJURIES_ONLY
from tests.moves import DEAD, OUT


@pytest.mark.slow
def test_an_organiser_finds_and_voids_a_roll_and_the_player_is_asked_again(new_group, phone):
    group = new_group("necromunda", INJURIES_ONLY)
    group.battle(Tam={"state": "out"}, Rook={"state": "out"})
    group.roll("Tam", 1, 1)
    group.roll("Rook", 4, 4)
    organiser = phone(group.organiser, group.campaign.get_absolute_url())

    organiser.get_by_role("link", name="Rolls", exact=True).click()
    expect(organiser.locator("a.roll")).to_have_count(2)
    organiser.get_by_text("Filter", exact=True).click()
    organiser.get_by_label("Fighter").select_option(label="Tam (Rats)")
    organiser.get_by_role("button", name="Show rolls").click()
    expect(organiser.locator("a.roll")).to_have_count(1)
    organiser.locator("a.roll").click()
    organiser.get_by_role("link", name="Void this roll").click()
    organiser.get_by_label("Reason").fill("The die was cocked")
    organiser.get_by_role("button", name="Void").click()
    expect(organiser.get_by_role("heading", name="What it voided")).to_be_visible()

    player = phone(group.owner, group.latest.get_absolute_url())
    player.get_by_role("link", name="Carry on rolling").click()
    player.get_by_role("radio", name="First die 6").check()
    player.get_by_role("button", name="Second die 6").click()
    expect(player.locator("a.roll")).to_contain_text("Survives")
    assert group["Tam"].status == "active"


@pytest.mark.slow
def test_an_organiser_deletes_a_battle_that_never_happened(gangs, phone):
    battle = gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    gangs.finish()
    organiser = Player(phone(gangs.organiser, battle.get_absolute_url()))

    organiser.tap("Delete this battle")
    expect(organiser.page.get_by_label("What changes")).to_contain_text("Tam is back.")
    organiser.type("Reason", "We never played it")
    organiser.tap("Delete this battle")

    organiser.sees("Deleted Rats v Crows")
    assert gangs["Tam"].status == "active"
