"""Pages keep up with the table, and say so when they cannot."""

import pytest
from django.contrib.sessions.models import Session
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.urls import reverse
from playwright.sync_api import expect

from campaign.services.leaving import remove_member
from recovery.captives.offers import make_offer
from tests.browser.player import Player
from tests.moves import lands, waiting

OUT = {"state": "out"}


@pytest.fixture
def roller(phone, group):
    group.battle(Tam=OUT, Wick=OUT)
    return Player(phone(group.owner, group.side(group.ours).get_absolute_url()))


@pytest.fixture
def watcher(phone, group, roller):
    return Player(phone(group.rival, reverse("table_view", args=[group.latest.pk])))


@pytest.mark.smoke
def test_a_roll_on_one_phone_shows_on_the_other_also_after_a_restart(site, roller, watcher):
    roller.dice(2, 2)
    watcher.sees("Loses 1 Toughness (now 2)")
    site.stop()
    expect(watcher.page.get_by_text("Not connected")).to_be_visible()
    site.start()
    roller.dice(3, 2)
    watcher.sees("Shell Shock")
    expect(watcher.page.get_by_text("Not connected")).to_be_hidden()


def test_a_screen_fetches_nothing_to_learn_of_a_roll(roller, watcher):
    roller.dice(2, 2)
    watcher.sees("Chest Wound")
    fetched = []
    watcher.page.on("request", lambda request: fetched.append(request.url))
    roller.dice(3, 2)
    watcher.sees("Shell Shock")
    assert fetched == []


def test_a_phone_that_lost_the_wifi_catches_up(roller, watcher):
    watcher.page.context.set_offline(True)
    expect(watcher.page.get_by_text("Not connected")).to_be_visible()
    roller.dice(2, 2)
    watcher.page.context.set_offline(False)
    watcher.sees("Chest Wound")


def test_roll_the_rest_goes_on_after_a_choice_whatever_the_opponent_does_meanwhile(group, phone):
    lands(group, "Old Ruins", "Settlement", "Chem Pit")
    group.battle()
    player = Player(phone(group.owner, group.side(group.ours).get_absolute_url()))
    player.tap("Roll the rest")
    player.sees("After this choice the app rolls the rest")
    group.finish(group.theirs)
    expect(player.page.get_by_role("link", name="Crows Finished")).to_be_visible()
    player.sees("After this choice the app rolls the rest")


def test_a_removed_member_stops_receiving(group, roller, watcher):
    roller.dice(2, 2)
    watcher.sees("Chest Wound")
    remove_member(actor=group.organiser, member=group.rival.member)
    expect(watcher.page.get_by_role("alert")).to_contain_text("You were removed")
    roller.dice(3, 2)
    roller.sees("Shell Shock")
    watcher.misses("Shell Shock")


def test_a_report_drafted_on_one_phone_shows_on_the_other(phone, group):
    path = group.battle().get_absolute_url()
    owner, rival = Player(phone(group.owner, path)), Player(phone(group.rival, path))
    owner.tap("Fill in their report")
    owner.tap("Down", owner.line("Rook"))
    expect(rival.line("Rook").get_by_role("button", pressed=True).first).to_have_text("Down")


@pytest.mark.smoke
def test_an_offer_arrives_without_losing_what_is_being_typed(phone, group):
    group.battle(Tam=OUT)
    group.roll("Tam", 6, 1)
    group.finish()
    owner = Player(phone(group.owner, reverse("talks", args=[group.theirs.pk, group.ours.pk])))
    owner.type("Credits", 30)
    owner.type("Message", "He is not wor")
    make_offer(actor=group.rival, sender=group.theirs, captives=[group["Tam"]], credits=99)
    owner.sees("asks 99 credits")
    owner.page.keyboard.type("th more")
    owner.tap("Send the offer")
    owner.sees("offers 30 credits")
    owner.sees("He is not worth more")
    expect(owner.page.get_by_label("Message")).to_have_value("")


def test_a_roll_whose_answer_was_lost_is_retried_and_counts_once(group, roller):
    def lose_the_answer(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    roller.page.route("**/sides/**", lose_the_answer)
    roller.dice(2, 2)
    expect(roller.page.get_by_text("1 tap is waiting")).to_be_visible()
    roller.page.unroute("**/sides/**")
    roller.sees("Loses 1 Toughness (now 2)")
    expect(roller.page.locator("#waiting-taps")).to_be_hidden()
    assert [roll.faces for roll in group.rolls()] == [[2, 2]]


def test_a_roll_that_never_arrived_is_sent_again_with_its_dice(group, roller):
    roller.page.route("**/sides/**", lambda route: route.abort())
    roller.dice(4, 1)
    expect(roller.page.get_by_text("1 tap is waiting")).to_be_visible()
    roller.page.unroute("**/sides/**")
    roller.sees("Full Recovery")
    roller.sees("table dice")
    assert [(roll.value, roll.by_app) for roll in group.rolls()] == [(41, False)]


def test_an_expired_login_says_so_and_rolls_nothing(group, roller):
    Session.objects.all().delete()
    roller.page.get_by_role("button", name="Roll D66").dispatch_event("click")
    expect(roller.page.get_by_role("alert")).to_contain_text("signed out, and that is not saved")
    roller.tap("Sign in")
    assert "/accounts/login/?next=/sides/" in roller.page.url
    assert group.rolls() == []


def test_a_double_tap_does_not_roll_the_next_question(group, roller):
    # The second tap lands just as the next question appears, which is the worst moment.
    roller.page.evaluate("""() => document.addEventListener("htmx:afterSwap", () => {
        const { x, y } = document.querySelector(".dock .primary").getBoundingClientRect();
        document.elementFromPoint(x + 9, y + 9).click();
    }, { once: true })""")
    roller.dice(2, 2)
    roller.sees("Loses 1 Toughness (now 2)")
    roller.dice(4, 4)
    assert [roll.value for roll in group.rolls()] == [22, 44]


def test_a_page_left_open_across_an_upgrade_reloads_itself(site, group, phone, monkeypatch):
    battle = group.battle()
    page = phone(group.rival, f"{battle.get_absolute_url()}table/")
    page.evaluate("document.documentElement.dataset.loaded = 'once'")
    group.answer(group.side(group.ours), 3)
    expect(page.locator(".roll")).to_contain_text("Experience")
    expect(page.locator("html[data-loaded]")).to_have_count(1)

    site.stop()
    # A new release gives its scripts new names.
    monkeypatch.setattr(StaticFilesStorage, "url", lambda _, name: f"/static/{name}?new")
    site.start()
    expect(page.locator("html:not([data-loaded]) #live")).to_have_count(1)


def test_the_organiser_is_told_when_a_player_meets_a_step_that_has_diverged(
    gangs, phone, monkeypatch
):
    gangs.battle(Tam={"state": "out"})
    gangs.roll("Tam", 2, 3)
    monkeypatch.setattr(gangs.campaign.game, "rules", {})
    page = phone(gangs.owner)
    with page.expect_response("**/report/"):
        page.goto(gangs.side(gangs.ours).get_absolute_url())
    expect(page.get_by_text("The rules have changed")).to_be_visible()
    assert "Tam: Serious injury. The rules have changed" in waiting(gangs.organiser, "notice")[0]
