"""A game on two phones, from "About to play" to the first injury roll."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Line, Roll
from recovery.models import MarkerTap
from recovery.tabletop.rout import roll_rout_test
from tests.browser.player import Player
from tests.dice import fix_dice
from tests.moves import enlist
from tests.recovery.tabletop.play import send

REPORTED = {
    "Ash": {"hits": 3},
    "Tam": {"state": "out", "attacker": "Vex"},
    "Wick": {"state": "out", "hits": 2},
    "Pip": {"state": "down", "attacker": "Rook"},
    "Vex": {"hits": 4},
    "Rook": {"state": "out", "attacker": "Ash", "hits": 1},
    "Moth": {"state": "out", "attacker": "Wick"},
    "Nib": {"state": "down"},
}


class AtTheTable(Player):
    def card(self, name):
        return self.page.locator(".playing", has=self.page.get_by_role("heading", name=name))

    def hit(self, name, times=1):
        for _ in range(times):
            self.touch(self.card(name).locator("[value='hits=+']"))

    def mark(self, name, state, by=None):
        self.tap(state, self.card(name), exact=True)
        if by:
            self.tap(by, self.card(name).get_by_role("group", name="Who did it"), exact=True)

    def has(self, name, *, hits=0, lit=()):
        expect(self.card(name).locator("[value='hits=+'] b")).to_have_text(str(hits))
        expect(self.card(name).locator("[aria-pressed=true]")).to_have_text(list(lit))

    @property
    def rout(self):
        return self.page.locator(".rout:visible")

    def is_saved(self):
        expect(self.page.locator(".unsaved")).to_have_count(0)


def report_of(group):
    names = {group[name].key: name for name in REPORTED}
    return {
        line.fighter.name: {
            field: names[value] if field == "attacker" else value
            for field, value in line.facts.items()
        }
        for line in Line.objects.filter(campaign=group.campaign_id).exclude(facts={})
    }


@pytest.mark.slow
def test_two_phones_play_a_game_and_one_loses_the_wifi(phone, group, monkeypatch):
    for gang, names in ((group.ours, "Bo Cy Di Ed"), (group.theirs, "Fay Gus Hal Ivy")):
        enlist(group, gang, *names.split(), type_="Ganger", experience=21)
    rats = AtTheTable(phone(group.owner, group.campaign.get_absolute_url()))
    rats.tap("New battle")
    rats.tap("About to play")
    crows = AtTheTable(phone(group.rival, rats.page.url))
    tv = Player(phone(group.organiser, f"{rats.page.url}table/"))
    for player in (rats, crows):
        player.tap("Start the game")

    rats.hit("Ash", 2)
    crows.hit("Vex")
    crows.mark("Rook", "Out of action", by="Ash")
    crows.is_saved()
    rats.tap("Crows", rats.page.locator(".crew-tabs:visible"))
    rats.has("Rook", lit=["Out of action", "Ash"])
    rats.tap("Rats", rats.page.locator(".crew-tabs:visible"))
    tv.sees("Out of action, by Ash")

    crows.page.context.set_offline(True)
    crows.hit("Vex", 2)
    crows.mark("Moth", "Out of action", by="Wick")
    crows.mark("Fay", "Out of action", by="Ash")
    crows.mark("Vex", "Pinned")
    expect(crows.rout).to_contain_text("3 of 8 down: Bottle test, Ld 8")
    crows.page.reload()
    crows.has("Vex", hits=3, lit=["Pinned"])
    crows.has("Rook", lit=["Out of action", "Ash"])
    crows.has("Moth", lit=["Out of action", "Wick"])
    crows.mark("Fay", "Out of action")
    expect(crows.rout).to_contain_text("2 of 8 down: Bottle test, Ld 8")
    crows.mark("Nib", "Down")
    crows.hit("Vex", 2)
    crows.tap("Take back: Wounding hit", crows.card("Vex"))
    crows.hit("Rook")

    rats.mark("Tam", "Out of action", by="Vex")
    expect(rats.rout).to_contain_text("1 of 8 down: Bottle test at 2")
    rats.mark("Wick", "Out of action")
    rats.mark("Pip", "Down", by="Rook")
    rats.hit("Ash")
    rats.hit("Wick", 2)
    fix_dice(monkeypatch, "34 56")
    rats.tap("Roll the Bottle test")
    expect(rats.rout).to_contain_text("Passed")
    assert (
        rats.rout.get_by_role("button", name="again").locator("> span").bounding_box()["height"]
        < 30
    )

    crows.tap("Roll the Bottle test")
    crows.page.context.set_offline(False)
    expect(crows.rout).to_contain_text("Failed: Crows bottle out")
    tv.sees("Crows bottle out")
    assert MarkerTap.objects.count() == 1
    crows.tap("End the game", crows.rout)
    expect(crows.page.locator("#who-won")).to_be_in_viewport()
    rats.tap("Rats", rats.page.locator("#result"))
    for player in (rats, crows):
        player.sees("On to the rolls")
        assert player.page.locator("h1").bounding_box()["y"] == pytest.approx(100, abs=50)
    for player, first in ((rats, "Tam"), (crows, "Rook")):
        player.tap("On to the rolls")
        player.sees(first)
        player.dice(2, 2)
        player.sees("Chest Wound")
    assert report_of(group) == REPORTED
    assert Roll.objects.filter(rule="rout").count() == 2
    assert not MarkerTap.objects.exists()


@pytest.mark.slow
def test_a_crew_is_in_view_once_it_is_drawn(phone, group):
    enlist(group, group.ours, "Bo", "Cy", "Di", "Ed", type_="Ganger", experience=21)
    player = Player(page := phone(group.owner, group.battle(briefed=True).get_absolute_url()))
    player.touch(page.get_by_text("Draw the crew at random"))
    player.type("How many to draw from the rest", 2)
    page.get_by_role("button", name="Draw the crew").evaluate("(it) => it.scrollIntoView()")
    player.tap("Draw the crew")
    expect(page.get_by_text("Drawn at random, on the record.")).to_be_in_viewport()


@pytest.mark.slow
@pytest.mark.parametrize("extra", [0, 4, 8, 12])
def test_the_crews_fit_on_a_tv(phone, group, extra):
    names = [f"Ganger {number}" for number in range(extra)]
    if names:
        enlist(group, group.ours, *names, type_="Ganger", experience=21)
    battle = group.battle(briefed=True, Tam={"state": "out"}, Ash={"hits": 2})
    for name in names[: extra // 4]:
        group.mark(name, state="down")
    for marker in ("pinned=+", "flesh_wounds=+"):
        send(group, "Ash", marker=marker)
    roll_rout_test(actor=group.owner, side=group.side(group.ours))
    tv = phone(group.organiser, reverse("table_view", args=[battle.pk]))
    for width, height in ((1280, 720), (1920, 1080)):
        tv.set_viewport_size({"width": width, "height": height})
        assert tv.locator("main").bounding_box()["height"] <= height
