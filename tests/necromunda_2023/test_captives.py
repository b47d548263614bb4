"""Rescues, and bargaining with items and territories."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.urls import reverse
from django.utils import timezone

from campaign.models import Challenge
from campaign.queries.challenges import WAITING
from recovery.captives.captors import end_talks
from recovery.models import Offer
from tests.cast import again
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, boss, one
from tests.soundness import assert_sound_and_portable


@pytest.fixture
def held(hive):
    """The Crows hold Tam. The Rats have 120 credits, a boltgun in the stash, and the Tunnels."""
    hive.gang(
        boss(),
        one("Tam", "Gunner", "Autogun"),
        one("Pip", "Gunner"),
        lands=["Tunnels"],
        stash=["Boltgun"],
    )
    hive.foes()
    hive.capture()
    return hive


def can_sell(hive):
    return any("Guilders" in name for name in hive.due_between(hive.theirs))


def offer(hive, buyer, sender=None, goods=(), credits="", **more):
    sender, pks = sender or buyer, [row.pk for row in goods]
    hive.post(
        "talks",
        hive.theirs,
        buyer,
        by=sender,
        sender=sender.pk,
        captives=hive["Tam"].pk,
        credits=credits,
        goods=pks,
        **more,
    )
    return Offer.objects.order_by("pk").last()


def accept(hive, offered, **more):
    hive.post(
        "reply",
        offered.captor,
        offered.owner,
        offered,
        by=offered.recipient,
        reply="accept",
        **more,
    )


def fail_to_rescue(hive):
    hive.meet_for(hive.challenge(page="new_rescue"))
    hive.report()
    hive.ends(LOSS)
    hive.ends(WIN, hive.theirs)


def test_a_captor_who_declines_a_rescue_lets_the_captive_go(held):
    held.post("decline_challenge", held.challenge(page="new_rescue"), by=held.theirs)
    assert (held["Tam"].status, held.kit("Tam")) == ("active", ["Autogun"])


def test_a_rescue_is_a_battle_with_nothing_at_stake(held):
    held.meet_for(held.challenge(page="new_rescue"))
    assert (held.latest.scenario, held.latest.stake) == ("Rescue Mission", None)
    held.report(won=True)
    held.ends(WIN)
    held.ends(LOSS, held.theirs)
    assert not can_sell(held)
    held.post("rescue", held.latest, held["Tam"], by=held.theirs)
    assert held["Tam"].status == "active"


def test_a_failed_rescue_opens_the_sale_and_cannot_be_tried_again(held):
    fail_to_rescue(held)
    assert can_sell(held)
    held.challenge(page="new_rescue", refused="holds nobody whom")
    held.correct_winner(held.ours)
    assert not can_sell(held)


@pytest.mark.parametrize(
    ("days", "asked", "is_open"), [(6, False, False), (7, False, True), (30, True, False)]
)
def test_a_rescue_that_is_not_asked_for_in_seven_days_is_declined(held, days, asked, is_open):
    if asked:
        held.challenge(page="new_rescue")
    with patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(days)):
        assert can_sell(held) == is_open


def test_an_organiser_can_end_a_wait_for_a_rescue_that_is_never_played(held):
    held.post("accept_challenge", held.challenge(page="new_rescue"), by=held.theirs)
    end_talks(actor=held.organiser, captive=held["Tam"], reason="They have moved away")
    assert can_sell(held)


def test_one_action_sells_any_number_of_captives(hive):
    hive.gang(boss(), one("Tam", "Gunner"), one("Pip", "Gunner"))
    hive.foes(credits=0)
    hive.fight(Tam=OUT, Pip=OUT)
    hive.ends(f"5 5 5 5 1 1 {LOSS}")
    hive.ends(WIN, hive.theirs)
    for name in ("Tam", "Pip"):
        hive.post("decline_rescue", hive[name])
        hive.between("Vex", f"{name}: Sell", hive.theirs)
    assert hive["Crows"].credits == 20 + 2 * 25


def test_a_sale_waits_while_nobody_has_an_action_left(held):
    held.ends("3 3", held.theirs, step="Trade")
    held.post("decline_rescue", held["Tam"])
    assert not can_sell(held)
    held.fight()
    held.ends(LOSS)
    held.ends(WIN, held.theirs)
    assert can_sell(held)


def test_an_offer_can_hold_an_item_and_a_territory_and_a_correction_gives_them_back(held):
    offered = offer(
        held, held.ours, goods=[held.item("Rats", "Boltgun"), held.land("Tunnels")], credits=10
    )
    page = held.client(held.theirs).get(held.theirs.get_absolute_url()).text
    assert "Rats offers Boltgun, Tunnels and 10 credits" in page
    accept(held, offered)
    assert (held["Tam"].status, held.kit("Crows"), held.lands("Crows")) == (
        "active",
        ["Boltgun"],
        ["Settlement", "Tunnels"],
    )
    assert (held["Rats"].credits, held.reputation()) == (110, 2)
    assert_sound_and_portable(held.campaign)

    held.correct("Tam")
    assert (held["Rats"].credits, held.kit("Rats"), held.lands()) == (
        120,
        ["Boltgun"],
        ["Settlement", "Tunnels"],
    )


def test_goods_that_have_gone_since_stop_the_deal_whole(held):
    offered = offer(held, held.ours, held.theirs, goods=[held.item("Rats", "Boltgun")], credits=10)
    held.move("Rats", "Boltgun", to="Ash")
    accept(held, offered, refused="Rats no longer has Boltgun to give")
    assert (held["Tam"].status, held["Rats"].credits) == ("captured", 120)


def test_a_settlement_and_a_stake_cannot_be_offered(held):
    held.challenge(held.land("Tunnels"), by=held.theirs)
    for land in held.ours.territories.all():
        offer(held, held.ours, goods=[land], refused="no longer has one of those")


def test_after_a_failed_rescue_a_third_gang_can_buy_him_in_private(held):
    first, moles = held.latest, held.third_gang()
    offer(held, moles, credits=35, refused="no longer held")
    fail_to_rescue(held)
    had = held["Crows"].credits
    offered = offer(held, moles, held.theirs, credits=35)
    assert "asks" not in held.client().get(held.ours.get_absolute_url()).text
    assert held.client().get(offered.get_absolute_url()).status_code == 403
    accept(held, offered)
    assert (held["Tam"].captor, held["Moles"].credits, held["Crows"].credits) == (
        moles,
        65,
        had + 35,
    )
    assert (
        "Challenge to a rescue" in held.client().get(reverse("captives", args=[held.ours.pk])).text
    )

    held.correct("Tam", first)
    assert (held["Tam"].status, held["Moles"].credits, held["Crows"].credits) == (
        "active",
        100,
        had,
    )


def test_a_second_challenge_to_a_rescue_takes_in_a_later_captive(held):
    first = held.challenge(page="new_rescue")
    held.challenge(page="new_rescue", refused="holds nobody")
    held.capture("Pip")
    held.post("decline_challenge", held.challenge(page="new_rescue"), by=held.theirs)
    assert (again(first).waits, held["Tam"].status, held["Pip"].status) == (
        False,
        "active",
        "active",
    )


def test_a_challenge_to_a_rescue_lapses_when_its_captive_has_come_home(held):
    challenge = held.challenge(page="new_rescue")
    accept(held, offer(held, held.ours, credits=10))
    assert (again(challenge).waits, Challenge.objects.filter(WAITING).count()) == (False, 0)


def test_declining_a_rescue_does_not_free_one_whose_own_rescue_has_failed(held):
    fail_to_rescue(held)
    held.capture("Pip")
    held.post("decline_challenge", held.challenge(page="new_rescue"), by=held.theirs)
    assert (held["Tam"].status, held["Pip"].status) == ("captured", "active")
