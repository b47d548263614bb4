"""A correction or a void, when the fighter has lived on."""

import pytest

from campaign.services.fighters import edit_fighter
from recovery.captives import captors
from recovery.wizard import answering
from tests.moves import CHEST_WOUND, DEAD, OUT, buy, correct, due, last, on_offer, void

CUT = {"damage": 2, "injuries": ["arm:left"]}


def played(group, *faces, **facts):
    battle = group.battle(Tam=facts)
    group.roll("Tam", *faces)
    group.finish()
    return battle


def go_back_to(group, battle, *faces):
    group.latest = battle
    group.roll("Tam", *faces)


def test_a_step_that_is_reopened_for_one_who_has_died_since_asks_nothing(gangs):
    first = played(gangs, 2, 1, 1, *CHEST_WOUND, **OUT)
    die = last(gangs, "roll")
    played(gangs, *DEAD, **OUT)
    void(gangs, die)
    assert (gangs["Tam"].status, due(gangs, first.sides.get(warband=gangs.ours))) == ("dead", [])


def test_a_hit_that_is_corrected_while_he_is_dead_counts_if_the_death_is_voided(group):
    first = played(group, 1)
    group.battle(Tam=OUT)
    group.roll("Tam", *DEAD)
    correct(group, "Tam", {"hits": 1}, first)
    void(group, last(group, "roll"))
    assert group["Tam"].experience == 27


def test_damage_that_has_healed_does_not_come_back(grimdark):
    first = played(grimdark, 9, 9, damage=2)
    played(grimdark, 1, 1)
    correct(grimdark, "Tam", CUT, first)
    go_back_to(grimdark, first, 1)
    assert (grimdark["Tam"].tracks, grimdark.conditions("Tam")) == ({}, ["arm_scar:left"])


def test_correcting_an_old_mission_wakes_nobody(grimdark):
    first = played(grimdark, 9, 1, damage=2)
    played(grimdark, *[9] * 6, damage=5)
    correct(grimdark, "Tam", {"damage": 3}, first)
    go_back_to(grimdark, first, 9)
    assert grimdark["Tam"].tracks == {"damage": 7, "unconscious": True}


@pytest.mark.parametrize(("damage", "faces"), [(1, ()), (3, (9,))])
def test_a_captives_damage_is_corrected_without_undoing_his_release(grimdark, damage, faces):
    first = played(grimdark, 9, 9, damage=2, dragged_off=True)
    captors.release(actor=grimdark.rival, captive=grimdark["Tam"])
    correct(grimdark, "Tam", {"damage": damage, "dragged_off": True}, first)
    grimdark.roll("Tam", *faces)
    assert (grimdark["Tam"].status, grimdark["Tam"].tracks) == ("active", {"damage": damage})
    assert grimdark.side(grimdark.ours).finished


def test_a_correction_does_not_revive_a_captive_who_was_killed(grimdark):
    first = played(grimdark, 9, 9, damage=2, dragged_off=True)
    grimdark.answer(grimdark.theirs, name="Tam", rule="kill")
    correct(grimdark, "Tam", {**CUT, "dragged_off": True}, first)
    assert (grimdark["Tam"].status, grimdark.side(grimdark.ours).finished) == ("dead", True)


def test_a_correction_buys_no_second_try_at_surgery(grimdark):
    buy(grimdark, grimdark.ours, "Claw", kind="arm")
    grimdark.battle(Tam=CUT)
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Tam", 10, 9, 9)
    grimdark.answer(side, rule="surgery", pick=str(grimdark["Ash"].key))
    grimdark.answer(side, 10, rule="surgery")
    correct(grimdark, "Tam", {**CUT, "damage": 3})
    grimdark.roll("Tam", 9)
    answering.finish(actor=grimdark.owner, side=side)
    assert on_offer(grimdark, grimdark.ours) == ["Rats: Grant a rest"]


def test_correcting_the_surgeon_buys_no_second_choice_of_surgeon(grimdark):
    edit_fighter(actor=grimdark.owner, fighter=grimdark["Wick"], changes={"sagacity": 7})
    buy(grimdark, grimdark.ours, "Brain", kind="brain")
    grimdark.battle(Ash=CUT, Tam={"injuries": ["head"]})
    side = grimdark.side(grimdark.ours)
    grimdark.roll("Ash", 1, 9, 9)
    grimdark.roll("Tam", 10)
    grimdark.answer(side, name="Tam", pick=str(grimdark["Ash"].key))
    grimdark.roll("Tam", 6)
    correct(grimdark, "Ash", {**CUT, "damage": 3})
    assert due(grimdark, side) == ["Ash: Recovery"]
    grimdark.roll("Ash", 9)
    assert (grimdark["Tam"].status, due(grimdark, side)) == ("dead", [])
