"""Checks are a D10 at or under: Luck 6, Sagacity 5, Toughness 4."""

import pytest
from django.urls import reverse

from campaign.services.fighters import edit_fighter
from recovery.battles import reports
from recovery.corrections import closing
from recovery.models import Step
from recovery.wizard import answering
from tests.cast import again, client_for
from tests.moves import afflict, buy, capture, due, gun, on_offer, options, refused, stash, waiting

PASS, FAIL = 1, 10
HEAD = {"injuries": ["head"]}


def operate(group, place, patient, surgeon, face, **more):
    group.answer(place, name=patient, pick=str(group[surgeon].key), **more)
    group.answer(place, face, name=patient, actor=more.get("actor"))


def hurt(group, name, damage):
    edit_fighter(actor=group.owner, fighter=group[name], changes={"damage": damage})


def test_a_dying_fighter_can_wait_for_a_surgeon_to_finish_their_own_steps(grimdark):
    afflict(grimdark, "Tam", "lost_lung")
    buy(grimdark, grimdark.ours, "Iron lung", kind="lung")
    grimdark.battle(Tam={"injuries": ["gut", "lung"]}, Ash={"damage": 1})
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Tam", FAIL)
    assert options(grimdark, side, "Tam") == ["Wick", "Pip", "Let them die"]
    with refused(grimdark, "no longer open"):
        operate(grimdark, side, "Tam", "Ash", PASS)
    grimdark.roll("Ash", PASS)
    operate(grimdark, side, "Tam", "Ash", PASS)
    grimdark.roll("Tam", PASS)
    assert grimdark.conditions("Tam") == ["lost_lung", "lost_lung", "implant:lung", "gut_scar"]
    assert stash(grimdark, "Rats") == []


def test_failed_surgery_is_fatal_and_keeps_the_implant(grimdark):
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.battle(Tam=HEAD)
    grimdark.roll("Tam", FAIL)
    operate(grimdark, grimdark.side(grimdark.ours), "Tam", "Ash", FAIL)
    assert grimdark["Tam"].status == "dead"
    assert sorted(stash(grimdark, "Rats")) == ["Brain", "Tam's gun"]


def test_an_implant_bought_after_the_mission_saves_no_life(grimdark):
    grimdark.battle(Tam=HEAD)
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.roll("Tam", FAIL)
    question = grimdark.asking(grimdark.side(grimdark.ours), "Tam")[1].question
    assert [option.id for option in question.open] == ["none"]
    assert "came after the mission began" in question.hint


def test_one_implant_cannot_go_into_two_heads(grimdark):
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.battle(Tam=HEAD, Wick=HEAD)
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Tam", FAIL)
    grimdark.roll("Wick", FAIL)
    operate(grimdark, side, "Tam", "Ash", PASS)
    assert options(grimdark, side, "Wick") == ["Let them die"]


def test_a_second_patient_waits_while_the_only_implant_is_in_surgery(grimdark):
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.battle(Tam=HEAD, Wick=HEAD)
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Tam", FAIL)
    grimdark.roll("Wick", FAIL)
    operate(grimdark, side, "Tam", "Ash", FAIL)
    operate(grimdark, side, "Wick", "Ash", PASS)
    assert (grimdark["Tam"].status, grimdark["Wick"].status) == ("dead", "active")


def test_one_who_starts_dying_during_that_surgery_waits_too(grimdark):
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.battle(Tam=HEAD, Wick=HEAD)
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Tam", FAIL)
    grimdark.answer(side, name="Tam", pick=str(grimdark["Ash"].key))
    grimdark.roll("Wick", FAIL)
    grimdark.roll("Tam", FAIL)
    operate(grimdark, side, "Wick", "Ash", PASS)
    assert (grimdark["Tam"].status, grimdark["Wick"].status) == ("dead", "active")


@pytest.fixture
def kidnapped(grimdark):
    """Tam is dying in the hands of Crows, who have a brain implant."""
    buy(grimdark, grimdark.theirs, "Brain", kind="brain")
    grimdark.battle(Tam={**HEAD, "dragged_off": True, "damage": 1})
    grimdark.roll("Tam", FAIL)
    return grimdark.side(grimdark.ours)


def test_only_the_captor_operates_on_a_kidnapped_fighter(grimdark, kidnapped):
    assert "Tam waits for your answer" in waiting(grimdark.rival)
    with refused(grimdark, "for Crows to answer"):
        grimdark.answer(kidnapped, pick="none")
    operate(grimdark, kidnapped, "Tam", "Vex", PASS, actor=grimdark.rival)
    assert waiting(grimdark.owner) == ["Rats has rolls to make"]
    grimdark.roll("Tam", PASS)
    assert (grimdark["Tam"].status, again(kidnapped).finished) == ("captured", True)


def test_one_who_dies_in_captivity_leaves_their_gun_to_the_captor(grimdark, kidnapped):
    grimdark.answer(kidnapped, pick="none", actor=grimdark.rival)
    assert gun(grimdark, "Tam").warband == grimdark.theirs


