"""The Wi-Fi can be gone all game: taps, drafts and copies of pages outlive the page."""

import re
import socket
from threading import Event

import pytest
from django.contrib.sessions.models import Session
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpResponse
from django.urls import reverse
from playwright.sync_api import expect

from aftermath.live.middleware import OpenPageMiddleware
from campaign.models import Entry, Item
from tests.browser.player import Player
from tests.browser.test_playing import AtTheTable
from tests.browser.test_taps import UNSAVED, all_saved, button, facts
from tests.moves import OUT

pytestmark = pytest.mark.slow
PASSWORD = "a long password"


@pytest.fixture
def blocked(monkeypatch):
    """While this is set, pages load but no tap gets through. A route leaks as its page closes."""
    blocked, answer = Event(), OpenPageMiddleware.__call__

    def unless_blocked(middleware, request):
        is_lost = blocked.is_set() and request.method == "POST" and "X-Account" in request.headers
        return HttpResponse(status=502) if is_lost else answer(middleware, request)

    monkeypatch.setattr(OpenPageMiddleware, "__call__", unless_blocked)
    return blocked


def top_of(page):
    return page.locator("#waiting-taps")


def sign_in(page, actor):
    user = actor.member.account
    user.set_password(PASSWORD)
    user.save()
    page.goto(reverse("login"))
    page.locator("[name=username]").fill(user.username)
    page.locator("[name=password]").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")


def stored(page):
    return page.evaluate("Object.keys(localStorage).filter((key) => / (tap|draft) /.test(key))")


def test_taps_outlive_a_reload_and_a_closed_tab_and_two_tabs_send_them_once(
    grimdark, phone, blocked
):
    path = grimdark.battle().get_absolute_url()
    player = Player(page := phone(grimdark.owner, path))
    blocked.set()
    player.unfold("Tam")
    for label in ("Head", "Lung", "Lung", "+", "+"):
        button(player, "Tam", label).click()
    page.reload()
    player.unfold("Tam")
    expect(top_of(page)).to_contain_text("5 taps are waiting")
    expect(button(player, "Tam", "Head")).to_have_class(UNSAVED)
    expect(player.line("Tam").locator(".unsaved[aria-pressed=true]")).to_have_text(["Head"])
    queue = page.evaluate("import('/static/taps.js').then(({ queue }) => queue)")
    assert [tap["value"] for tap in queue[:3]] == [
        f"injuries={change}" for change in ("+head", "+lung", "-lung")
    ]
    page.close()

    entries, tabs = Entry.objects.count(), [page.context.new_page() for _ in range(2)]
    for tab in tabs:
        tab.goto("/")
        expect(top_of(tab)).to_contain_text("5 taps are waiting")
    blocked.clear()
    for tab in tabs:
        tab.evaluate("dispatchEvent(new Event('online'))")
    for tab in tabs:
        expect(top_of(tab)).to_be_hidden()
    assert facts() == {"Tam": {"damage": 2, "injuries": ["head"]}}
    assert Entry.objects.count() == entries + 5


def test_taps_outlive_an_upgrade(group, phone, blocked, monkeypatch):
    player = Player(page := phone(group.owner, group.battle().get_absolute_url()))
    blocked.set()
    for name in ("Tam", "Wick"):
        button(player, name, "Out of action").click()
    monkeypatch.setattr(StaticFilesStorage, "url", lambda _, name: f"/static/{name}?new")
    blocked.clear()
    expect(page.locator("script[src$='live.js?new']")).to_have_count(1)
    page.wait_for_load_state()
    all_saved(player)
    assert facts() == {"Tam": OUT, "Wick": OUT}


