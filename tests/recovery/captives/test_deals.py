import pytest

from recovery.battles import opening
from recovery.captives import captors
from recovery.captives.deals import CALL_OFF, as_agreed, outcome, propose_ending
from recovery.captives.offers import accept_offer
from recovery.models import Deal
from tests.cast import again
from tests.moves import capture, gun, last, offer, on_offer, refused, stash, waiting


def agree(group, **terms):
    capture(group, "Tam", "Wick")
    accept_offer(actor=group.owner, offer=offer(group, group.theirs, 80, "Tam", "Wick", **terms))
    return Deal.objects.get()


def both_put(group, deal, ending):
    for actor in (group.owner, group.rival):
        propose_ending(actor=actor, deal=deal, ending=ending)


def purses(group):
    return group["Rats"].credits, group["Crows"].credits


def test_an_agreed_ransom_sets_the_credits_aside_and_protects_the_captives(grimdark):
    agree(grimdark)
    assert (purses(grimdark), grimdark["Tam"].status) == ((420, 500), "captured")
    tam = {"actor": grimdark.rival, "captive": grimdark["Tam"]}
    assert not any("Kill" in step for step in on_offer(grimdark, grimdark.theirs))
    with refused(grimdark, "ransom has been agreed"):
        captors.loot(**tam, items=[gun(grimdark, "Tam").key])


def test_their_next_mission_is_ransom_even_after_one_is_called_off(grimdark):
    agree(grimdark)
    both = [grimdark.ours, grimdark.theirs]
    with refused(grimdark, "next mission is “Ransom!”"):
        opening.open_battle(actor=grimdark.owner, warbands=both, scenario="Ambush")
    assert grimdark.battle(grimdark.ours).scenario == ""
    opening.call_off(actor=grimdark.owner, battle=grimdark.battle())
    assert grimdark.battle().scenario == "Ransom!"


@pytest.mark.parametrize(("kit", "left"), [(True, []), (False, ["Tam's gun", "Wick's gun"])])
def test_the_mission_settles_it_once_both_sides_agree(grimdark, kit, left):
    deal = agree(grimdark, with_equipment=kit)
    with refused(grimdark, "Play the mission"):
        propose_ending(actor=grimdark.owner, deal=deal, ending=as_agreed(deal))
    grimdark.battle()
    for _ in range(2):
        propose_ending(actor=grimdark.owner, deal=deal, ending=as_agreed(deal))
    assert grimdark["Tam"].status == "captured"
    assert f"Settle {deal}" in waiting(grimdark.rival)
    propose_ending(actor=grimdark.rival, deal=deal, ending=as_agreed(deal))
    assert (purses(grimdark), grimdark["Tam"].status) == ((420, 580), "active")
    assert stash(grimdark, "Crows") == left
    with refused(grimdark, "recovery has begun"):
        opening.call_off(actor=grimdark.owner, battle=grimdark.latest)
    with refused(grimdark, "has been settled"):
        propose_ending(actor=grimdark.rival, deal=deal, ending=as_agreed(deal))


def test_the_mission_can_go_otherwise(grimdark):
    deal = agree(grimdark)
    grimdark.battle()
    propose_ending(actor=grimdark.rival, deal=deal, ending=as_agreed(deal))
    fates = {grimdark["Tam"].key: "died", grimdark["Wick"].key: "held"}
    both_put(grimdark, deal, outcome(credits_to="owner", fates=fates))
    assert (purses(grimdark), grimdark["Tam"].status) == ((500, 500), "dead")
    grimdark.finish()
    assert "Wick: Kill" in on_offer(grimdark, grimdark.theirs)


def test_an_ending_has_to_account_for_every_captive(grimdark):
    deal = agree(grimdark)
    grimdark.battle()
    ending = outcome(credits_to="owner", fates={grimdark["Tam"].key: "home"})
    with refused(grimdark, "what became of each"):
        propose_ending(actor=grimdark.owner, deal=deal, ending=ending)


def test_both_players_together_can_call_it_off_and_the_first_is_told(grimdark):
    both_put(grimdark, agree(grimdark), CALL_OFF)
    assert (purses(grimdark), grimdark["Tam"].status) == ((500, 500), "captured")
    assert "called off" in waiting(grimdark.owner, "notice")[0]


def test_only_the_organiser_can_end_it_alone(grimdark, third):
    deal = agree(grimdark)
    for actor in (grimdark.owner, third(grimdark)[0]):
        with refused(grimdark, "Only an organiser"):
            propose_ending(actor=actor, deal=deal, ending=CALL_OFF, decree=True)
    propose_ending(actor=grimdark.organiser, deal=deal, ending=CALL_OFF)
    assert (again(deal).ended, last(grimdark).flagged) == (True, True)
