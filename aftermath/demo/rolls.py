"""Answers a demo's steps: the given faces and picks for the story, and the app's dice otherwise."""

from dataclasses import replace

from aftermath.demo.script import Scripted
from campaign.journal import Actor
from campaign.models import Campaign, Side, Warband
from recovery.wizard import answering
from recovery.wizard.answering import Place, Reply
from recovery.wizard.board import Board
from recovery.wizard.loading import battle_board, warband_board
from recovery.wizard.planning import Task, tasks_of
from recovery.wizard.replay import peek
from rulesets.core.questions import Choice


def play(actor: Actor, place: Place, scripted: Scripted) -> None:
    for given in scripted.give:
        parts = [given] if isinstance(given, str) else given
        reply = replace(
            _any_reply(*_reach(actor, place, scripted)),
            faces=[part for part in parts if isinstance(part, int)] or None,
            picks=[part for part in parts if isinstance(part, str)],
        )
        answering.answer(actor=actor, place=place, reply=reply)


def play_the_rest(actor: Actor, place: Place) -> None:
    while reply := _next_reply(*_open_tasks(place)):
        answering.answer(actor=actor, place=place, reply=reply, then_the_rest=True)


def finish(actor: Actor, side: Side) -> None:
    play_the_rest(actor, side)
    answering.finish(actor=actor, side=side)


def _reach(actor: Actor, place: Place, scripted: Scripted) -> tuple[Board, Task]:
    """Find the step that the answers are for. Until it can be played, play what else is due."""
    while True:
        board, tasks = _open_tasks(place)
        for task in tasks:
            meant = task.plan.rule == scripted.rule if scripted.rule else task.due
            if meant and str(task.fighter or "") == scripted.fighter:
                return board, task
        if not (reply := _next_reply(board, tasks)):
            raise LookupError(f"The demo has no step left for {scripted}.")
        answering.answer(actor=actor, place=place, reply=reply)


def _open_tasks(place: Place) -> tuple[Board, list[Task]]:
    """The steps that could be played now, whether due or optional."""
    campaign = Campaign.objects.get(pk=place.campaign_id)
    if isinstance(place, Side):
        board = battle_board(campaign, place.battle_id)
        warband = board.side(place).warband
    else:
        warband = Warband.objects.get(pk=place.pk)
        board = warband_board(campaign, warband)
    return board, [task for task in tasks_of(board, warband) if not (task.done or task.waits)]


def _next_reply(board: Board, tasks: list[Task]) -> Reply | None:
    return next((_any_reply(board, task) for task in tasks if task.due), None)


def _any_reply(board: Board, task: Task) -> Reply:
    """A reply that leaves a roll to the app, and takes the first options of a choice."""
    run = peek(board, task)
    question = run.question
    options = question.open[: question.count or 1] if isinstance(question, Choice) else []
    picks = [option.id for option in options]
    return Reply(task.slot, run.position, question.key if question else "", picks=picks)