def test_a_refused_tap_is_named_until_seen_and_holds_up_no_other(group, phone, blocked):
    player = Player(page := phone(group.owner, group.battle(Tam=OUT).get_absolute_url()))
    blocked.set()
    button(player, "Tam", "Down").click()
    button(player, "Wick", "Out of action").click()
    player.unfold("Ash")
    player.line("Ash").get_by_label("Other experience").fill("7")
    page.reload()
    expect(player.line("Ash").get_by_label("Other experience")).to_have_value("7")
    group.roll("Tam", 4, 1)
    blocked.clear()

    expect(top_of(page)).to_contain_text("Other experience 7")
    page.goto("/")
    refused = page.get_by_role("alert").get_by_role("listitem").first
    expect(refused).to_contain_text(re.compile("Refused: .*Tam · Down"))
    expect(refused).to_contain_text("rolled")
    assert facts() == {"Tam": OUT, "Wick": OUT}
    player.tap("OK", exact=True)
    page.reload()
    expect(top_of(page)).to_be_hidden()


def test_days_later_a_mark_is_sent_but_a_roll_and_a_purchase_ask_first(group, phone, blocked):
    path = group.battle(Tam=OUT).get_absolute_url()
    player = Player(page := phone(group.owner, path))
    items = Item.objects.count()
    blocked.set()
    button(player, "Wick", "Out of action").click()
    player.tap("On to the rolls")
    player.dice(4, 1)
    page.goto(reverse("buy", args=[group.ours.pk]))
    page.locator("button[name=buy]").first.click()
    page.goto("about:blank")
    page.clock.install(time=page.evaluate("Date.now()") / 1000 + 3 * 24 * 60 * 60)
    blocked.clear()

    page.goto("/")
    roll, purchase = (top_of(page).get_by_role("listitem").nth(index) for index in (0, 1))
    expect(purchase).to_contain_text("Do you still want it?")
    while stored(page):
        page.wait_for_timeout(50)
    assert (facts()["Wick"], group.rolls()) == (OUT, [])
    player.tap("Discard", purchase)
    with page.expect_response("**/sides/**"):
        player.tap("Send it", roll)
    assert ([roll.value for roll in group.rolls()], Item.objects.count()) == ([41], items)


@pytest.mark.parametrize("status", [200, 500], ids=["a Wi-Fi's own page", "a fault"])
def test_a_wrong_answer_neither_loses_a_tap_nor_stops_the_queue_for_ever(group, phone, status):
    player = Player(page := phone(group.owner, group.battle().get_absolute_url()))
    headers = {"X-Account": "1"} if status == 500 else {}
    tam = f"**{reverse('mark', args=[group.side(group.ours).pk, group['Tam'].pk])}"
    page.route(tam, lambda route: route.fulfill(status=status, headers=headers, body="Welcome"))
    for name in ("Tam", "Wick"):
        button(player, name, "Out of action").click()
    expect(top_of(page)).to_contain_text("Send it" if status == 500 else "2 taps are waiting")
    page.unroute(tam)
    if status == 500:
        player.tap("Send it")
    expect(top_of(page)).to_be_hidden()
    all_saved(player)
    assert facts() == {"Tam": OUT, "Wick": OUT}


def test_taps_wait_for_their_own_account_and_signing_out_asks_first(group, phone, blocked):
    path = group.battle().get_absolute_url()
    player = Player(page := phone(group.owner, path))

    def tap_when_expired(name):
        page.goto(path)
        Session.objects.all().delete()
        button(player, name, "Out of action").dispatch_event("click")
        player.tap("Sign in")
        expect(top_of(page)).to_contain_text("1 tap is waiting")

    tap_when_expired("Tam")
    sign_in(page, group.owner)
    page.goto(path)
    all_saved(player)
    assert facts() == {"Tam": OUT}

    tap_when_expired("Wick")
    sign_in(page, group.organiser)  # An organiser would be allowed to send it.
    assert (stored(page), facts()) == ([], {"Tam": OUT})

    page.goto(f"{path}?report={group.side(group.ours).pk}")
    blocked.set()
    button(player, "Ash", "Down").click()
    page.goto(reverse("account"))
    page.once("dialog", lambda question: question.dismiss())
    player.tap("Sign out")
    assert len(stored(page)) == 1
    page.once("dialog", lambda question: question.accept())
    player.tap("Sign out")
    page.wait_for_url("**/login/")
    assert (stored(page), facts()) == ([], {"Tam": OUT})


