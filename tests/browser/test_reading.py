"""A newcomer reads what the site is, joins, picks a House and looks up a rule."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.player import Player
from tests.cast import PASSWORD

pytestmark = pytest.mark.browser


def search(page, words):
    page.get_by_role("searchbox").fill(words)


def shown(page):
    return page.locator("#matches").inner_text(), page.locator("#rulebook").inner_text()


def test_a_newcomer_finds_their_way(phone, group):
    dave = Player(page := phone())
    dave.tap("Help", page.locator("main"))
    dave.tap("Player's guide")
    (picture := page.locator(".guide img").first).scroll_into_view_if_needed()
    expect(picture).not_to_have_js_property("naturalWidth", 0)

    page.goto(reverse("join", args=[group.campaign.invitation]))
    dave.type("Your name", "Big  Dave")
    dave.type("Password", PASSWORD)
    dave.tap("Join the campaign")
    page.goto(reverse("new_warband", args=[group.campaign_id]))
    dave.type("Name", "Dust Devils")
    expect(page.get_by_label("Name of the House")).to_be_hidden()
    page.get_by_label("House", exact=True).select_option(label="Another…")
    dave.type("Name of the House", "Nomads")
    dave.tap("Create gang")
    assert (group["Dust Devils"].faction, group["Dust Devils"].owner.name) == ("Nomads", "Big Dave")

    page.goto(rules := reverse("rules", args=[group.campaign_id]))
    assert page.evaluate("document.documentElement.scrollHeight") < 1500
    folded, plain = shown(page), phone(group.owner, rules, java_script_enabled=False)
    page.context.set_offline(True)
    for words in ("WOUND chest", "lasgun", "underdog’s", "120", "zzz"):
        search(page, words)
        search(plain, words)
        with plain.expect_navigation():
            plain.get_by_role("searchbox").press("Enter")
        assert shown(page) == shown(plain) != folded
        dave.settle()
    search(page, "")
    assert shown(page) == folded
    expect(
        phone(group.owner, f"{rules}#on-captives").get_by_text("The Guilders pay")
    ).to_be_visible()
