from datetime import timedelta

import pytest
from django.urls import reverse

from campaign.errors import Repeated
from campaign.journal import Actor
from campaign.services.rulings import set_status
from campaign.services.warbands import adjust_credits
from recovery.battles.rescues import confirm_rescue
from recovery.captives import captors
from recovery.captives.offers import accept_offer, decline_offer, withdraw_offer
from recovery.models import Offer
from tests.cast import again, client_for
from tests.moves import capture, entries, gun, last, offer, on_offer, refused, stash, waiting
from tests.roster_pages import Page


@pytest.fixture
def held(group):
    capture(group, "Tam", "Wick")
    return group


def purses(group):
    return group["Rats"].credits, group["Crows"].credits


def for_sale(group):
    return bool(on_offer(group, group.theirs))


def test_ask_counter_accept_and_he_is_home_with_his_gun(held):
    offer(held, held.theirs, 100, message="A secret")
    accept_offer(actor=held.rival, offer=offer(held, held.ours, 60))
    assert (purses(held), held["Tam"].status) == ((440, 560), "active")
    assert gun(held, "Tam").fighter == held["Tam"]
    assert str(last(held)) == "Rats paid Crows 60 credits for Tam"
    assert not any("A secret" in entry.body for entry in entries(held))


def test_one_offer_can_cover_several_captives(held):
    accept_offer(actor=held.owner, offer=offer(held, held.theirs, 90, "Tam", "Wick", "Tam"))
    assert str(last(held)) == "Rats paid Crows 90 credits for Tam, Wick"
    assert held["Wick"].status == "active"


def test_nothing_moves_without_the_consent_of_the_side_that_gives_it_up(held, third):
    price = offer(held, held.theirs, 480)
    with refused(held, "Only the player of Rats"):
        accept_offer(actor=held.rival, offer=price)
    with refused(held, "Only the player of Crows"):
        accept_offer(actor=held.owner, offer=offer(held, held.ours, 0))
    with refused(held, "Only the player of Crows"):
        captors.release(actor=held.owner, captive=held["Tam"])
    with refused(held, "Only the player of Crows"):
        withdraw_offer(actor=held.owner, offer=price)
    _, eels = third(held)
    with refused(held, "nobody to bargain with"):
        offer(held, eels, 5)


def test_an_offer_that_was_changed_cannot_be_accepted(held):
    old = offer(held, held.theirs, 50)
    offer(held, held.theirs, 150)
    with refused(held, "replaced"):
        accept_offer(actor=held.owner, offer=old)


def test_a_counter_that_crosses_a_new_offer_is_refused(held):
    seen = offer(held, held.theirs, 50)
    offer(held, held.theirs, 20)
    with refused(held, "A new offer has come in"):
        offer(held, held.ours, 40, seen=seen.pk)


def test_a_double_tap_sends_one_offer(held):
    actor = Actor(held.rival.member, "t")
    offer(held, held.theirs, 50, actor=actor)
    with pytest.raises(Repeated):
        offer(held, held.theirs, 50, actor=actor)
    assert Offer.objects.count() == 1


def test_an_asking_price_binds_through_a_counter_until_withdrawn(held):
    price, other = offer(held, held.theirs, 100), offer(held, held.theirs, 70, "Wick")
    decline_offer(actor=held.rival, offer=offer(held, held.ours, 10))
    assert not for_sale(held)
    accept_offer(actor=held.owner, offer=price)
    withdraw_offer(actor=held.rival, offer=other)
    with refused(held, "withdrawn"):
        accept_offer(actor=held.owner, offer=other)
    assert not for_sale(held)


def test_without_binding_prices_a_counter_replaces_the_offer(grimdark):
    capture(grimdark, "Tam")
    price = offer(grimdark, grimdark.theirs, 100)
    offer(grimdark, grimdark.ours, 10)
    with refused(grimdark, "replaced"):
        accept_offer(actor=grimdark.owner, offer=price)


def test_a_short_purse_moves_nothing(held):
    with refused(held, "has only 500"):
        offer(held, held.ours, 501)
    bid = offer(held, held.ours, 100)
    adjust_credits(actor=held.owner, warband=held.ours, amount=-450, reason="Drink")
    with refused(held, "Rats has 50 credits"):
        accept_offer(actor=held.rival, offer=bid)
    assert again(bid).state == "open"


