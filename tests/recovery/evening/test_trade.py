"""Rare trade. Expected values are from the rules and the armoury."""

import pytest
from django.urls import reverse

from campaign.errors import PastLimit
from campaign.models import Item
from campaign.services import buying
from campaign.services.bargains import open_bargains_of, take_bargain
from campaign.services.founding import take_back
from campaign.services.warbands import appoint
from recovery.battles import opening
from rulesets.core import fighters as values
from rulesets.necromunda.trade import KINDS
from tests.cast import client_for
from tests.forms import says
from tests.moves import (
    CAPTURED,
    DEAD,
    OUT,
    RECOVERS,
    capture,
    correct,
    lands,
    refused,
    spend_all,
    standing_rolls,
    stash,
    void,
)
from tests.recovery.evening.wizard import Wizard, profit

PACK, FLAK, BLADE = (2, 3), (3, 2, 1, 2, 3), (4, 4, 6)


@pytest.fixture
def group(playing):
    return playing("trade")


def offers(group):
    return [(listed.bargain.name, listed.bargain.price) for listed in open_bargains_of(group.ours)]


def offered(group, *faces):
    """Plays a battle after which just this is offered."""
    group.battle()
    Wizard(group).play(1, *faces)
    return open_bargains_of(group.ours)[0].id


def take(group, offer, **data):
    url = reverse("take_bargain", args=[group.ours.pk])
    return client_for(group.owner).post(url, data, query_params={"offer": offer})


@pytest.mark.parametrize(
    ("faces", "offer"),
    [
        ((1, 4, 4, 1, 2, 3), ("Power sword", 46)),
        ((1, 5, 3, 5, 1, 1, 1, 2), ("Needle rifle", 235)),
        ((1, 6, 5, 6, 6, 6, 6), ("Hallucinogen gas grenades", 64)),
        ((2, 2, 3, 2, 2), ("Photon flash flares", 24)),
        (PACK, ("Hotshot laser power pack", 15)),
        ((3, 1, 3, 1, 1, 1), ("Mono-sight", 43)),
        ((3, 5, 4, 2, 2, 2), ("Bionic eye", 56)),
        ((5, 6, 4), ("Ratskin map", 40)),
        ((5, 5), ("Mung vase", None)),
    ],
)
def test_an_offer_is_rolled_with_its_price(group, faces, offer):
    offered(group, *faces)
    assert (offers(group), group.side(group.ours).finished) == ([offer], True)


def test_every_result_of_the_chart_is_a_rare_item_and_every_rare_item_can_come_up(group):
    game = group.campaign.game
    names = {
        row.result.name for t in (game.tables["rare_trade"], *KINDS.values()) for row in t.rows
    }
    rare = {ware.name for ware in game.armoury.wares if ware.rare}
    assert names - {table.title for table in KINDS.values()} == rare


def test_an_offer_is_one_item_at_its_price_and_is_worth_the_fixed_part(group):
    offer, client = offered(group, *FLAK), client_for(group.owner)
    for token in "ab":
        data = {"offer": offer, "fighter": group["Tam"].pk, "token": token}
        response = client.post(reverse("buy", args=[group.ours.pk]), data)
    assert "no longer on offer" in says(response)
    assert (profit(group), group.value("Tam").value, offers(group)) == (-15, 50 + 25 + 10, [])


def test_a_purchase_that_is_taken_back_is_on_offer_again(group):
    item = take_bargain(actor=group.owner, warband=group.ours, offer=offered(group, *FLAK))
    take_back(actor=group.owner, row=item)
    assert (profit(group), offers(group)) == (0, [("Flak armour", 15)])


def test_offers_last_until_the_gangs_own_next_battle(group):
    offered(group, *PACK)
    group.finish(group.theirs)
    named = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    assert len(offers(group)) == 1
    opening.call_off(actor=group.rival, battle=named)
    group.battle()
    assert offers(group) == []


def test_a_rare_item_that_was_not_offered_needs_a_reason(group):
    with pytest.raises(PastLimit, match="only when offered"):
        buying.buy(actor=group.owner, warband=group.ours, item=values.Item(0, "Power sword", 40))