def test_the_table_editors_draft_comes_back_and_replaces_no_newer_table_unasked(group, phone):
    path = reverse("edit_table", args=[group.campaign_id, "serious_injuries"])

    def rename_first_row(name):
        player = Player(phone(group.organiser, path))
        player.touch(player.page.locator("button.head").first)
        player.page.get_by_label("Result", exact=True).select_option("")
        player.type("Name", name)
        player.type("Text", "Never seen again")
        return player

    def reopen(page):
        again = page.context.new_page()
        page.close()
        again.goto(path)
        return Player(again)

    player = reopen(rename_first_row("Gone for good").page)
    player.sees("are back.")
    expect(player.page.get_by_label("Name", exact=True)).to_have_value("Gone for good")

    other = rename_first_row("Lost")
    other.tap("Save", exact=True)
    other.sees("Saved.")
    assert stored(other.page) == []

    player = reopen(player.page)
    player.sees("has been changed since")
    player.tap("Save", exact=True)
    player.sees("Nothing was saved")
    player.tap("Discard them")
    player.sees("Lost")
    assert stored(player.page) == []


def wait_until_kept(page, count):
    script = """async () => {
        await navigator.serviceWorker.ready;
        const kept = await Promise.all((await caches.keys()).map(async (name) => {
            const files = (await (await caches.open(name)).keys()).map(({ url }) => url);
            return files.some((url) => url.endsWith("/waiting.js"));
        }));
        return kept.filter(Boolean).length;
    }"""
    for _ in range(100):
        if page.evaluate(script) == count:
            return page.wait_for_timeout(500)
        page.wait_for_timeout(100)
    pytest.fail("The pages were not kept")


def test_kept_pages_open_as_last_drawn_until_signing_out(site, group, phone):
    play_screen = reverse("play", args=[group.battle(briefed=True).pk])
    player = AtTheTable(page := phone(group.owner, play_screen))
    lit = page.locator(".playing [aria-pressed=true]")
    wait_until_kept(page, 3)
    player.mark("Tam", "Out of action")
    player.is_saved()
    group.mark("Ash", state="down")
    expect(lit).to_have_text(["Down", "Out of action"])
    site.stop()
    player.card("Wick").get_by_role("button", name="Down").click()

    page.reload()
    expect(top_of(page)).to_contain_text("A copy from")
    expect(lit).to_have_text(["Down", "Out of action", "Down"])
    expect(page.locator(".unsaved")).to_have_count(1)
    page.get_by_role("link", name="My gang").click()
    expect(page.locator(".nameplate h1")).to_have_text("Rats")
    expect(top_of(page)).to_contain_text(re.compile("A copy from .* 1 tap is waiting"))
    player.tap("Battles", exact=True)
    player.sees("No connection")
    expect(page.locator("#copies a")).to_have_count(2)
    player.touch(page.locator(f"#copies a[href='{group.ours.get_absolute_url()}']"))
    player.sees("Wick")
    expect(top_of(page)).to_contain_text("1 tap is waiting")

    site.start()  # The tap goes from the gang's page, and must still reach the play screen's copy.
    expect(top_of(page)).to_contain_text("This is a copy")
    site.stop()
    with socket.create_server(("127.0.0.1", site.port)):  # A link that hangs.
        page.goto(play_screen)
        expect(lit).to_have_text(["Down", "Out of action", "Down"])
        player.is_saved()
    site.start()
    expect(top_of(page)).to_be_hidden()

    page.goto(reverse("account"))
    player.tap("Sign out")
    page.wait_for_url("**/login/")
    wait_until_kept(page, 0)
    assert page.evaluate("caches.keys()") == []
