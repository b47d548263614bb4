from campaign.services.campaigns import set_archived
from recovery.battles import opening, reports
from recovery.captives import captors
from recovery.captives.offers import decline_offer
from tests.moves import CAPTURED, OUT, RECOVERS, capture, offer, waiting


def test_a_battle_waits_to_be_joined_and_rolled(gangs):
    gangs.latest = opening.open_battle(actor=gangs.rival, warbands=[gangs.theirs, gangs.ours])
    assert waiting(gangs.owner) == ["Join Crows v Rats"]
    reports.record_result(actor=gangs.rival, battle=gangs.latest, winners=[])
    gangs.mark("Tam", **OUT)
    gangs.mark("Wick", **OUT)
    assert waiting(gangs.owner) == ["Roll for Crows v Rats"]
    gangs.roll("Tam", *RECOVERS)
    assert waiting(gangs.owner) == ["Rats has rolls to make"]
    gangs.roll("Wick", *CAPTURED)
    assert waiting(gangs.owner) == waiting(gangs.organiser) == []
    assert waiting(gangs.rival, "notice") == ["Wick of Rats is held by Crows"]


def test_an_offer_waits_for_whoever_has_the_next_word(group):
    capture(group, "Tam")
    offer(group, group.theirs, 90)
    assert (waiting(group.owner), waiting(group.rival)) == (["Crows asks 90 credits for Tam"], [])
    bid = offer(group, group.ours, 40)
    assert (waiting(group.owner), waiting(group.rival)) == ([], ["Rats offers 40 credits for Tam"])
    decline_offer(actor=group.rival, offer=bid)
    assert waiting(group.owner) == ["Crows asks 90 credits for Tam"]
    assert waiting(group.owner, "notice")[0] == "Crows declined your offer for Tam"
    captors.release(actor=group.rival, captive=group["Tam"])
    assert waiting(group.owner) == []


def test_a_price_is_not_hidden_by_a_bid_for_someone_else_or_one_that_has_lapsed(group):
    capture(group, "Tam", "Wick")
    offer(group, group.theirs, 90)
    offer(group, group.ours, 10, "Wick")
    assert waiting(group.owner) == ["Crows asks 90 credits for Tam"]
    offer(group, group.ours, 50, "Tam", "Wick")
    captors.release(actor=group.rival, captive=group["Wick"])
    assert waiting(group.owner) == ["Crows asks 90 credits for Tam"]


def test_the_organiser_answers_for_an_outside_captor(gangs):
    gangs.battle(gangs.ours, Tam=OUT)
    gangs.roll("Tam", *CAPTURED)
    offer(gangs, gangs.ours, 10)
    assert waiting(gangs.organiser) == ["Rats offers 10 credits for Tam"]


def test_nothing_waits_in_an_archived_campaign(group):
    group.battle()
    set_archived(actor=group.organiser, archived=True)
    assert waiting(group.owner) == []
