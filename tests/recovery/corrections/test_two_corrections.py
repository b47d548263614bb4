"""Corrections that meet: two battles and one fighter, or one fact put right and put back."""

import pytest

from campaign.services.fighters import dismiss
from recovery.battles.disbanding import disband
from recovery.captives.offers import decline_offer
from recovery.models import Deal
from tests.cast import INJURIES_ONLY, again
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    correct,
    due,
    enlist,
    lands,
    last,
    offer,
    refused,
    spend_all,
    standing_rolls,
    void,
)
from tests.recovery.corrections.test_deleting import delete
from tests.recovery.corrections.test_staying_in_its_battle import (
    mission,
    play,
    purses,
    ransom,
    rest,
)


def turns_out(group, battle, name, *faces):
    correct(group, name, OUT, battle)
    group.latest = battle
    group.roll(name, *faces)


def test_undoing_a_capture_does_not_undo_a_death_from_another_battle(gangs):
    first, second = play(gangs), play(gangs, Tam=CAPTURED)
    turns_out(gangs, first, "Tam", *DEAD)
    correct(gangs, "Tam", {}, second)
    assert gangs["Tam"].status == "dead"


def test_a_captive_who_died_after_all_is_held_again_if_he_did_not(gangs):
    first, _ = play(gangs), play(gangs, Tam=CAPTURED)
    turns_out(gangs, first, "Tam", *DEAD)
    correct(gangs, "Tam", {}, first)
    assert gangs["Tam"].captor == gangs.theirs


@pytest.mark.parametrize("deleting", [False, True])
def test_undoing_a_swap_holds_nobody_for_a_capture_that_never_was(gangs, deleting):
    battles = {"Tam": play(gangs, Tam=CAPTURED), "Rook": play(gangs, Rook=CAPTURED)}
    for name, battle in battles.items():
        delete(gangs, battle) if deleting else correct(gangs, name, {}, battle)
    assert (gangs["Tam"].status, gangs["Rook"].status) == ("active", "active")


def test_nobody_is_swapped_for_a_capture_that_never_was(gangs):
    first, second = play(gangs, Tam=CAPTURED), play(gangs)
    correct(gangs, "Tam", {}, first)
    turns_out(gangs, second, "Rook", *CAPTURED)
    assert gangs["Rook"].captor == gangs.ours


def test_a_captive_from_before_who_would_have_been_swapped_has_his_ransom_returned_once(gangs):
    first, second = play(gangs, Tam=CAPTURED), play(gangs)
    ransom(gangs, 80)
    turns_out(gangs, second, "Rook", *CAPTURED)
    assert (gangs["Rook"].status, purses(gangs)) == ("active", (500, 500))
    correct(gangs, "Tam", {}, first)
    assert purses(gangs) == (500, 500)


def test_a_price_that_could_not_be_paid_again_does_not_go_back_again(gangs):
    play(gangs, Tam=CAPTURED)
    ransom(gangs, 80)
    correct(gangs, "Tam", {})
    spend_all(gangs, gangs.ours)
    for facts in (OUT, {}):
        correct(gangs, "Tam", facts)
        assert purses(gangs) == (0, 500)


def test_one_who_did_not_die_rolls_what_he_was_spared_while_dead(gangs):
    first, second = play(gangs, Tam=CHEST_WOUND), play(gangs, Tam=DEAD)
    void(gangs, standing_rolls(gangs, "Tam")[0].entry)
    correct(gangs, "Tam", {}, second)
    assert due(gangs, first.sides.get(warband=gangs.ours)) == ["Tam: Serious injury"]


def test_one_who_died_in_two_battles_is_back_only_when_he_died_in_neither(gangs):
    first = play(gangs, Tam=DEAD)
    correct(gangs, "Tam", {})
    second = play(gangs, Tam=DEAD)
    correct(gangs, "Tam", OUT, first)
    correct(gangs, "Tam", {}, second)
    assert gangs["Tam"].status == "dead"
    correct(gangs, "Tam", {}, first)
    assert (gangs["Tam"].status, len(gangs.value("Tam").items)) == ("active", 1)


def test_what_overtook_a_correction_cannot_be_voided(gangs, grimdark):
    play(gangs, Tam=DEAD)
    correct(gangs, "Tam", {})
    dismiss(actor=gangs.owner, fighter=gangs["Tam"])
    correct(gangs, "Tam", OUT)
    mission(grimdark, 9, 9, 9, damage=3)
    rest(grimdark, 1, 1, 1)
    correct(grimdark, "Tam", {})
    for group, action in ((gangs, "dismiss"), (grimdark, "step")):
        with refused(group, "rests on that"):
            void(group, last(group, action))


def test_a_captive_who_died_after_all_leaves_his_deal(grimdark):
    first = mission(grimdark)
    mission(grimdark, dragged_off=True)
    ransom(grimdark, 70)
    correct(grimdark, "Tam", {"injuries": ["head"]}, first)
    grimdark.latest = first
    grimdark.roll("Tam", 10)
    grimdark.finish(grimdark.ours)
    assert (grimdark["Tam"].status, purses(grimdark)) == ("dead", (500, 500))
    correct(grimdark, "Tam", {}, first)
    assert (grimdark["Tam"].status, purses(grimdark)) == ("captured", (430, 500))
    assert not Deal.objects.get().ended


def test_nobody_is_held_whose_gang_has_disbanded(gangs):
    play(gangs, Tam=CAPTURED, Rook=CAPTURED)
    disband(actor=gangs.rival, warband=gangs.theirs)
    correct(gangs, "Tam", {})
    assert gangs["Rook"].status == "active"


def test_each_miner_who_was_never_captured_leaves_the_mine(new_group):
    group = new_group("necromunda", {**INJURIES_ONLY, "territories": True})
    (mine,) = lands(group, "Mine Workings", of=group.theirs)
    play(group, Tam=CAPTURED, Wick=CAPTURED)
    for name in ("Tam", "Wick"):
        decline_offer(actor=group.owner, offer=offer(group, group.theirs, 80, name))
        group.answer(group.theirs, name=name, rule="mine", pick=str(mine.key))
    for name, left in (("Tam", 1), ("Wick", 0)):
        correct(group, name, {})
        assert again(mine).labourers == left


def test_a_deleted_battle_holds_no_void_up(gangs):
    enlist(gangs, gangs.ours, "New")
    delete(gangs, play(gangs, New=CAPTURED))
    void(gangs, last(gangs, "hire"))
    assert gangs.ours.fighters.count() == 4