@pytest.mark.usefixtures("kidnapped")
def test_an_absent_captor_holds_up_none_of_the_owners_battles(grimdark):
    for _ in range(3):
        grimdark.battle(grimdark.ours)
        answering.finish(actor=grimdark.owner, side=grimdark.side(grimdark.ours))
    assert waiting(grimdark.owner) == []


def test_elective_surgery_gets_one_attempt_between_missions(grimdark):
    grimdark.battle(Tam={"injuries": ["leg:left"]})
    grimdark.roll("Tam", FAIL)
    buy(grimdark, grimdark.ours, "Peg", kind="leg")
    operate(grimdark, grimdark.ours, "Tam", "Ash", FAIL, rule="surgery")
    assert (stash(grimdark, "Rats"), on_offer(grimdark, grimdark.ours)) == (["Peg"], [])

    grimdark.battle()
    with refused(grimdark, "Lacks a leg"):
        grimdark.mark("Tam", damage=1)
    operate(grimdark, grimdark.side(grimdark.ours), "Tam", "Ash", PASS, rule="surgery")
    assert grimdark.conditions("Tam") == ["lost_leg:left", "implant:leg:left"]


def test_surgery_is_offered_before_the_sequence_ends(grimdark):
    buy(grimdark, grimdark.ours, "Claw", kind="arm")
    grimdark.battle(Tam={"injuries": ["arm:left"]})
    grimdark.roll("Tam", FAIL)
    side = grimdark.side(grimdark.ours)
    assert (side.finished, on_offer(grimdark, side)) == (False, ["Tam: Fit Claw (left arm)"])
    answering.finish(actor=grimdark.owner, side=side)
    assert again(side).finished


def test_the_benched_and_captives_test_their_old_damage(grimdark):
    hurt(grimdark, "Tam", 2)
    hurt(grimdark, "Wick", 3)
    capture(grimdark, "Wick")
    grimdark.battle(Tam={"benched": True})
    grimdark.roll("Tam", PASS, PASS)
    grimdark.roll("Wick", PASS, FAIL, FAIL)
    assert (grimdark["Tam"].tracks, grimdark["Wick"].tracks) == ({}, {"damage": 2})


def test_only_the_organiser_grants_a_rest(grimdark):
    hurt(grimdark, "Tam", 2)
    with refused(grimdark, "Only an organiser"):
        grimdark.answer(grimdark.ours, rule="grant_rest")
    grimdark.answer(grimdark.ours, rule="grant_rest", actor=grimdark.organiser)
    grimdark.answer(grimdark.ours, PASS, FAIL)
    assert (grimdark["Tam"].tracks, due(grimdark, grimdark.ours)) == ({"damage": 1}, [])


def test_closing_a_step_that_is_done_changes_nothing(grimdark):
    hurt(grimdark, "Tam", 2)
    grimdark.answer(grimdark.ours, rule="grant_rest", actor=grimdark.organiser)
    grimdark.answer(grimdark.ours, FAIL, FAIL)
    with refused(grimdark, "already ended"):
        closing.close_step(
            actor=grimdark.organiser, step=Step.objects.earliest("pk"), reason="Stuck"
        )


def test_being_knocked_out_can_leave_a_grudge_which_is_rolled_once(grimdark):
    knocked_out = {"unconscious": True, "by": grimdark["Rook"].key}
    grimdark.battle(Tam=knocked_out)
    grimdark.roll("Tam", FAIL)
    assert grimdark.value("Tam").conditions[0].about == "Rook"
    grimdark.battle(Tam=knocked_out)
    grimdark.finish()
    assert len(grimdark.rolls()) == 1


def left_behind(group, *fled):
    battle = group.battle(Tam={"left_behind": True, "damage": 2})
    reports.record_result(actor=group.owner, battle=battle, fled=[fighter.key for fighter in fled])


def test_one_left_behind_when_only_their_side_fled_is_kidnapped(grimdark):
    left_behind(grimdark, grimdark.ours)
    grimdark.roll("Tam", PASS, PASS)
    assert grimdark["Tam"].captor == grimdark.theirs


def test_an_avenger_haunts_the_warband_until_killed(grimdark):
    left_behind(grimdark, grimdark.ours, grimdark.theirs)
    grimdark.roll("Tam", 6)
    assert (grimdark["Tam"].status, grimdark.value("Tam").value) == ("avenger", 25)

    battle = grimdark.battle(briefed=True, Ash={"benched": True})
    side = grimdark.side(grimdark.ours)
    assert options(grimdark, side) == ["Wick", "Pip"]
    pages = [battle.get_absolute_url(), reverse("print_briefing", args=[battle.pk])]

    def everyone_reads(said):
        phones = map(client_for, (grimdark.owner, grimdark.rival))
        return all(said in phone.get(page).text for phone in phones for page in pages)

    assert everyone_reads("Tam, an avenger")
    grimdark.answer(side, pick=str(grimdark["Wick"].key))
    grimdark.answer(side, FAIL)
    assert "Tam: on at a neutral edge" in grimdark.rolls()[-1].changed[0]
    assert everyone_reads("Tam: on at a neutral edge")
    reports.record_result(actor=grimdark.owner, battle=battle, winners=[])
    grimdark.answer(side, rule="avenger_died")
    assert grimdark["Tam"].status == "dead"
