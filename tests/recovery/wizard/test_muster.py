"""A battle is settled from what was true when the fighting ended."""

import pytest

from campaign.services import equipment, rulings
from campaign.services.fighters import dismiss, edit_fighter
from campaign.services.hiring import Recruit, hire
from campaign.services.warbands import appoint
from recovery.battles import opening, reports
from recovery.battles.missed import add_to_muster
from recovery.battles.summary import summarise
from recovery.captives import captors
from tests.cast import again, client_for
from tests.forms import says
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    afflict,
    buy,
    capture,
    due,
    enlist,
    gun,
    lands,
    last,
    options,
    refused,
    stash,
    void,
)

ENMITY = (5, 6)


def kill(group, name):
    rulings.set_status(actor=group.organiser, fighter=group[name], status="dead", reason="Fell")


def hatreds(group, name):
    return [condition.about for condition in group.value(name).conditions]


def test_hiring_before_the_rolls_changes_neither_the_gap_nor_who_fought(group):
    buy(group, group.theirs, "Plasma", 363, on="Rook")
    group.battle(winner=group.theirs)
    enlist(group, group.ours, "Brick", type_="Heavy", cost=400)
    group.roll("Tam", 1)
    group.finish()
    assert (group["Tam"].experience, group["Brick"].experience) == (21 + 1 + 5, 0)


@pytest.mark.parametrize("first", ["Tam", "Rook"])
def test_the_gap_is_the_same_whoever_rolls_or_shops_first(group, first):
    buy(group, group.theirs, "Plasma", 100, on="Rook")
    group.battle(winner=None)
    buy(group, group[first].warband, "Cannon", 400, on=first)
    for name in sorted(["Tam", "Rook"], key=lambda name: name != first):
        group.roll(name, 1)
    assert (group["Tam"].experience, group["Rook"].experience) == (24, 22)


def test_a_captive_who_is_released_before_the_rolls_took_no_part(group):
    capture(group, "Tam")
    group.battle()
    captors.release(actor=group.rival, captive=group["Tam"])
    with refused(group, "Tam took no part. Held captive"):
        group.mark("Tam", **OUT)
    group.finish()
    assert group["Tam"].experience == 21


def test_a_battle_with_a_briefing_is_mustered_at_its_first_result(group):
    battle = group.battle(briefed=True)
    enlist(group, group.ours, "Early")
    reports.record_result(actor=group.owner, battle=battle, winners=[])
    enlist(group, group.ours, "Late")
    reports.record_result(actor=group.owner, battle=battle, winners=[group.ours.key])
    names = due(group, group.side(group.ours))
    assert ("Early: Experience" in names, "Late: Experience" in names) == (True, False)


def test_a_pendragon_battle_is_mustered_when_it_is_opened(pendragon):
    pendragon.battle(pendragon.ours, briefed=True)
    enlist(pendragon, pendragon.ours, "Late", type_="Knight")
    with refused(pendragon, "Not on the books for this battle"):
        pendragon.mark("Late", level="wounded")


def test_enmity_is_for_the_leader_on_the_day_and_not_his_successor(gangs):
    gangs.battle(Tam=OUT, Vex=OUT)
    gangs.roll("Vex", *DEAD)
    appoint(actor=gangs.rival, fighter=gangs["Rook"], post="leader")
    gangs.roll("Tam", *ENMITY, 3)
    assert hatreds(gangs, "Tam") == ["Vex"]


def test_enmity_is_not_for_a_leader_who_was_already_dead(gangs):
    kill(gangs, "Vex")
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *ENMITY, 3)
    assert hatreds(gangs, "Tam") == ["the leader of Crows"]


def test_who_did_it_lists_those_who_were_there(gangs):
    kill(gangs, "Nib")
    gangs.battle(Tam=OUT, Rook=OUT)
    gangs.roll("Rook", *DEAD)
    enlist(gangs, gangs.theirs, "Newcomer")
    gangs.roll("Tam", *ENMITY, 1)
    assert options(gangs, gangs.side(gangs.ours)) == ["Vex", "Rook", "Moth", "Nobody knows"]


