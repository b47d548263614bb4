from campaign.services.territories import add_territory
from recovery.battles import reports
from recovery.corrections import correcting
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    correct,
    due,
    last,
    refused,
    standing_rolls,
    state,
    void,
    waiting,
)


def faces(group, name):
    return [roll.faces for roll in standing_rolls(group, name)]


def test_a_correction_is_the_organisers_and_must_change_something(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    with refused(gangs, "Only an organiser"):
        correct(gangs, "Tam", {}, actor=gangs.owner)
    with refused(gangs, "already says"):
        correct(gangs, "Tam", OUT)


def test_a_typo_never_buys_fresh_dice_however_often_it_is_corrected(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    for _ in range(2):
        correct(gangs, "Tam", {})
        assert (gangs["Tam"].status, gangs.side(gangs.ours).finished) == ("active", True)
        correct(gangs, "Tam", OUT)
        assert (gangs["Tam"].status, faces(gangs, "Tam")) == ("dead", [list(DEAD)])


def test_only_a_new_question_needs_new_dice(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CHEST_WOUND)
    correct(gangs, "Tam", {"state": "down"})
    gangs.roll("Tam", 6)
    assert faces(gangs, "Tam") == [[6], list(CHEST_WOUND)]


def test_a_handful_that_shrinks_and_grows_back_keeps_all_its_dice(grimdark):
    grimdark.battle(Tam={"damage": 3})
    grimdark.roll("Tam", 9, 1, 8)
    correct(grimdark, "Tam", {"damage": 1})
    assert grimdark["Tam"].tracks == {"damage": 1}
    correct(grimdark, "Tam", {"damage": 3})
    assert grimdark["Tam"].tracks == {"damage": 2}
    assert faces(grimdark, "Tam") == [[9, 1, 8]]


def test_a_roll_voided_for_fresh_dice_gets_none_from_an_earlier_correction(grimdark):
    grimdark.battle(Tam={"damage": 1})
    grimdark.roll("Tam", 9)
    correct(grimdark, "Tam", {"damage": 2})
    grimdark.roll("Tam", 7)
    correct(grimdark, "Tam", {"damage": 1})
    void(grimdark, last(grimdark, "roll"))
    grimdark.roll("Tam", 2)
    assert faces(grimdark, "Tam") == [[2]]


def test_fresh_dice_are_announced_and_are_for_that_fighter_alone(without):
    group = without("experience", "territories", "trade")
    add_territory(actor=group.owner, warband=group.ours, name="Holestead")
    group.battle(Tam=OUT)
    group.roll("Tam", *DEAD)
    group.answer(group.side(group.ours), 6)
    correct(group, "Tam", OUT, fresh_dice=True)
    assert any("fresh dice" in news for news in waiting(group.rival, "notice"))
    group.roll("Tam", *RECOVERS)
    assert [roll.faces for roll in standing_rolls(group)] == [[6], list(RECOVERS)]


def test_the_owner_cannot_take_back_a_casualty_that_the_organiser_added(gangs):
    gangs.battle()
    gangs.finish()
    correct(gangs, "Tam", OUT)
    with refused(gangs, "only an organiser can correct"):
        gangs.mark("Tam", state="")


def test_a_correction_leaves_the_opponent_nothing_to_redo(group):
    group.battle(Tam=OUT, Rook=OUT)
    group.roll("Tam", *CAPTURED)
    group.roll("Rook", *CAPTURED)
    group.finish()
    before = state(group)
    correct(group, "Tam", {**OUT, "by": group.theirs.key})
    assert (state(group), waiting(group.rival), waiting(group.owner)) == (before, [], [])


def test_correcting_the_result_moves_the_winners_experience(new_group):
    group = new_group("necromunda", {"advances": False})
    battle = group.battle()
    group.roll("Ash", 2)
    group.roll("Vex", 3)
    group.finish()
    correcting.correct_result(
        actor=group.organiser, battle=battle, winners=[group.theirs.key], reason="A typo"
    )
    assert (group["Ash"].experience, group["Vex"].experience) == (23, 34)
    assert due(group, group.side(group.ours)) == due(group, group.side(group.theirs)) == []


def test_correcting_who_fled_changes_the_fate_of_one_left_behind(grimdark):
    battle = grimdark.battle(Tam={"left_behind": True, "injuries": ["gut"]})
    reports.record_result(actor=grimdark.owner, battle=battle, fled=[grimdark.ours.key])
    grimdark.roll("Tam", 1)
    correcting.correct_result(
        actor=grimdark.organiser, battle=battle, winners=[grimdark.ours.key], reason="A typo"
    )
    grimdark.answer(grimdark.side(grimdark.ours), pick="nobody")
    assert (grimdark["Tam"].status, grimdark.conditions("Tam")) == ("active", ["gut_scar"])
