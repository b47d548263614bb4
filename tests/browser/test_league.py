"""Three rounds for five gangs, by tapping, against a table that was worked out by hand."""

import pytest
from playwright.sync_api import expect

from campaign.models import Campaign
from tests.browser.player import Player
from tests.league.club import claim, newcomer


def standings(player, group):
    """Name, played, won, drawn, lost and points."""
    player.page.goto(group.campaign.get_absolute_url())
    rows = player.page.locator(".standings tr:has(th[scope=row])").all()
    return [
        (row.get_by_role("link").inner_text(), *map(int, row.locator("td").all_inner_texts()[:5]))
        for row in rows
    ]


@pytest.mark.slow
def test_three_rounds_for_five_gangs(phone, gangs):
    for name in ("Eels", "Owls"):
        newcomer(gangs, name)
    organiser = Player(phone(gangs.organiser, gangs.campaign.get_absolute_url()))
    phones = {}

    def player_of(name):
        if name not in phones:
            phones[name] = Player(phone(gangs.player_of(gangs[name])))
        phones[name].page.goto("/")
        return phones[name]

    def draw_up(number, *pairs):
        organiser.page.goto(gangs.campaign.get_absolute_url())
        organiser.tap("Organiser’s desk")
        organiser.tap("Start a round" if number == 1 else f"Start round {number}")
        for pair in pairs:
            for name in pair.split():
                organiser.page.get_by_role("checkbox", name=name).check()
            organiser.tap("Pair these two")
        organiser.tap("Start the round")
        return organiser.page.locator("main .list").first.locator("b").all_inner_texts()

    def roll(player):
        player.tap("On to the rolls")
        player.tap("Finish")

    def play(opener, opponent, result, *, both_roll=True):
        player = player_of(opener)
        player.tap("We have played")
        player.tap(result, player.page.locator("#who-won"))
        roll(player)
        if both_roll:
            player = player_of(opponent)
            player.tap(f"Join {opener} v {opponent}")
            roll(player)

    assert draw_up(1) == ["Rats v Crows", "Eels v Owls"]
    play("Rats", "Crows", "Rats")
    play("Owls", "Eels", "Draw")

    newcomer(gangs, "Bats")
    assert draw_up(2) == ["Rats v Eels", "Owls v Bats", "Crows"]
    player_of("Crows").sees("Crows has the bye in round 2")
    play("Eels", "Rats", "Eels")
    play("Bats", "Owls", "Bats")

    assert draw_up(3, "Eels Crows", "Rats Bats") == ["Eels v Crows", "Rats v Bats", "Owls"]
    play("Crows", "Eels", "Crows")
    play("Rats", "Bats", "Rats", both_roll=False)

    assert standings(organiser, gangs) == [
        ("Rats", 3, 2, 0, 1, 6),
        ("Eels", 3, 1, 1, 1, 4),
        ("Crows", 2, 1, 0, 1, 3),
        ("Bats", 2, 1, 0, 1, 3),
        ("Owls", 2, 0, 1, 1, 1),
    ]
    organiser.tap("Organiser’s desk")
    late = gangs["Bats"].owner.name
    expect(organiser.page.locator("#owed")).to_contain_text(f"{late} Join Rats v Bats")
    organiser.page.context.grant_permissions(["clipboard-read"])
    organiser.tap("Copy a reminder")
    assert f"- {late}: Join Rats v Bats" in organiser.page.evaluate(
        "navigator.clipboard.readText()"
    )

    # The first round's game was really a draw.
    organiser.tap("Battles")
    organiser.tap("Rats v Crows")
    organiser.tap("Correct the result")
    organiser.page.get_by_role("checkbox", name="Rats").uncheck()
    organiser.type("Reason", "They both bottled out")
    organiser.tap("See what changes")
    organiser.tap("Confirm")
    assert standings(player_of("Owls"), gangs) == [
        ("Rats", 3, 1, 1, 1, 4),
        ("Crows", 2, 1, 1, 0, 4),
        ("Eels", 3, 1, 1, 1, 4),
        ("Bats", 2, 1, 0, 1, 3),
        ("Owls", 2, 0, 1, 1, 1),
    ]


def test_a_new_campaign_takes_the_browsers_time_zone(phone, stranger):
    player = Player(phone(stranger, "/campaigns/new/", timezone_id="America/Los_Angeles"))
    player.type("Name of the campaign", "West")
    player.tap("Create campaign")
    assert Campaign.objects.get().time_zone == "America/Los_Angeles"


def test_the_organiser_settles_a_dispute_from_the_desk(phone, gangs):
    claim(gangs)
    loser = Player(phone(gangs.rival, gangs.campaign.get_absolute_url()))
    loser.sees("1 result and 3 points provisional")
    loser.tap("Rats v Crows")
    loser.tap("We did not play")
    loser.sees("marked as disputed")
    loser.tap("Crows did not play")
    organiser = Player(phone(gangs.organiser, "/"))
    organiser.tap("Crows says that it did not play")
    organiser.tap("Crows played")
    organiser.tap("Crows played")
    organiser.sees("Organiser’s desk")
    organiser.misses("Results to settle")
    assert standings(loser, gangs) == [("Rats", 1, 1, 0, 0, 3), ("Crows", 1, 0, 0, 1, 0)]
    loser.misses("provisional")