def test_one_who_has_left_since_gains_nothing_but_counts_as_a_worker(group):
    lands(group, "Settlement", "Settlement")
    group.battle()
    dismiss(actor=group.owner, fighter=group["Tam"])
    group.finish()
    assert (group["Tam"].experience, group["Rats"].credits) == (21, 530)


def test_a_casualty_who_has_left_since_holds_nobody_up(group):
    group.latest = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    reports.record_result(actor=group.rival, battle=group.latest, winners=[])
    group.mark("Tam", group.rival, **OUT)
    dismiss(actor=group.owner, fighter=group["Tam"])
    group.finish()
    assert group.side(group.ours).finished


def test_a_death_loses_what_he_carried_on_the_day(gangs):
    gangs.battle()
    equipment.move(actor=gangs.owner, item=gun(gangs, "Tam"), to=gangs["Wick"])
    buy(gangs, gangs.ours, "Sword", on="Tam")
    gangs.mark("Tam", **OUT)
    gangs.roll("Tam", *DEAD)
    assert (gun(gangs, "Tam").gone, stash(gangs, "Rats")) == ("lost", ["Sword"])


def test_experience_that_is_typed_in_earns_no_advance_in_the_next_battle(group):
    group.battle()
    group.roll("Tam", 5)
    group.finish()
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"experience": 33})
    group.battle()
    group.roll("Tam", 1)
    assert (group["Tam"].experience, "Tam: Advance" in due(group, group.side(group.ours))) == (
        34,
        False,
    )


@pytest.mark.parametrize(("then", "typed", "advance"), [(21, 30, False), (30, 21, True)])
def test_experience_that_is_typed_in_before_the_rolls_moves_no_threshold(
    group, then, typed, advance
):
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"experience": then})
    group.battle()
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"experience": typed})
    group.roll("Tam", 2)
    assert group["Tam"].experience == typed + 2
    assert ("Tam: Advance" in due(group, group.side(group.ours))) == advance


def test_starting_experience_is_rolled_once_and_counts_wherever_it_is_rolled(group):
    hire(actor=group.owner, warband=group.ours, recruits=[Recruit("New", "Ganger")])
    group.battle(winner=None)
    group.answer(group.ours, 3, name="New")
    group.roll("New", 1)
    assert group["New"].experience == 24
    group.finish()
    assert (group["New"].experience, group.conditions("New")) == (24, [])


def owing(group, eels):
    """The Eels name Rats in a battle, while Rats still owe rolls for Tam, Wick and Ash."""
    actor, warband = eels
    group.battle(Tam=OUT, Wick=OUT, Ash=OUT)
    group.roll("Wick", 2, 1, 2, *CHEST_WOUND)
    battle = opening.open_battle(actor=actor, warbands=[warband, group.ours])
    reports.record_result(actor=actor, battle=battle, winners=[])
    return battle


def test_rolls_that_were_owed_update_the_sides_own_muster(group, third):
    later = owing(group, eels := third(group))
    group.roll("Wick", 3, 2)
    group.roll("Tam", *CAPTURED)
    group.roll("Ash", *DEAD)
    group.roll("Wick", 6)
    group.finish(group.ours)
    group.latest = later
    group.mark("Wick", **OUT)
    group.roll("Wick", *RECOVERS)
    names = due(group, group.side(group.ours))
    assert [name for name in names if "Experience" in name] == [
        "Wick: Experience",
        "Pip: Experience",
    ]
    wick = group["Wick"].steps.latest("pk").start.fighter
    assert (wick.experience, [condition.name for condition in wick.conditions]) == (
        27,
        ["chest_wound", "shell_shock"],
    )

    group.mark("Fin", **OUT)
    group.roll("Fin", *ENMITY, 3)
    group.answer(group.side(eels[1]), 1, name="Gill")
    assert (hatreds(group, "Fin"), group["Gill"].experience) == (["Ash"], 21 + 1 + 1)


