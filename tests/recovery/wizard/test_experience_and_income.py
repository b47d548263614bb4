"""The rest of the Necromunda sequence. Expected values are from the rules page."""

import pytest

from campaign.services.fighters import edit_fighter
from campaign.services.hiring import Recruit, hire
from campaign.services.territories import add_territory
from tests.moves import CAPTURED, DEAD, OUT, RECOVERS, buy, capture, due, options, refused


def earn(group, name, face):
    group.answer(group.side(group[name].warband), face, name=name, rule="experience")
    return group[name].experience


def test_experience_adds_up_hits_the_scenario_and_winning(group):
    group.battle(Ash={"hits": 2, "bonus": 3})
    assert earn(group, "Ash", 4) == 21 + 4 + 10 + 3 + 10
    assert (earn(group, "Tam", 4), earn(group, "Vex", 4)) == (25, 25)


def test_experience_waits_for_injuries_and_goes_to_survivors_who_fought(group):
    group.battle(Tam=OUT, Wick=OUT, Pip={"benched": True})
    with refused(group, "has to wait"):
        earn(group, "Ash", 1)
    group.roll("Tam", *DEAD)
    group.roll("Wick", *CAPTURED)
    earners = [title for title in due(group, group.side(group.ours)) if "Experience" in title]
    assert earners == ["Ash: Experience", "Wick: Experience"]


@pytest.mark.parametrize(
    ("gap", "wins", "bonus"), [(49, True, 1), (50, True, 2), (49, False, 0), (50, False, 1)]
)
def test_the_underdog_is_judged_on_ratings_before_the_battle(group, gap, wins, bonus):
    buy(group, group.theirs, "Plasma", gap, on="Rook")
    group.battle(winner=group.ours if wins else group.theirs, Rook=OUT)
    group.roll("Rook", *DEAD)
    assert (earn(group, "Tam", 1), earn(group, "Moth", 1)) == (22 + bonus, 22)


def test_each_threshold_earns_an_advance_and_a_juve_grows_up(without):
    group = without("skills")
    group.battle(Pip={"hits": 3})
    assert earn(group, "Pip", 6) == 21
    group.roll("Pip", 3, 3, 1, 3, 3, 6, 3, 4, 1, 1, 1)
    assert group.conditions("Pip") == ["advance:ws", "advance:bs", "advance:i", "skill"]
    assert (group["Pip"].type, group.stats("Pip")["ws"]) == ("Ganger", 3)
    assert "Pip: Advance" not in due(group, group.side(group.ours))


def test_with_both_of_a_pair_at_the_limit_the_player_picks(group):
    edit_fighter(actor=group.owner, fighter=group["Pip"], changes={"s": 4, "a": 3})
    group.battle()
    earn(group, "Pip", 6)
    group.roll("Pip", 2, 3, 1)
    side = group.side(group.ours)
    assert not {"Strength", "Attacks", "Movement"} & set(options(group, side, "Pip"))
    group.answer(side, name="Pip", pick="t")
    assert group.stats("Pip")["t"] == 4


@pytest.fixture
def landed(without):
    group = without("experience", "territories", "trade")
    for name in ("Old Ruins", "Settlement", "Holestead"):
        add_territory(actor=group.owner, warband=group.ours, name=name)
    return group


def test_each_ganger_works_a_territory_and_the_best_come_first(landed):
    landed.battle()
    side = landed.side(landed.ours)
    assert options(landed, side) == ["Holestead", "Settlement", "Old Ruins"]
    with refused(landed, "Pick 2"):
        landed.answer(side, pick=["0", "1", "2"])
    landed.answer(side, pick=["0", "1"])
    landed.answer(side, 5)
    assert landed["Rats"].credits == 500 + 45


def test_a_ganger_who_went_out_or_is_held_does_no_work(landed):
    capture(landed, "Wick")
    landed.battle(Tam={"state": "down"})
    landed.roll("Tam", 4, *RECOVERS)
    assert (landed["Rats"].credits, landed.side(landed.ours).finished) == (510, True)


def test_beating_a_stronger_gang_adds_to_the_income(landed):
    buy(landed, landed.theirs, "Plasma", 250, on="Rook")
    landed.battle(Tam=OUT, Wick=OUT)
    landed.roll("Tam", *RECOVERS)
    landed.roll("Wick", *RECOVERS)
    assert landed["Rats"].credits == 500 + 30


def test_roll_the_rest_carries_a_gang_through_everything(without, monkeypatch):
    group = without("territories", "trade")
    monkeypatch.setattr("campaign.services.rolls.throw", lambda sides: [4] * len(sides))
    add_territory(actor=group.owner, warband=group.ours, name="Holestead")
    hire(actor=group.owner, warband=group.ours, recruits=[Recruit("New", "Ganger")])
    group.battle(Tam=OUT)
    group.answer(group.side(group.ours), rest=True)
    rules = {roll.rule for roll in group.rolls()}
    assert rules == {"injury", "recruit", "experience", "advances", "income"}
    assert group.side(group.ours).finished


@pytest.mark.parametrize(
    ("switch", "rules"),
    [
        ("starting_experience", {"experience", "advances", "income"}),
        ("experience", {"recruit", "income"}),
        ("advances", {"recruit", "experience", "income"}),
        ("income", {"recruit", "experience", "advances"}),
    ],
)
def test_each_step_can_be_switched_off(without, switch, rules):
    group = without(switch, "trade")
    hire(actor=group.owner, warband=group.ours, recruits=[Recruit("New", "Ganger")])
    group.battle()
    group.finish(group.ours)
    assert {step.rule for step in group.ours.steps.all()} == rules
