"""What a condition or a wound does goes with it, and nothing else does."""

import pytest
from django.urls import reverse

from campaign.services import rulings
from campaign.services.hiring import Recruit, hire
from campaign.services.house_rules import change_tables
from recovery.battles.calendar import coming, move_date
from recovery.corrections.house_results import give_house_result
from rulesets.core.fighters import Condition, Item
from tests.cast import client_for
from tests.moves import (
    OUT,
    afflict,
    correct,
    due,
    last,
    refused,
    standing_rolls,
    stash,
    state,
    void,
)
from tests.rulesets.bench import d6, own

CHART = d6(
    own(1, 2, "Laid Up", {"do": "miss", "amount": 3}),
    own(3, 4, "Winded", {"do": "miss", "amount": 2}),
    own(
        5, 6, "Shaken", {"do": "stat", "stat": "ld", "amount": -1}, {"do": "credits", "amount": -10}
    ),
)


@pytest.fixture
def house(gangs):
    change_tables(actor=gangs.organiser, tables={"serious_injuries": CHART})
    return gangs


def lift(group, name, condition):
    row = group[name].conditions.filter(name=condition).latest("pk")
    rulings.lift_condition(actor=group.organiser, condition=row, reason="A mistake")


def give(group, name, result):
    give_house_result(
        actor=group.organiser, fighter=group[name], name=f"serious_injuries/{result}", reason="Fell"
    )


def unfit(group, name):
    return group.campaign.game.unfit(group.value(name))


def test_a_lifted_condition_no_longer_benches(house):
    house.battle(Tam=OUT)
    house.roll("Tam", 1)
    assert unfit(house, "Tam") == "Misses 3 battles"
    lift(house, "Tam", "laid_up")
    house.battle(Tam=OUT)
    assert due(house, house.side(house.ours)) == ["Tam: Serious injury"]


def test_lifting_one_of_two_leaves_what_is_left_of_the_other(house):
    give(house, "Tam", "laid_up")
    give(house, "Tam", "winded")
    house.battle()
    house.finish()
    lift(house, "Tam", "laid_up")
    assert unfit(house, "Tam") == "Misses 1 battle"


def test_a_ruling_can_give_a_house_result_with_all_that_it_does(house):
    client, url = client_for(house.organiser), reverse("add_condition", args=[house["Tam"].pk])
    before = state(house)
    assert "Shaken" in client.get(url).text
    client.post(url, {"name": "serious_injuries/shaken", "reason": "Fell off a gantry"})
    assert (house.stats("Tam")["ld"], house["Rats"].credits) == (6, 490)
    void(house, last(house, "ruling"))
    assert state(house) == before


def test_a_second_blind_eye_by_ruling_retires(group):
    afflict(group, "Tam", "blinded_eye:left", "blinded_eye:left")
    assert group["Tam"].status == "active"
    afflict(group, "Tam", "blinded_eye:right")
    assert (group["Tam"].status, stash(group, "Rats")) == ("retired", ["Tam's gun"])


@pytest.mark.parametrize(("offsets", "status"), [("", "retired"), ("blinded_eye:left", "active")])
def test_a_veteran_who_is_entered_blind_retires_unless_an_item_makes_up_for_it(
    group, offsets, status
):
    eyes = [Condition("blinded_eye:left"), Condition("blinded_eye:right")]
    veteran = Recruit(
        "Odo", "Ganger", experience=40, conditions=eyes, equipment=[Item(0, "Eye", offsets=offsets)]
    )
    hire(actor=group.owner, warband=group.ours, recruits=[veteran])
    assert group["Odo"].status == status


def doom(group):
    """Tam survives the field, fails his CON, finds no healer, and will die on day 13."""
    battle = group.battle(group.ours, Tam={"level": "mortal"})
    side = group.side(group.ours)
    group.answer(side, pick="field")
    group.roll("Tam", 5, 19)
    group.answer(side, pick="none")
    group.roll("Tam", 19, 6, 6)
    assert foretold(group) == [("Dies", 13)]
    return battle


def foretold(group):
    return [(event.text, event.day) for _, event in coming(group.campaign)]


def test_a_knight_whose_dying_is_lifted_lives_on_to_his_next_chirurgery(pendragon):
    doom(pendragon)
    lift(pendragon, "Tam", "dying")
    move_date(actor=pendragon.organiser, to=20)
    assert (pendragon["Tam"].status, foretold(pendragon)) == ("active", [("Needs Chirurgery", 91)])


def test_lifting_the_wound_ends_what_was_to_come_of_it(pendragon):
    doom(pendragon)
    lift(pendragon, "Tam", "mortal")
    move_date(actor=pendragon.organiser, to=20)
    assert (pendragon["Tam"].status, foretold(pendragon)) == ("active", [])


def test_a_wound_added_to_a_finished_battle_cancels_no_death(pendragon):
    doom(pendragon)
    with refused(pendragon, "has begun to recover"):
        pendragon.mark("Tam", level="injured")
    pendragon.mark("Wick", level="injured")
    assert foretold(pendragon) == [("Dies", 13)]


def test_a_wound_corrected_and_put_back_buys_no_fresh_rolls(pendragon):
    doom(pendragon)
    faces = [roll.faces for roll in standing_rolls(pendragon)]
    correct(pendragon, "Tam", {"level": "injured"})
    correct(pendragon, "Tam", {"level": "mortal"})
    assert (foretold(pendragon), [roll.faces for roll in standing_rolls(pendragon)]) == (
        [("Dies", 13)],
        faces,
    )


def test_a_wound_in_an_earlier_battle_leaves_the_later_ones_death_foretold(pendragon):
    earlier = pendragon.battle(pendragon.ours)
    doom(pendragon)
    correct(pendragon, "Tam", {"level": "wounded"}, earlier)
    pendragon.latest = earlier
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 15, 1)
    assert (foretold(pendragon), pendragon.side(pendragon.ours).finished) == ([("Dies", 13)], True)


def test_battles_that_were_missed_are_not_missed_again_after_a_correction(house):
    first = house.battle(Tam=OUT)
    house.roll("Tam", 3)
    for _ in range(2):
        house.battle()
        house.finish()
    correct(house, "Tam", {"state": "down"}, first)
    house.latest = first
    house.roll("Tam", 6)
    assert (house.conditions("Tam"), unfit(house, "Tam")) == (["winded"], "")


def test_no_player_adds_a_wound_over_rolls_that_were_made_on_the_calendar_since(pendragon):
    pendragon.battle(pendragon.ours, Tam={"level": "injured"})
    pendragon.answer(side := pendragon.side(pendragon.ours), pick="none")
    pendragon.roll("Tam", 20)
    pendragon.answer(side, pick="none")
    pendragon.battle(pendragon.ours)
    pendragon.finish(pendragon.ours)
    move_date(actor=pendragon.organiser, to=7)
    pendragon.answer(pendragon.ours, pick="hired", number=5)
    pendragon.answer(pendragon.ours, 20)
    with refused(pendragon, "has rolled for his recovery since"):
        pendragon.mark("Tam", level="injured")


def test_experience_that_a_house_result_takes_away_leaves_no_advance_to_spare(group):
    amnesia = d6(own(1, 6, "Amnesia", {"do": "experience", "amount": -20}))
    change_tables(actor=group.organiser, tables={"serious_injuries": amnesia})
    group.battle(Tam=OUT)
    group.roll("Tam", 1, 1)
    assert (group["Tam"].experience, group["Tam"].steps.filter(rule="advances").count()) == (2, 0)
