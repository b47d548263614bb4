"""Each captive has an action that moves things on, and whoever can take it is told."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse

from campaign.services.handing_over import hand_over
from campaign.services.leaving import remove_member
from recovery.battles.taking_part import set_proxy
from recovery.captives import captors, deals
from recovery.captives.offers import accept_offer, decline_offer
from recovery.models import Deal
from tests.cast import again, client_for
from tests.forms import says
from tests.moves import (
    CAPTURED,
    DEAD,
    OUT,
    capture,
    entries,
    gun,
    offer,
    on_offer,
    refused,
    waiting,
)
from tests.page_text import text_of, visit


@pytest.fixture
def claimed(gangs):
    """Rats claim that Tam was rescued, and then take Rook, who would be swapped for him."""
    capture(gangs, "Tam")
    battle = gangs.battle(Rook=OUT)
    gangs.rescue = reverse("rescue", args=[battle.pk, gangs["Tam"].pk])
    client_for(gangs.owner).post(gangs.rescue)
    gangs.roll("Rook", *CAPTURED)
    gangs.finish()
    assert (gangs["Tam"].status, gangs["Rook"].status) == ("captured", "captured")
    assert waiting(gangs.rival) == ["Rats says that Tam was rescued"]
    return gangs


def test_a_rescue_that_the_captor_confirms_comes_ahead_of_the_swap(claimed):
    client_for(claimed.rival).post(claimed.rescue)
    assert (claimed["Tam"].status, claimed["Rook"].status) == ("active", "captured")
    assert waiting(claimed.rival) == []


@pytest.mark.parametrize("who", ["rival", "owner"])
def test_a_claim_that_is_denied_or_taken_back_lets_the_swap_happen(claimed, who):
    client_for(getattr(claimed, who)).post(claimed.rescue, {"no": ""})
    assert (claimed["Tam"].status, claimed["Rook"].status) == ("active", "active")
    assert len(entries(claimed, "swap")) == 1
    other = claimed.owner if who == "rival" else claimed.rival
    assert any("Tam was not rescued" in news for news in waiting(other, "notice"))


def test_a_claimed_captive_cannot_be_killed_first(grimdark):
    capture(grimdark, "Tam")
    client_for(grimdark.owner).post(
        reverse("rescue", args=[grimdark.battle().pk, grimdark["Tam"].pk])
    )
    grimdark.finish()
    assert "Tam: Kill" not in on_offer(grimdark, grimdark.theirs)
    page = text_of(visit(grimdark.rival, "captives", grimdark.theirs.pk))
    assert "The fate of Tam waits for the answer" in page


def test_nobody_is_priced_or_sold_until_both_gangs_have_rolled_their_injuries(gangs):
    capture(gangs, "Wick")
    decline_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 10, "Wick"))
    assert on_offer(gangs, gangs.theirs) == ["Wick: Sell to the Guilders"]
    gangs.battle(Tam=OUT, Rook=OUT)
    gangs.roll("Tam", *CAPTURED)
    assert on_offer(gangs, gangs.theirs) == []
    with refused(gangs, "First Crows must roll its injuries"):
        offer(gangs, gangs.theirs, 10)
    gangs.roll("Rook", *DEAD)
    assert on_offer(gangs, gangs.theirs) == ["Wick: Sell to the Guilders"]
    offer(gangs, gangs.theirs, 10)


@pytest.mark.parametrize(("who", "button"), [("owner", "Withdraw that"), ("rival", "Refuse that")])
def test_a_request_to_call_a_deal_off_can_be_ended_and_hides_nothing(grimdark, who, button):
    capture(grimdark, "Tam")
    accept_offer(actor=grimdark.owner, offer=offer(grimdark, grimdark.theirs, 80))
    deals.propose_ending(
        actor=grimdark.owner, deal=(deal := Deal.objects.get()), ending=deals.CALL_OFF
    )
    client = client_for(getattr(grimdark, who))
    page = client.get(grimdark.battle().get_absolute_url()).text
    assert (button in page, "It went as agreed" in page) == (True, True)
    client.post(reverse("end_deal", args=[deal.pk]), {"drop": ""})
    assert (again(deal).proposal, again(deal).ended) == (None, False)


def test_a_swap_is_shown_in_the_wizard_and_the_table_view(gangs):
    battle = gangs.battle(Tam=OUT, Rook=OUT)
    for name in ("Tam", "Rook"):
        gangs.roll(name, *CAPTURED)
    for name, pk in (("wizard", gangs.side(gangs.ours).pk), ("table_view", battle.pk)):
        assert "Rook and Tam were swapped" in text_of(visit(gangs.owner, name, pk))


def test_both_sides_are_told_when_a_final_price_runs_out(group, monkeypatch):
    capture(group, "Tam")
    price = offer(group, group.theirs, 400, final=True)
    assert waiting(group.rival) == []
    players = [group.owner, group.rival]
    monkeypatch.setattr("django.utils.timezone.now", lambda: price.made + timedelta(days=7))
    assert (
        list(map(waiting, players))
        == [["The final price for Tam has run out, so Crows can sell"]] * 2
    )


def test_looting_leaves_a_notice_and_a_line_of_history(grimdark):
    capture(grimdark, "Tam")
    captors.loot(actor=grimdark.rival, captive=grimdark["Tam"], items=[gun(grimdark, "Tam").key])
    captors.release(actor=grimdark.rival, captive=grimdark["Tam"])
    assert "Crows took Tam's gun from Tam" in waiting(grimdark.owner, "notice")
    assert "Crows took Tam's gun" in text_of(visit(grimdark.owner, "fighter", grimdark["Tam"].pk))


@pytest.mark.parametrize("how", ["removed", "kept"])
def test_a_gang_with_no_player_waits_for_the_organiser(gangs, how):
    if how == "removed":
        remove_member(actor=gangs.organiser, member=gangs.owner.member)
    else:
        hand_over(actor=gangs.organiser, warband=gangs.ours, member=None)
    capture(gangs, "Tam")
    offer(gangs, gangs.theirs, 40)
    assert waiting(gangs.organiser) == ["Crows asks 40 credits for Tam"]
    captors.release(actor=gangs.rival, captive=gangs["Tam"])
    assert "Tam of Rats is back" in waiting(gangs.organiser, "notice")


def test_an_organiser_who_plays_sees_when_they_act_for_the_opponent(group):
    hand_over(actor=group.organiser, warband=group.ours, member=group.organiser.member)
    capture(group, "Tam")
    assert "Act for Crows, as the organiser" in text_of(
        visit(group.organiser, "captives", group.ours.pk)
    )
    for name, pk in (
        ("release", group["Tam"].pk),
        ("hire", group.theirs.pk),
        ("warband", group.theirs.pk),
    ):
        assert "You are acting for Crows" in text_of(visit(group.organiser, name, pk))
    assert "You are acting for" not in text_of(visit(group.organiser, "hire", group.ours.pk))


def test_a_proxy_is_offered_no_link_that_they_cannot_follow(gangs):
    battle = gangs.battle(Ash=OUT)
    set_proxy(actor=gangs.owner, side=gangs.side(gangs.ours), allowed=True)
    gangs.roll("Ash", *DEAD, actor=gangs.rival)
    client, side = client_for(gangs.rival), gangs.side(gangs.ours)
    for url in (side.get_absolute_url(), f"{battle.get_absolute_url()}?report={side.pk}"):
        for link in set(
            re.findall(r'href="(/[^"#]*)', says(client.get(url)).partition("<main")[2])
        ):
            assert client.get(link).status_code != 403, link
