"""Two players, from invitation to summary, with three casualties a side."""

import pytest
from playwright.sync_api import expect

from campaign.models import Fighter, Roll
from tests.browser.player import Player, seed_dice
from tests.cast import PASSWORD, UserFactory

GANGS = {
    "Rats": ("Ash", "Tam", "Wick", "Hob", "Marl", "Pip"),
    "Crows": ("Vex", "Rook", "Moth", "Nib", "Jinx", "Kit"),
}


def found(player, gang):
    player.tap("Found your gang")
    player.type("Name", gang)
    player.tap("Found it")
    for number, name in enumerate(GANGS[gang]):
        player.add("Ganger" if number else "Leader", name)
    player.tap("Finish the gang")
    player.type("Reason for going past a limit", "We pick our territories")
    player.tap("Finish", exact=True)
    player.tap("Roll the rest")
    player.tap(f"Back to {gang}")
    player.tap("Add a territory")
    player.type("Territory", "Water Still")
    player.tap("Add it")
    player.tap("Campaign", exact=True)


@pytest.fixture
def players(phone, new_group, monkeypatch):
    seed_dice(monkeypatch, 1)
    host = Player(phone(UserFactory()))
    host.tap("New campaign")
    host.type("Name of the campaign", "Dust Falls")
    host.tap("Start it")
    host.tap("Players")
    guest = Player(phone(path=host.page.get_by_label("Anyone with this link").input_value()))
    guest.page.locator("[name=username]").fill("guest")
    guest.page.locator("[name=password]").fill(PASSWORD)
    guest.tap("Join the campaign")
    host.tap("Campaign", exact=True)
    found(host, "Rats")
    found(guest, "Crows")
    host.touches = guest.touches = 0
    return host, guest


def report(host, guest):
    host.tap("New battle")
    host.tap("We have played")
    host.tap("Rats", host.page.locator("#result"))
    guest.page.reload()
    guest.tap("1 waiting")
    for player, gang in ((host, "Rats"), (guest, "Crows")):
        for name in GANGS[gang][1:4]:
            player.tap("Out of action", player.line(name))
        player.tap("On to the rolls")


def wrap_up(host, guest, record_property):
    for player in (host, guest):
        player.tap("Roll the rest")
        # The dice can call for a choice, such as who is to blame for a Bitter Enmity.
        while player.page.locator("#question").count():
            options = player.page.locator("button.option")
            player.touch(options.or_(player.page.locator("button[value=rest]")).first)
        player.tap("See the summary")
    for player in (host, guest):
        player.sees("Everyone has finished. Rats won.")
    record_property("touches", host.touches + guest.touches)
    return host.touches + guest.touches


def test_an_evening_with_app_dice_takes_at_most_20_touches(players, record_property):
    report(*players)
    assert wrap_up(*players, record_property) <= 20
    injuries = Roll.objects.filter(rule="injury", by_app=True)
    assert len({roll.fighter_id for roll in injuries}) == 6
    assert Roll.objects.filter(rule="income").count() == 2


@pytest.mark.slow
def test_an_evening_with_table_dice_takes_at_most_35_touches(players, record_property):
    host, guest = players
    report(host, guest)
    host.sees("11/36")
    for faces in ((2, 2), (4, 1), (2, 3), (5,)):
        host.dice(*faces)
    host.sees("M 4 to 3")
    expect(host.page.locator("#announce")).to_contain_text("Leg Wound (right)")
    for faces in ((1, 3), (6, 2), (3, 5)):
        guest.dice(*faces)
    assert wrap_up(host, guest, record_property) <= 35

    summary = host.page.get_by_label("The summary as text").input_value()
    assert "- Tam: Chest Wound; T 3 to 2" in summary
    assert "- Moth: Captured by Rats" in summary
    host.tap("Copy the summary")
    host.sees("Copied")
    assert Fighter.objects.get(name="Rook").status == "dead"
