import pytest

from campaign.services import fighters
from campaign.services.hiring import Recruit, hire
from rulesets.core.fighters import Condition, Item
from tests.moves import CHEST_WOUND, OUT, afflict, capture, due, last, refused, stash


def test_a_hire_is_filled_in_from_the_type_and_paid_for(group):
    recruit = Recruit("Bolt", "Heavy", equipment=[Item(0, "Stubber", 120)])
    hire(actor=group.owner, warband=group.ours, recruits=[recruit])
    assert (group["Rats"].credits, group.value("Bolt").value) == (320, 180)
    assert group.stats("Bolt")["bs"] == 3


def test_ten_are_hired_together_or_not_at_all(group):
    recruits = [Recruit(f"No. {n}", "Heavy") for n in range(10)]
    with refused(group, "costs 600 credits"):
        hire(actor=group.owner, warband=group.ours, recruits=recruits)


def test_a_veterans_injuries_are_not_deducted_twice(group):
    veteran = Recruit("Old", "Ganger", {"t": 2}, 40, conditions=[Condition("chest_wound")])
    hire(actor=group.owner, warband=group.ours, recruits=[veteran], pay=False)
    assert (group.stats("Old")["t"], group["Old"].base["t"]) == (2, 3)


def test_a_recruit_rolls_starting_experience_which_earns_no_advance(group):
    hire(actor=group.owner, warband=group.ours, recruits=[Recruit("New", "Ganger")])
    group.answer(group.ours, 4)
    assert group["New"].experience == 24
    assert group.rolls()[-1].purpose == "Starting experience"
    assert (due(group, group.ours), group["New"].tracks) == ([], {})


def test_an_edit_sets_the_current_value_and_keeps_the_injury(group):
    afflict(group, "Tam", "chest_wound")
    fighters.edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"t": 4})
    assert (group.stats("Tam")["t"], group["Tam"].base["t"]) == (4, 5)
    assert str(last(group)) == "Edited Tam: T from 2 to 4"


def test_an_edit_cannot_give_a_type_that_the_game_lacks(group):
    with refused(group, "needs a type"):
        fighters.edit_fighter(actor=group.owner, fighter=group["Tam"], changes={"type": "King"})


def test_the_dismissed_leave_their_equipment_and_the_rating(group):
    rating = group.rating("Rats")
    fighters.dismiss(actor=group.owner, fighter=group["Tam"])
    assert stash(group, "Rats") == ["Tam's gun"]
    assert group.rating("Rats") == rating - (50 + 25 + 21)
    with refused(group, "already left"):
        fighters.dismiss(actor=group.owner, fighter=group["Tam"])


@pytest.mark.parametrize(
    "change",
    [
        fighters.dismiss,
        lambda **who: fighters.edit_fighter(**who, changes={"t": 9}),
    ],
)
def test_a_casualty_or_captive_cannot_be_changed_until_resolved(gangs, change):
    gangs.battle(Tam=OUT)
    capture(gangs, "Wick")
    with refused(gangs, "Roll for them first"):
        change(actor=gangs.owner, fighter=gangs["Tam"])
    with refused(gangs, "held by Crows"):
        change(actor=gangs.owner, fighter=gangs["Wick"])
    gangs.roll("Tam", *CHEST_WOUND)
    change(actor=gangs.owner, fighter=gangs["Tam"])


def test_a_skill_is_named_once(group):
    afflict(group, "Tam", "skill")
    skill = group["Tam"].conditions.get()
    fighters.name_condition(actor=group.owner, condition=skill, name="Dodge")
    assert group.value("Tam").conditions[0].about == "Dodge"
    with refused(group, "already been named"):
        fighters.name_condition(actor=group.owner, condition=skill, name="Sprint")
