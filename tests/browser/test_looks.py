"""How pages sit on a phone, with large text, and on a laptop."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from rulesets import RULESETS
from tests.browser.phones import PHONE
from tests.browser.player import Player
from tests.league.club import newcomer
from tests.moves import OUT

LAPTOP = {"width": 1280, "height": 800}
WATCH = """() => {
  window.moments = [];
  const note = ({ animationName, effect }) =>
    animationName && moments.push([animationName, effect.getComputedTiming().endTime]);
  new MutationObserver(() => document.getAnimations().forEach(note))
    .observe(document.body, { childList: true, subtree: true });
}"""


def boxes(page, selector):
    return [element.bounding_box() for element in page.locator(selector).all()]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_roll_has_a_short_moment_on_every_screen_unless_motion_is_reduced(phone, hurt, motion):
    pages = [
        phone(who, path, reduced_motion=motion)
        for who, path in (
            (hurt.owner, hurt.side(hurt.ours).get_absolute_url()),
            (hurt.rival, reverse("table_view", args=[hurt.latest.pk])),
        )
    ]
    for page in pages:
        page.evaluate(WATCH)
    Player(pages[0]).dice(2, 2)
    for page in pages:
        expect(page.locator(".result .roll")).to_contain_text("Chest Wound")
        moments = dict(page.evaluate("moments"))
        assert moments.keys() == (set() if motion == "reduce" else {"land", "light"})
        assert all(length < 500 for length in moments.values())


def test_a_long_multiple_injuries_keeps_the_dice_on_the_screen(phone, hurt):
    player = Player(phone(hurt.owner, hurt.side(hurt.ours).get_absolute_url()))
    for faces in ((2, 1), (6,), (2, 2), (3, 2), (2, 2), (3, 2), (2, 2)):
        player.dice(*faces)
        pad, dock = boxes(player.page, ".pad")[-1], boxes(player.page, ".dock")[-1]
        assert pad["y"] + pad["height"] <= dock["y"]
    player.sees("6 earlier rolls")


def test_at_double_size_tabs_keep_apart_and_names_stay_whole(phone, group):
    newcomer(group, "Brotherhood of Embers")
    page = phone(group.owner, group.campaign.get_absolute_url(), bypass_csp=True)
    page.add_style_tag(content="html { font-size: 200% }")
    Player(page).settle()
    assert page.locator(".tabs a").evaluate_all(
        "all => all.every(a => a.scrollWidth <= a.clientWidth)"
    )
    lines_of_first_word = """link => {
      const word = new Range();
      word.setStart(link.firstChild, 0);
      word.setEnd(link.firstChild, "Brotherhood".length);
      return word.getClientRects().length;
    }"""
    assert page.get_by_role("link", name="Brotherhood of").evaluate(lines_of_first_word) == 1


def test_the_tabs_are_under_the_thumb_and_the_dock_is_clear_of_them(phone, hurt):
    page = phone(hurt.owner, hurt.side(hurt.ours).get_absolute_url())
    (top,), (tabs,), dock = boxes(page, ".top"), boxes(page, ".tabs"), boxes(page, ".dock")[-1]
    assert top["height"] < 50
    assert dock["y"] + dock["height"] <= tabs["y"] == PHONE["height"] - tabs["height"]
    rolls = page.locator(".tabs").get_by_role("link", name="Rolls")
    expect(rolls).to_be_hidden()
    Player(page).tap("My gang")
    expect(page.locator("h1")).to_have_text("Rats")
    page.set_viewport_size(LAPTOP)
    expect(rolls).to_be_in_viewport()
    assert boxes(page, ".top")[0]["height"] < 50


def test_a_laptop_has_things_side_by_side(phone, gangs):
    gangs.battle(Tam=OUT)
    page = phone(gangs.owner, viewport=LAPTOP)
    for row, left, right in (
        (gangs.campaign, ".list:has-text('Rats v Crows')", ".standings"),
        (gangs.ours, ".fighter:has-text('Ash')", ".fighter:has-text('Tam')"),
        (gangs.side(gangs.ours), "[aria-label='The question']", "ol.list"),
    ):
        page.goto(row.get_absolute_url())
        (one,), (other,) = boxes(page, left), boxes(page, right)
        assert one["x"] + one["width"] <= other["x"]


def test_each_game_has_its_own_look(phone, new_group):
    looks = {
        phone(cast.owner, cast.campaign.get_absolute_url()).evaluate(
            "getComputedStyle(document.body).backgroundColor"
        )
        for cast in map(new_group, RULESETS)
    }
    assert len(looks) == len({game.look for game in RULESETS.values()}) > 1
