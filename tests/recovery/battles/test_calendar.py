from collections import defaultdict
from random import Random

import pytest

from campaign.services.fighters import edit_fighter
from recovery.battles.calendar import deaths_by, move_date
from recovery.battles.disbanding import disband
from recovery.wizard import answering
from rulesets.core.questions import Choice
from tests.moves import due, last, refused, state, void, waiting


def mortal(group, *, holds_on):
    """Tam fails CON and has no healer. He is dying on day 7, or needs Chirurgery on day 91."""
    group.battle(group.ours, Tam={"level": "mortal"})
    side = group.side(group.ours)
    group.answer(side, pick="field")
    group.roll("Tam", 5, 19)
    group.answer(side, pick="none")
    group.roll("Tam", *([1] if holds_on else [19, 3, 3]))


def test_only_the_organiser_moves_the_date_and_only_forwards(pendragon, group):
    with refused(pendragon, "Only an organiser"):
        move_date(actor=pendragon.owner, to=1)
    with refused(pendragon, "moves on by 1 to"):
        move_date(actor=pendragon.organiser, to=0)
    with refused(group, "keeps no calendar"):
        move_date(actor=group.organiser, to=1)


def test_a_death_is_foreseen_and_comes_on_its_day(pendragon):
    mortal(pendragon, holds_on=False)
    assert (len(deaths_by(pendragon.campaign, 6)), len(deaths_by(pendragon.campaign, 7))) == (0, 1)
    with refused(pendragon, "Who will die by then has changed"):
        move_date(actor=pendragon.organiser, to=91, foreseen=0)
    move_date(actor=pendragon.organiser, to=91, foreseen=1)
    assert (pendragon["Tam"].status, last(pendragon).data.day) == ("dead", 7)


def test_the_organiser_records_a_cure_and_its_price(pendragon):
    mortal(pendragon, holds_on=False)
    cure = {"rule": "cure", "pick": "healthy", "number": 30}
    with refused(pendragon, "Only an organiser"):
        pendragon.answer(pendragon.ours, **cure)
    pendragon.answer(pendragon.ours, **cure, actor=pendragon.organiser)
    move_date(actor=pendragon.organiser, to=91)
    assert (pendragon["Tam"].status, pendragon["Rats"].credits) == ("active", 470)


def test_a_knight_found_dying_during_a_jump_is_offered_the_cure(pendragon):
    mortal(pendragon, holds_on=True)
    move_date(actor=pendragon.organiser, to=364)
    assert "Rats has rolls due" in waiting(pendragon.owner, "notice")
    pendragon.answer(pendragon.ours, pick="none", rest=False)
    pendragon.answer(pendragon.ours, 19)
    pendragon.answer(pendragon.ours, 1, 1, rest=True)
    assert (pendragon.rolls()[-1].day, pendragon["Tam"].status) == (91, "active")
    with refused(pendragon, "Only an organiser"):
        pendragon.answer(pendragon.ours, pick="healthy", number=1)
    pendragon.answer(pendragon.ours, pick="healthy", number=1, actor=pendragon.organiser)
    assert pendragon.value("Tam").conditions[-1].day == 94


def test_voiding_a_move_of_the_date_takes_back_what_it_brought(pendragon):
    mortal(pendragon, holds_on=False)
    before = state(pendragon)
    move_date(actor=pendragon.organiser, to=91)
    void(pendragon, last(pendragon, "calendar"))
    assert (state(pendragon), pendragon.campaign.day) == (before, 0)


def roll_what_is_due(group, place, dice):
    """Each knight has his own run of dice, and takes the best healer there is."""
    while due(group, place):
        task, run = group.asking(place)
        question = run.question
        if isinstance(question, Choice):
            group.answer(place, pick=question.open[0].id, number=6)
        else:
            group.answer(place, *(dice[task.fighter.name].randint(1, n) for n in question.sides))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_year_in_one_jump_or_in_365_gives_the_same_history(new_group, seed):
    histories = []
    for days in ([365], range(1, 366)):
        group, random = new_group("pendragon"), Random(seed)
        disband(actor=group.rival, warband=group.theirs)
        dice = {name: Random(f"{seed}{name}") for name in ("Ash", "Tam", "Wick")}
        for name in dice:
            changes = {"con": 3, "chirurgery": random.randint(4, 12)}
            edit_fighter(actor=group.owner, fighter=group[name], changes=changes)
        group.battle(group.ours, **{name: {"level": "wounded"} for name in dice})
        side = group.side(group.ours)
        roll_what_is_due(group, side, dice)
        answering.finish(actor=group.owner, side=side)
        for day in days:
            move_date(actor=group.organiser, to=day)
            roll_what_is_due(group, group.ours, dice)
        rolls = defaultdict(list)
        for roll in group.rolls():
            rolls[roll.fighter.name].append((roll.day, roll.purpose, roll.target, roll.faces))
        histories.append((state(group), rolls))
    assert histories[0] == histories[1]
    assert any(day for rolls in histories[0][1].values() for day, *_ in rolls)
