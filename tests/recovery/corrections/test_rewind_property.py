"""A rewind leaves what playing the battle without the voided entries would have left."""

from contextlib import suppress

import pytest

from campaign.errors import Refused
from campaign.journal import writing
from campaign.models import Side, key_of
from recovery.battles.reports import record_result
from recovery.models import Answer, Step
from recovery.wizard import progress
from recovery.wizard.loading import battle_board
from recovery.wizard.planning import tasks_of
from recovery.wizard.play import Play
from recovery.wizard.swaps import swap_captives
from rulesets.core.questions import Choice
from tests.autoplay import Autoplayer
from tests.moves import entries, state, void


class Bloody(Autoplayer):
    casualties = 0.7


def reported(new_group, system, seed):
    player = Bloody(new_group(system), seed)
    for warband in player.warbands:
        player.equip(warband)
    with player.seeded_dice():
        return player, player.report(*player.warbands)


def play(player, sides):
    """Both players answer in any order, one question at a time."""
    with player.seeded_dice():
        while any(
            player.answer(side, *player.group.tasks(side), rest=False)
            for side in player.random.sample(sides, len(sides))
        ):
            pass


def enter(group, entry):
    """Do again what an entry did, by the rules, whatever else is still to be rolled."""
    with writing(group.organiser) as journal:
        board = battle_board(journal.campaign, group.latest.pk)
        if entry.action == "swap":
            swap_captives(journal, board)
        if entry.action == "confirm":
            side = board.side_of(board.rosters.warbands[entry.data.warband])
            progress.confirm(journal, board, side)
        if entry.action not in ("roll", "choice", "step"):
            return
        answer = Answer.with_void.filter(entry=entry).first()
        step = answer.step if answer else Step.with_void.get(opened=entry)
        tasks = tasks_of(board, board.rosters.warbands[key_of(step.warband_id)], replan=True)
        (task,) = (each for each in tasks if each.slot == step.slot and not each.done)
        turn = Play(journal, board, task)
        question = turn.run.question
        assert (question and question.key) == (answer and answer.question)
        if isinstance(question, Choice):
            turn.choose(question, *picked(question, answer.value))
        elif question:
            turn.roll(question, answer.faces)
        else:
            turn.carry_on()


def picked(question, value):
    """The open options that record this value, and the number that went with them."""
    number = value.get("number") if isinstance(value, dict) else None
    if question.count:
        return [next(o for o in question.open if o.value == each) for each in value], None
    given = 0 if number is None else number
    return [next(o for o in question.open if question.value([o], given) == value)], number


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("system", ["necromunda", "grimdark", "pendragon"])
def test_a_rewind_is_as_if_it_had_not_happened(new_group, system, seed):
    player, sides = reported(new_group, system, seed)
    group, start = player.group, player.group.campaign.head
    play(player, sides)
    played, ending = entries(group)[start:], state(group)

    subject = player.random.choice([each for each in played if each.action == "roll"])
    voided = void(group, subject, fresh_dice=True).entries

    twin = reported(new_group, system, seed)[0].group
    for entry in played:
        if entry not in voided:
            enter(twin, entry)
    assert state(group) == state(twin)

    for entry in voided:
        enter(group, entry)
    assert state(group) == ending
    for side in Side.objects.filter(battle=group.latest):
        assert not any(task.due for task in group.tasks(side)[1])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", ["necromunda", "grimdark", "pendragon"])
def test_a_campaign_plays_on_after_any_entry_is_voided(new_group, system, seed):
    player = Bloody(group := new_group(system), seed)
    player.campaign(warbands=2, battles=0)
    start = group.campaign.head
    with player.seeded_dice():
        for _ in range(3):
            player.evening()
            player.evening()
            with suppress(Refused):
                void(group, player.random.choice(entries(group)[start:]))
            # Battles that bind come first: a voided joining has to wait for them.
            for side in Side.objects.filter(finished=False).order_by("-state", "pk"):
                if not side.battle.over:
                    record_result(actor=group.organiser, battle=side.battle, winners=[])
                player.play_out([side])
    assert not Step.objects.filter(done=False, chooser=None).exclude(side=None).exists()
