from campaign.services.fighters import dismiss
from campaign.services.warbands import found_warband
from recovery.battles import opening, reports, taking_part
from recovery.wizard import answering
from tests.cast import again
from tests.moves import CAPTURED, OUT, RECOVERS, capture, entries, last, refused, waiting


def named(group):
    """The rival names our warband in a battle, and drafts a casualty for it."""
    group.latest = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    reports.record_result(actor=group.rival, battle=group.latest, winners=[group.theirs.key])
    group.mark("Tam", group.rival, **OUT)
    return group.side(group.ours)


def test_a_battle_that_i_never_joined_does_not_bind_me(gangs, third):
    side = named(gangs)
    with refused(gangs, "for Rats to answer"):
        gangs.answer(side, actor=gangs.rival)
    dismiss(actor=gangs.owner, fighter=gangs["Tam"])
    gangs.battle(gangs.ours, third(gangs)[1])
    taking_part.decline_battle(actor=gangs.owner, side=side)
    assert again(side).state == "declined"


def test_rolling_joins_the_battle(gangs):
    side = named(gangs)
    gangs.roll("Tam", *RECOVERS)
    assert (again(side).state, again(side).finished) == ("joined", True)
    with refused(gangs, "already answered"):
        taking_part.decline_battle(actor=gangs.owner, side=side)


def test_a_battle_needs_a_warband_of_my_own(gangs):
    with refused(gangs, "of your own"):
        opening.open_battle(actor=gangs.owner, warbands=[gangs.theirs])


def test_a_warband_cannot_fight_itself(gangs):
    battle = opening.open_battle(actor=gangs.owner, warbands=[gangs.ours, gangs.ours])
    assert battle.title == "Rats v The enemy"


def test_an_outside_force_can_take_a_captive(gangs):
    gangs.battle(gangs.ours, Tam=OUT)
    gangs.roll("Tam", *CAPTURED)
    assert gangs["Tam"].captor.outside


def test_one_person_may_own_both_sides(gangs):
    second = gangs.warband(gangs.owner, "Mice", ["Nip"])
    gangs.battle(gangs.ours, second, Tam=OUT, Nip=OUT)
    gangs.finish(gangs.ours, second)
    assert not any("behalf" in entry.data.flags for entry in entries(gangs))


def test_my_own_rolls_hold_up_my_next_battle_and_an_opponents_do_not(gangs, third):
    _, eels = third(gangs)
    gangs.battle(Tam=OUT, Rook=OUT)
    with refused(gangs, "Rats still has rolls to make"):
        opening.open_battle(actor=gangs.owner, warbands=[gangs.ours, eels])
    gangs.roll("Tam", *RECOVERS)
    assert gangs.battle(gangs.ours, eels).title == "Rats v Eels"


def test_a_side_with_nothing_to_roll_is_finished_by_its_next_battle(gangs):
    gangs.battle()
    side = gangs.side(gangs.ours)
    gangs.battle()
    assert again(side).finished


def test_a_swap_set_off_by_joining_the_next_battle_happens_once(gangs):
    capture(gangs, "Wick")
    gangs.battle(Rook=OUT)
    gangs.roll("Rook", *CAPTURED)
    side = named(gangs)
    answering.finish(actor=gangs.rival, side=gangs.side(gangs.theirs))
    gangs.roll("Tam", *RECOVERS)
    assert len(entries(gangs, "swap")) == 1
    assert gangs["Wick"].key in again(side).muster.fit


def test_a_battle_can_be_called_off_until_its_first_roll(gangs):
    opening.call_off(actor=gangs.rival, battle=gangs.battle(Tam=OUT))
    assert waiting(gangs.owner) == []
    with refused(gangs, "called off"):
        gangs.mark("Wick", **OUT)
    battle = gangs.battle(Tam=OUT)
    gangs.roll("Tam", *RECOVERS)
    with refused(gangs, "recovery has begun"):
        opening.call_off(actor=gangs.rival, battle=battle)


def test_a_bystander_can_neither_report_nor_call_off(gangs, third):
    bystander, _ = third(gangs)
    battle = gangs.battle()
    with refused(gangs, "Only those who are in it"):
        opening.call_off(actor=bystander, battle=battle)
    with refused(gangs, "Only those who are in it"):
        gangs.mark("Tam", bystander, **OUT)


def test_an_opponent_may_roll_for_me_in_one_battle_and_it_shows(gangs):
    gangs.battle(Tam=OUT)
    taking_part.set_proxy(actor=gangs.owner, side=gangs.side(gangs.ours), allowed=True)
    gangs.roll("Tam", *RECOVERS, actor=gangs.rival)
    assert gangs.rolls()[-1].behalf
    gangs.battle(Tam=OUT)
    with refused(gangs, "for Rats to answer"):
        gangs.roll("Tam", *RECOVERS, actor=gangs.rival)


def test_a_player_acting_for_a_warband_that_the_organiser_keeps_is_flagged(gangs):
    kept = found_warband(actor=gangs.organiser, name="Kept", owned=False)
    gangs.battle(gangs.ours, kept)
    taking_part.set_proxy(actor=gangs.organiser, side=gangs.side(kept), allowed=True)
    assert not last(gangs).flagged
    answering.finish(actor=gangs.owner, side=gangs.side(kept))
    assert last(gangs, "confirm").flagged
