"""What a player does in the wizard: answer, roll the rest, finish."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from campaign.errors import Refused, Repeated
from campaign.journal import Actor, Journal, writing
from campaign.models import Side, Warband
from recovery.wizard.board import Board
from recovery.wizard.diverged import DIVERGED
from recovery.wizard.joining import bind
from recovery.wizard.loading import warband_board
from recovery.wizard.mustering import board_to_write
from recovery.wizard.planning import Task, answerer_of, tasks_of, tasks_on_offer
from recovery.wizard.play import Play
from recovery.wizard.progress import confirm, confirms_report, own_steps, play_and_finish, playing
from recovery.wizard.replay import why_choice_must_wait
from rulesets.core.questions import Choice, Roll
from rulesets.core.runner import DivergedError

Place = Side | Warband
"""A side's steps in a battle, or a warband's outside one."""


@dataclass(frozen=True)
class Reply:
    """An answer, and the question that was on the screen when it was given."""

    slot: str
    position: int
    question: str
    faces: Sequence[int] | None = None
    modifier: int = 0
    reason: str = ""
    picks: Sequence[str] = ()
    number: int | None = None


def open_board(journal: Journal, place: Place) -> tuple[Board, Warband]:
    if isinstance(place, Side):
        board = board_to_write(journal, place.battle_id)
        return board, board.side(place).warband
    warband = journal.fresh(place)
    return warband_board(journal.campaign, warband), warband


def answer(*, actor: Actor, place: Place, reply: Reply, then_the_rest: bool = False) -> Board:
    """Give the reply to its step, play what follows, and return the board as it then stands."""
    with writing(actor) as journal:
        board, warband = open_board(journal, place)
        task = find_task(board, warband, reply.slot)
        _require_turn(journal, board, task)
        side, joining = board.side_of(warband), False
        if side and not task.step:
            joining = side.state != Side.State.JOINED
            bind(journal, board, side)
        if joining:
            # Joining plays any dice that were kept, and those may be the whole answer.
            with suppress(Repeated):
                task = find_task(board, warband, reply.slot)
                _play(journal, board, task, reply, roll_the_rest=then_the_rest)
        else:
            _play(journal, board, task, reply, roll_the_rest=then_the_rest)
        play_and_finish(
            journal,
            board,
            warband,
            roll_the_rest=then_the_rest and bool(journal.may.roll_for(warband, board.sides)),
        )
        board.cut_short = journal.reached_write_limit
    return board


def _play(journal: Journal, board: Board, task: Task, reply: Reply, *, roll_the_rest: bool) -> None:
    """Play the task with the reply, confirming the side's report if this is its first step."""
    if (side := board.side_of(task.warband)) and confirms_report(task):
        confirm(journal, board, side)
    try:
        with playing(journal, board, task) as play:
            _apply_reply(play, reply)
            play.play_on(roll_the_rest=roll_the_rest)
    except DivergedError:
        raise Refused(DIVERGED) from None


def _apply_reply(play: Play, reply: Reply) -> None:
    """Roll or choose as the reply says, if its question is the one that the step now asks."""
    play.make_automatic_choices()
    question = play.run.question
    if play.run.position > reply.position:
        raise Repeated("That question has been answered. Here is how it went.")
    if (play.run.position, question.key if question else "") != (reply.position, reply.question):
        raise Refused("Things have changed since that was shown. Look again.")
    if isinstance(question, Roll):
        play.roll(question, reply.faces, reply.modifier, reply.reason)
    elif isinstance(question, Choice):
        if awaited := why_choice_must_wait(play.board, play.task, play.run):
            raise Refused(awaited)
        play.choose(question, question.pick(reply.picks), reply.number)


def find_task(board: Board, warband: Warband, slot: str) -> Task:
    """The warband's unfinished task in this slot. Refuses if it is done or no longer due."""
    tasks = [task for task in tasks_of(board, warband) if task.slot == slot]
    for task in tasks or (task for task in tasks_on_offer(board, warband) if task.slot == slot):
        if not task.done:
            return task
    if tasks:
        raise Repeated("That step has been rolled. Here is how it went.")
    raise Refused("That step is no longer due.")


def _require_turn(journal: Journal, board: Board, task: Task) -> None:
    """Refuse unless the actor may answer this task, and it has nothing to wait for."""
    journal.may.roll_for(answerer_of(board, task), board.sides).require()
    journal.may.begin(task.plan).require()
    if any(step.pending_amendment for step in board.steps_of(task.warband)):
        raise Refused("A roll waits to be amended. Let it stand, or wait for the answer.")
    if task.waits:
        raise Refused(f"{task.name} has to wait. {task.waits}.")


def finish(*, actor: Actor, side: Side) -> Board:
    """End a side's recovery when nothing is left to roll, passing up its optional steps."""
    with writing(actor) as journal:
        board, warband = open_board(journal, side)
        side = board.side(side)
        journal.may.roll_for(warband, board.sides).require()
        bind(journal, board, side)
        confirm(journal, board, side)
        play_and_finish(journal, board, warband, finish=True)
        if not side.finished:
            raise Refused(f"Still to roll: {own_steps(tasks_of(board, warband))[0].name}.")
    return board
