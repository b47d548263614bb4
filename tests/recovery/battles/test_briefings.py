import pytest

from recovery.battles import opening, reports, taking_part
from recovery.battles.summary import summarise
from tests.moves import OUT, afflict, due, last, refused, standing_rolls


@pytest.fixture
def wounded(group):
    afflict(group, "Tam", "old_battle_wound", "head_wound")
    return group


def test_an_old_wound_can_keep_a_fighter_out(wounded):
    battle = wounded.battle(briefed=True)
    wounded.roll("Tam", 1)
    with refused(wounded, "old wound has flared up"):
        wounded.mark("Tam", benched=False)
    reports.record_result(actor=wounded.owner, battle=battle, winners=[])
    with refused(wounded, "old wound has flared up"):
        wounded.mark("Tam", **OUT)
    assert "Tam: Experience" not in due(wounded, wounded.side(wounded.ours))


def test_a_briefing_roll_does_not_fix_the_report(wounded):
    wounded.battle(briefed=True)
    wounded.roll("Tam", 2, 5)
    assert wounded.rolls()[-1].changed == ["Frenzy for this battle"]
    assert not wounded.side(wounded.ours).report_confirmed


def test_one_who_is_left_at_home_rolls_nothing(wounded):
    wounded.battle(briefed=True, Tam={"benched": True})
    assert due(wounded, wounded.side(wounded.ours)) == []


def test_skipping_the_briefing_is_recorded(wounded):
    battle = wounded.battle(briefed=True)
    with refused(wounded, "still due: Tam: Old wounds"):
        reports.record_result(actor=wounded.rival, battle=battle, winners=[])
    reports.record_result(actor=wounded.owner, battle=battle, winners=[], skip_briefing=True)
    assert summarise(wounded.tasks(wounded.side(wounded.ours))[0]).flags == [
        "Briefing rolls skipped: Tam: Old wounds"
    ]
    wounded.finish()
    wounded.battle()
    assert "briefing skipped" in str(last(wounded, "battle"))


def test_calling_a_battle_off_buys_no_fresh_dice(wounded):
    battle = wounded.battle(briefed=True)
    wounded.roll("Tam", 1)
    for _ in range(2):
        opening.call_off(actor=wounded.owner, battle=battle)
        battle = wounded.battle(briefed=True)
    assert [roll.faces for roll in standing_rolls(wounded)] == [[1]] * 3

    reports.record_result(actor=wounded.owner, battle=battle, winners=[])
    wounded.finish()
    wounded.battle(briefed=True)
    wounded.roll("Tam", 6)
    assert wounded.rolls()[-1].faces == [6]


def test_a_half_rolled_briefing_carries_on_in_the_next_battle(wounded):
    battle = wounded.battle(briefed=True)
    wounded.roll("Tam", 3)
    opening.call_off(actor=wounded.owner, battle=battle)
    wounded.battle(briefed=True)
    wounded.roll("Tam", 2)
    assert [roll.faces for roll in wounded.rolls()] == [[3], [3], [2]]


def test_one_who_has_made_a_briefing_roll_can_still_be_left_at_home(wounded):
    battle = wounded.battle(briefed=True)
    wounded.roll("Tam", 2, 5)
    wounded.mark("Tam", benched=True)
    wounded.mark("Tam", benched=False)
    assert due(wounded, wounded.side(wounded.ours)) == []
    wounded.mark("Tam", benched=True)
    reports.record_result(actor=wounded.owner, battle=battle, winners=[])
    assert "Tam: Experience" not in due(wounded, wounded.side(wounded.ours))


def test_one_who_is_put_back_makes_his_roll_or_is_recorded_as_skipping_it(wounded):
    battle, side = wounded.battle(briefed=True, Tam={"benched": True}), wounded.side(wounded.ours)
    wounded.mark("Tam", benched=False)
    assert due(wounded, side) == ["Tam: Old wounds"]
    wounded.mark("Tam", benched=True)
    reports.record_result(actor=wounded.owner, battle=battle, winners=[])
    wounded.mark("Tam", benched=False)
    assert summarise(wounded.tasks(side)[0]).flags == ["Briefing rolls skipped: Tam: Old wounds"]


def test_a_called_off_roll_lapses_if_the_very_next_battle_has_no_briefing(wounded):
    battle = wounded.battle(briefed=True)
    wounded.roll("Tam", 1)
    opening.call_off(actor=wounded.owner, battle=battle)
    wounded.battle()
    wounded.finish()
    wounded.battle(briefed=True)
    assert due(wounded, wounded.side(wounded.ours)) == ["Tam: Old wounds"]
    wounded.roll("Tam", 6)
    assert wounded.rolls()[-1].faces == [6]


@pytest.fixture
def invited(wounded):
    """The Rats have kept dice, and have not yet joined the battle that the Crows opened."""
    first = wounded.battle(briefed=True)
    wounded.roll("Tam", 1)
    opening.call_off(actor=wounded.owner, battle=first)
    warbands = [wounded.theirs, wounded.ours]
    wounded.latest = opening.open_battle(actor=wounded.rival, warbands=warbands, briefed=True)
    return wounded


FIRST_MOVES = {
    "use the dice": lambda group, side: group.answer(side),
    "roll the rest": lambda group, side: group.answer(side, rest=True),
    "join": lambda group, side: taking_part.join_battle(actor=group.owner, side=side),
    "leave one at home": lambda group, _: group.mark("Wick", benched=True),
}


@pytest.mark.parametrize("move", FIRST_MOVES)
def test_any_first_move_joins_the_battle_and_uses_the_kept_dice(invited, move):
    FIRST_MOVES[move](invited, invited.side(invited.ours))
    side = invited.side(invited.ours)
    assert (side.state, side.lines.get(fighter=invited["Tam"]).benched) == ("joined", True)