def test_a_vases_price_is_rolled_once_it_is_agreed_to_and_cannot_be_taken_back(group):
    take(group, offered(group, 5, 5), face=4)
    vase = Item.objects.get(name="Mung vase")
    assert (profit(group), vase.cost, standing_rolls(group)[-1].label) == (-40, 0, "40 credits")
    with refused(group, "too late"):
        take_back(actor=group.owner, row=vase)


def test_no_die_is_thrown_for_a_vase_that_might_not_be_paid_for(group):
    offer = offered(group, 5, 5)
    spend_all(group, group.ours)
    with refused(group, "60 in hand"):
        take_bargain(actor=group.owner, warband=group.ours, offer=offer)


@pytest.mark.parametrize(
    ("faces", "wrong", "weapon", "name", "price"),
    [
        ((1, 5, 6, 3), "Laspistol", "Boltgun", "One in a Million weapon (Boltgun)", 70),
        ((6, 6), "Filter plugs", "Lasgun", "Weapon reload (Lasgun)", 13),
    ],
)
def test_the_player_picks_the_weapon(group, faces, wrong, weapon, name, price):
    offer = offered(group, *faces)
    assert take(group, offer, weapon=wrong).status_code == 422
    take(group, offer, weapon=weapon)
    assert (stash(group, "Rats"), profit(group)) == ([name], -price)


@pytest.mark.parametrize(
    ("held", "worked", "searchers"),
    [
        ([], None, 2),
        (["Slag"], ["Slag"], 1),
        (["Slag"], [], 2),
        (["Slag", "Vents"], ["Slag", "Vents"], 0),
    ],
)
def test_each_ganger_who_does_not_work_finds_one_more(playing, held, worked, searchers):
    group = playing("trade", "income")
    lands(group, *held)
    group.battle()
    wizard = Wizard(group)
    wizard.send() if worked is None else wizard.play(worked)
    assert wizard.question.dice.bounds == (1 + searchers, 3 + searchers)


@pytest.mark.parametrize("faces", [DEAD, CAPTURED])
def test_there_are_no_offers_for_a_leader_who_is_lost_or_captured(group, faces):
    group.battle(Ash=OUT, Rook=OUT)
    Wizard(group, group.theirs).play(*CAPTURED)
    assert "No rare items are offered" in Wizard(group).play(*faces).text
    assert group["Ash"].status == ("dead" if faces == DEAD else "active")


def test_a_deputy_goes_for_a_leader_who_was_already_held(group):
    capture(group, "Ash")
    appoint(actor=group.owner, fighter=group["Tam"], post="deputy")
    offered(group, *PACK)
    assert len(offers(group)) == 1


def test_a_lost_ganger_is_a_searcher_first_and_takes_the_last_unbought_offer(playing):
    group = playing("trade", "income")
    lands(group, "Holestead")
    group.battle()
    wizard = Wizard(group).play(["Holestead"], 5, 3, *PACK, *FLAK, *BLADE)
    take_bargain(actor=group.owner, warband=group.ours, offer=open_bargains_of(group.ours)[2].id)
    correct(group, "Tam", OUT)
    wizard.play(*RECOVERS)
    assert (offers(group), profit(group)) == ([("Hotshot laser power pack", 15)], 30 - 16)
    correct(group, "Wick", OUT)
    wizard.play(*RECOVERS)
    assert (len(offers(group)), profit(group), stash(group, "Rats")) == (
        1,
        10 - 16,
        ["Concealed blade"],
    )
    for name in ("Tam", "Wick"):
        correct(group, name, {})
    assert (len(offers(group)), profit(group), wizard.question) == (2, 30 - 16, None)


def test_what_was_bought_stands_and_counts_when_the_dice_are_voided(group):
    take_bargain(actor=group.owner, warband=group.ours, offer=offered(group, *FLAK))
    void(group, standing_rolls(group)[0].entry)
    Wizard(group).play(1, *PACK)
    assert (stash(group, "Rats"), offers(group)) == (["Flak armour"], [])
