"""The main pages of the demo pass axe-core, in light and dark, and fit a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from accounts.models import User
from aftermath import demo
from campaign.journal import Actor
from campaign.models import Battle, Campaign, Fighter, Member, Roll, Side, Warband
from campaign.services.members import join
from recovery.models import Offer
from tests.browser.player import Player
from tests.cast import Group

PLAYED = {"necromunda": {"state": "out", "hits": 1}, "grimdark": {"damage": 5}}


def pages_of_a_game():
    for ruleset, facts in PLAYED.items():
        group = Group(ruleset)
        join(user=User.objects.get(username="organiser"), invitation=group.campaign.invitation)
        warband = group.warband(Actor(Member.objects.latest("pk")), "Eels", ["Fin", "Gill"])
        battle = group.battle(warband, group.theirs, briefed=True)
        yield battle.get_absolute_url()
        group.mark("Gill", **facts)
        yield from (reverse(name, args=[battle.pk]) for name in ("play", "table_view"))


def main_pages():
    yield from (
        "/",
        reverse("new_campaign"),
        reverse("account"),
        reverse("help"),
        reverse("guide", args=["organisers"]),
        Offer.objects.last().get_absolute_url(),
    )
    campaign, warband = (
        Campaign.objects.get(ruleset="necromunda"),
        Warband.objects.get(name="Sump Rats"),
    )
    for name in (
        "campaign",
        "rolls",
        "journal",
        "fairness",
        "rules",
        "members",
        "more",
        "battles",
        "settings",
        "new_battle",
        *("desk", "digest", "new_round", "scoring", "discord", "end_season"),
    ):
        yield reverse(name, args=[campaign.pk])
    yield reverse("colours", args=[warband.pk])
    for other in Campaign.objects.exclude(pk=campaign.pk):
        first = Battle.objects.filter(campaign=other).earliest("pk")
        yield from (other.get_absolute_url(), first.get_absolute_url())
    yield campaign.round.get_absolute_url()
    for name in ("warband", "hire", "hire_typed", "buy", "buy_other", "captives", "import_roster"):
        yield reverse(name, args=[warband.pk])
    yield reverse("edit_table", args=[campaign.pk, "serious_injuries"])
    yield reverse("calendar", args=[Campaign.objects.get(ruleset="pendragon").pk])
    yield Roll.objects.filter(table="serious_injuries").first().get_absolute_url()
    finished = Battle.objects.get(scenario="Ambush")
    yield from (finished.get_absolute_url(), reverse("table_view", args=[finished.pk]))
    for side in Side.objects.filter(report_confirmed=False, warband__owner__name="player1"):
        yield from (side.battle.get_absolute_url(), side.get_absolute_url())
    yield from pages_of_a_game()
    for fighter in Fighter.objects.filter(name__in=["Anvil", "Ninefinger", "Sir Elidyr"]):
        yield fighter.get_absolute_url()


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_main_pages(phone, scheme):
    demo.fill("a password")
    player = Player(
        phone(User.objects.get(username="organiser"), color_scheme=scheme, bypass_csp=True)
    )
    # Only colour differs in the dark.
    options = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
    faults = []
    for path in main_pages():
        assert player.page.goto(path).ok
        player.settle()
        found = Axe().run(player.page, options={"resultTypes": ["violations"], **options})
        faults += [
            f"{path}: {violation['id']}: {violation['nodes'][0]['html'][:150]}"
            for violation in found.response["violations"]
        ]
        player.page.add_style_tag(content="html { font-size: 200% }")
        if player.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"{path} scrolls sideways with text at 200%")
    assert not faults, "\n".join(faults)