def test_two_battles_that_are_rolled_out_of_order_give_each_advance_once(group, third):
    actor, eels = third(group)
    edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"experience": 28})
    first = opening.open_battle(actor=actor, warbands=[eels, group.ours])
    reports.record_result(actor=actor, battle=first, winners=[])
    for battle in (group.battle(winner=None), first):
        group.latest = battle
        group.roll("Tam", 4)
        group.finish(group.ours)
    assert (group["Tam"].experience, len(group.conditions("Tam"))) == (36, 1)


def test_someone_whom_the_muster_missed_can_be_added_which_is_flagged(group):
    battle = group.battle(winner=None)
    group.roll("Rook", 1)
    (odo,) = enlist(group, group.ours, "Odo", cost=100)
    side = group.side(group.ours)
    assert "Add Odo" in says(client_for(group.owner).get(battle.get_absolute_url()))
    add_to_muster(actor=group.owner, side=side, key=odo.key)
    with refused(group, "in the muster already"):
        add_to_muster(actor=group.owner, side=side, key=odo.key)
    group.roll("Odo", 2)
    assert (group["Odo"].experience, group["Rook"].experience) == (2, 21 + 1 + 2)
    assert summarise(group.tasks(side)[0]).flags == [
        "Odo was added to the muster of Rats, after it was taken"
    ]
    (late,) = enlist(group, group.ours, "Late")
    with refused(group, "its muster is closed"):
        add_to_muster(actor=group.owner, side=again(side), key=late.key)


def test_a_territory_counts_only_if_it_was_held_or_is_added(group):
    group.battle()
    lands(group, "Settlement", "Slag")
    key = group.ours.territories.get(name="Settlement").key
    add_to_muster(actor=group.owner, side=group.side(group.ours), key=key)
    group.finish()
    income = group.ours.steps.get(rule="income")
    assert [land[:2] for land in income.start.facts["territories"]] == [["Settlement", "30"]]
    assert income.outcome["credits"] == 20


def test_a_second_blind_eye_retires_a_fighter_who_lost_the_first_after_the_muster(gangs):
    gangs.battle()
    afflict(gangs, "Tam", "blinded_eye:left")
    gangs.mark("Tam", **OUT)
    gangs.roll("Tam", 2, 6, 6)
    assert (gangs["Tam"].status, stash(gangs, "Rats")) == ("retired", ["Tam's gun"])


@pytest.mark.parametrize(("first", "then"), [(CHEST_WOUND, (3, 2)), (DEAD, RECOVERS)])
def test_an_owed_roll_that_is_made_again_counts_once(gangs, third, first, then):
    actor, eels = third(gangs)
    gangs.battle(Tam=OUT, Wick=OUT)
    gangs.roll("Tam", *first)
    later = opening.open_battle(actor=actor, warbands=[eels, gangs.ours])
    reports.record_result(actor=actor, battle=later, winners=[])
    void(gangs, last(gangs, "roll"))
    gangs.roll("Tam", *then)
    gangs.roll("Wick", *RECOVERS)
    gangs.latest, as_he_is = later, gangs.value("Tam")
    gangs.mark("Tam", **OUT)
    gangs.roll("Tam", *RECOVERS)
    assert gangs["Tam"].steps.latest("pk").start.fighter == as_he_is


@pytest.mark.parametrize(("released", "fights"), [("before", True), ("after", False)])
def test_one_captured_in_an_owed_battle_fights_only_if_he_was_home_in_time(
    gangs, third, released, fights
):
    actor, eels = third(gangs)
    gangs.battle(Tam=OUT, Wick=OUT)
    gangs.roll("Tam", *CAPTURED)
    if released == "before":
        captors.release(actor=gangs.rival, captive=gangs["Tam"])
    later = opening.open_battle(actor=actor, warbands=[eels, gangs.ours])
    reports.record_result(actor=actor, battle=later, winners=[])
    if released == "after":
        captors.release(actor=gangs.rival, captive=gangs["Tam"])
    gangs.roll("Wick", *RECOVERS)
    gangs.latest = later
    gangs.finish(gangs.ours)
    assert (gangs["Tam"].key in gangs.side(gangs.ours).muster.fit) == fights
