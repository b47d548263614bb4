"""No tap is lost: with 700 ms of latency, offline, and with the other player acting meanwhile."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Line
from campaign.services.campaigns import change_settings
from campaign.services.rolls import free_roll
from recovery.models import Offer
from tests.browser.player import Player, on_bad_wifi
from tests.moves import OUT, capture, offer

pytestmark = pytest.mark.slow
UNSAVED = re.compile("unsaved")


def button(player, name, label):
    return player.line(name).get_by_role("button", name=label, exact=True)


def all_saved(player):
    expect(player.page.locator(".unsaved")).to_have_count(0)


def facts():
    return {line.fighter.name: line.facts for line in Line.objects.all() if line.facts}


def test_quick_taps_show_at_once_and_all_count_and_a_lit_one_undoes(grimdark, phone):
    player = on_bad_wifi(phone(grimdark.owner, grimdark.battle().get_absolute_url()))
    player.unfold("Tam")
    for label in ("Head", "Lung", "Gut", "Groin", "Groin", "+", "+"):
        button(player, "Tam", label).click()
        grimdark.mark("Rook", damage=len(label) % 3)
    lung = button(player, "Tam", "Lung")
    assert lung.get_attribute("aria-pressed") == "true"
    expect(button(player, "Tam", "+")).to_have_class(UNSAVED)
    all_saved(player)
    assert facts()["Tam"] == {"damage": 2, "injuries": ["head", "lung", "gut"]}

    button(player, "Tam", "Another: gut").click()
    lung.click()
    all_saved(player)
    assert facts()["Tam"]["injuries"] == ["head", "gut", "gut"]


def test_taps_made_offline_are_all_saved_once_the_link_is_back(group, phone):
    player = Player(phone(group.owner, group.battle().get_absolute_url()))
    player.page.context.set_offline(True)
    for name in ("Tam", "Wick"):
        button(player, name, "Out of action").click()
    warning = player.page.get_by_text("2 taps are waiting. They will be sent when you reconnect.")
    expect(warning).to_be_visible()
    expect(player.page.locator(".unsaved")).to_have_count(2)

    player.page.context.set_offline(False)
    all_saved(player)
    expect(player.page.locator("#waiting-taps")).to_be_hidden()
    assert facts() == {"Tam": OUT, "Wick": OUT}


def test_what_is_typed_is_saved_through_an_update_and_before_leaving(group, phone):
    player = on_bad_wifi(phone(group.owner, group.battle().get_absolute_url()))
    for name in ("Tam", "Wick"):
        player.unfold(name)
    player.line("Tam").get_by_label("Other experience").press_sequentially("1")
    group.roll("Rook", 3)
    player.sees("Experience: Rook +3")
    player.page.keyboard.type("2")
    player.line("Wick").get_by_label("Other experience").press_sequentially("7")
    player.page.get_by_role("link", name="On to the rolls").dispatch_event("click")
    player.page.wait_for_url("**/sides/**")
    assert facts() == {"Tam": {"bonus": 12}, "Wick": {"bonus": 7}}


@pytest.mark.parametrize("scrolled", [0, 150])
def test_the_opponents_first_roll_moves_no_row(group, phone, scrolled):
    player = on_bad_wifi(phone(group.owner, group.battle().get_absolute_url()))
    player.page.evaluate(f"scrollTo(0, {scrolled})")
    rows = [button(player, name, "Down") for name in ("Ash", "Tam", "Wick")]
    before = [row.bounding_box()["y"] for row in rows]
    group.roll("Rook", 3)
    player.misses("Who won?")
    assert [row.bounding_box()["y"] for row in rows] == pytest.approx(before, abs=1)


def test_a_players_own_tap_moves_none_of_that_fighters_buttons(grimdark, phone):
    player = on_bad_wifi(phone(grimdark.owner, grimdark.battle().get_absolute_url()))
    player.unfold("Tam")
    below = button(player, "Tam", "Dragged off")
    below.scroll_into_view_if_needed()
    place = below.bounding_box()
    for label in ("Head", "Knocked unconscious"):
        button(player, "Tam", label).click()
    player.sees("By whose attack")
    assert below.bounding_box() == pytest.approx(place, abs=1)


def test_a_price_that_has_only_just_arrived_is_not_accepted_by_a_tap_meant_for_the_last(
    group, phone
):
    capture(group, "Tam")
    offer(group, group.theirs, 50)
    page = phone(group.owner, reverse("talks", args=[group.theirs.pk, group.ours.pk]))
    page.evaluate("""() => void (window.underTheFinger = new Promise((resolve) =>
        document.addEventListener("htmx:afterSettle", () => {
            const accept = document.querySelector("[value=accept]");
            if (!accept?.textContent.includes("400")) return;
            const { x, y, width, height } = accept.getBoundingClientRect();
            resolve(document.elementFromPoint(x + width / 2, y + height / 2).tagName);
        })))""")
    offer(group, group.theirs, 400)
    assert page.evaluate("underTheFinger") == "DIV"
    Player(page).tap("Accept 400")
    Player(page).sees("Accepted")


def test_an_update_leaves_a_half_written_or_refused_offer_as_it_is(group, phone):
    capture(group, "Tam", "Wick")
    player = on_bad_wifi(
        phone(group.owner, reverse("talks", args=[group.theirs.pk, group.ours.pk]))
    )
    player.type("Credits", 900)
    player.type("Message", "For both")
    offer(group, group.theirs, 50, "Tam")
    player.sees("asks 50 credits")
    player.tap("Send the offer")
    player.sees("Rats has only 500")
    offer(group, group.theirs, 40, "Tam")
    player.sees("asks 40 credits")
    player.sees("Rats has only 500")

    player.type("Credits", 90)
    player.tap("Send the offer")
    player.sees("offers 90 credits for Tam, Wick")
    assert Offer.objects.latest("pk").message == "For both"


def test_an_amount_that_is_corrected_while_the_first_is_on_its_way_is_sent_too(group, phone):
    capture(group, "Tam")
    talks = reverse("talks", args=[group.theirs.pk, group.ours.pk])
    player = on_bad_wifi(phone(group.owner, talks))
    credits, send = player.page.get_by_label("Credits"), player.page.get_by_text("Send the offer")
    for amount in ("400", "40"):
        credits.fill(amount)
        send.click()
        send.click()
    credits.fill("4")
    player.sees("offers 40 credits")
    all_saved(player)
    assert [offer.credits for offer in Offer.objects.order_by("pk")] == [400, 40]
    expect(credits).to_have_value("4")


def test_a_page_that_is_signed_out_says_so_and_stops_asking(site, group, phone):
    page = phone(group.owner, group.battle().get_absolute_url())
    Session.objects.all().delete()
    site.stop()
    site.start()
    expect(page.get_by_role("alert")).to_contain_text("You have been signed out.")
    expect(page.get_by_text("will catch up")).to_be_hidden()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    free_roll(actor=group.rival, label="Loot", dice="D6")
    page.wait_for_timeout(2500)
    assert asked == []


def test_a_folded_field_that_is_wrong_is_shown(group, phone):
    fold, field, send = "What it does", "WS", "Buy it"
    page = phone(group.owner, reverse("buy_other", args=[group.ours.pk]))
    page.get_by_label(re.compile("^(Name|Item)$")).first.fill("Odo")
    page.get_by_text(fold).first.click()
    (wrong := page.get_by_label(field, exact=True).first).fill("5000")
    page.get_by_text(fold).first.click()
    page.get_by_role("button", name=send, exact=True).click()
    expect(wrong).to_be_focused()


def test_an_old_settings_page_changes_only_what_was_changed_on_it(group, phone):
    page = phone(group.organiser, reverse("settings", args=[group.campaign_id]))
    change_settings(actor=group.organiser, name="New", table_dice=False, settings={"income": False})
    page.get_by_label("Roll advances").uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("New")
    campaign = group.campaign
    assert [campaign.table_dice, campaign.rules["income"], campaign.rules["advances"]] == [
        False
    ] * 3


def test_the_table_editor_asks_before_edits_are_dropped(group, phone):
    page = phone(
        group.organiser, reverse("edit_table", args=[group.campaign_id, "serious_injuries"])
    )
    page.get_by_role("button", name="Add a row").click()
    expect(page.locator("#open-head")).to_be_visible()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    expect(page.locator("#open-head")).to_be_visible()