def test_an_offer_lapses_when_a_captive_goes_even_if_caught_again(held):
    price = offer(held, held.theirs, 90, "Tam", "Wick")
    captors.release(actor=held.rival, captive=held["Wick"])
    with refused(held, "can no longer be met. Wick is back"):
        accept_offer(actor=held.owner, offer=price)
    capture(held, "Wick")
    with refused(held, "can no longer be met"):
        accept_offer(actor=held.owner, offer=price)


def test_declining_a_price_opens_the_sale(held):
    assert not for_sale(held)
    decline_offer(actor=held.owner, offer=offer(held, held.theirs, 400))
    held.answer(held.theirs, 3, rule="sale")
    assert (purses(held), held["Tam"].status) == ((500, 515), "sold")
    assert (stash(held, "Crows"), held.rolls()[0].faces) == (["Tam's gun"], [3])
    assert "Tam of Rats has been sold" in waiting(held.owner, "notice")
    assert not for_sale(held)


def test_a_new_price_gives_the_owner_a_new_chance(held):
    decline_offer(actor=held.owner, offer=offer(held, held.theirs, 400))
    offer(held, held.theirs, 200)
    assert not for_sale(held)


@pytest.mark.parametrize(
    ("final", "hours", "sale"), [(True, 167, False), (True, 168, True), (False, 999, False)]
)
def test_a_final_price_unpaid_for_seven_days_opens_the_sale(held, final, hours, sale):
    price = offer(held, held.theirs, 400, final=final)
    Offer.objects.update(made=price.made - timedelta(hours=hours))
    assert for_sale(held) is sale


def test_the_organiser_can_declare_the_talks_over_in_view_of_all(held):
    price = offer(held, held.theirs, 400)
    with refused(held, "Only an organiser"):
        captors.end_talks(actor=held.rival, captive=held["Tam"], reason="Bored")
    captors.end_talks(actor=held.organiser, captive=held["Tam"], reason="No answer")
    assert (for_sale(held), last(held).flagged, again(price).state) == (True, True, "closed")


def test_an_organiser_who_speaks_for_a_player_does_so_in_view_of_all(held):
    offer(held, held.ours, 37, actor=held.organiser)
    assert (str(last(held)), last(held).flagged) == ("Made an offer for Rats", True)


def leaves(group, how):
    tam = group["Tam"]
    if how == "released":
        captors.release(actor=group.rival, captive=tam)
    elif how == "rescued":
        confirm_rescue(actor=group.rival, captive=tam, battle=group.battle())
    elif how == "sold":
        captors.end_talks(actor=group.organiser, captive=tam, reason="Stalled")
        group.answer(group.theirs, 3, name="Tam", rule="sale")
    else:
        set_status(actor=group.organiser, fighter=tam, status="dead", reason="A fall")
    assert not group["Tam"].captor


@pytest.mark.parametrize("how", ["released", "rescued", "sold", "dead"])
def test_talks_go_on_when_a_captive_in_the_open_offer_has_left(held, how):
    offer(held, held.theirs, 100, "Tam")
    leaves(held, how)
    client, url = client_for(held.owner), reverse("talks", args=[held.theirs.pk, held.ours.pk])
    client.post(url, {**Page(client.get(url)).fields, "credits": 40})
    bid = Offer.objects.latest("pk")
    assert (bid.credits, [captive.fighter for captive in bid.captives.all()]) == (
        40,
        [held["Wick"]],
    )


def test_the_form_ticks_every_captive_when_the_last_offer_was_for_an_earlier_captivity(group):
    def ticked():
        page = client_for(group.owner).get(reverse("talks", args=[group.theirs.pk, group.ours.pk]))
        return page.context["form"].initial["captives"]

    capture(group, "Tam", "Wick")
    offer(group, group.theirs, 10, "Tam")
    assert ticked() == [group["Tam"].pk]
    captors.release(actor=group.rival, captive=group["Tam"])
    capture(group, "Tam")
    assert ticked() == [group["Tam"].pk, group["Wick"].pk]
