"""What follows by itself from an answer: steps with nothing to ask, swaps, and finishing."""

from collections.abc import Iterator
from contextlib import contextmanager

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Side, Warband
from campaign.schema.entries import Part
from recovery.wizard.board import Board
from recovery.wizard.difference import with_the_difference
from recovery.wizard.loading import reload, warband_board
from recovery.wizard.mustering import rewrite_muster
from recovery.wizard.musters import as_played, muster_of
from recovery.wizard.planning import Task, kept_answers, tasks_of
from recovery.wizard.play import Play
from recovery.wizard.replay import peek, replay
from recovery.wizard.swaps import swap_captives
from rulesets.core.questions import Choice
from rulesets.core.runner import DivergedError


def advance(
    journal: Journal, board: Board, warband: Warband, *, dice: bool = False, lapse: bool = False
) -> list[Task]:
    """Play every step that is due or has kept dice as far as it goes unaided.

    Returns the tasks as they then stand. With `dice` the app rolls. With `lapse`, choices
    that time settles are made too.
    """
    side = board.side_of(warband)
    while True:
        swap_captives(journal, board)
        tasks = tasks_of(board, warband, replan=True)
        ready = (
            task
            for task in tasks
            if (task.due or (not task.done and kept_answers(board, task)))
            and not task.waits
            and (task.step or not side or side.fixed or not confirms(task))
        )
        # One step at a time: what it changes can change the plan.
        if not any(_push(journal, board, task, dice=dice, lapse=lapse) for task in ready):
            return tasks


def confirms(task: Task) -> bool:
    mid_battle = task.plan.mid_battle and not task.now.battle.over
    return not (task.step or task.briefing or mid_battle)


@contextmanager
def playing(journal: Journal, board: Board, task: Task) -> Iterator[Play]:
    """A step that is played late can change those that were played before it."""
    side, then = (
        board.side_of(task.warband),
        task.fighter and task.now.warband.fighter(task.fighter.key),
    )
    moved_on = task.fighter and then and task.fighter.experience != then.experience
    with with_the_difference(
        journal, board, [side] if side and (task.out_of_turn or moved_on) else []
    ):
        yield Play(journal, board, task)


def _push(journal: Journal, board: Board, task: Task, *, dice: bool, lapse: bool) -> bool:
    try:
        run = replay(board, task)
    except DivergedError:
        return False
    question, kept = run.question, kept_answers(board, task)
    lapses = lapse and isinstance(question, Choice) and question.lapses
    # Another step may only have borrowed what this choice lacks, such as an implant.
    waits = task.step and isinstance(question, Choice) and task.now.under_way - {task.slot}
    # A step is not begun just for a choice that makes itself: that would fix its facts early.
    begins = (
        question is None or kept or (dice and not isinstance(peek(board, task).question, Choice))
    )
    if not lapses and (waits or not (task.step or begins)):
        return False
    written = len(journal.entries)
    with playing(journal, board, task) as play:
        if lapses and isinstance(question, Choice):
            play.choose(question, question.open[:1], automatic=True)
        play.carry_on(dice=dice)
    return len(journal.entries) > written


def settle(
    journal: Journal, board: Board, warband: Warband, *, dice: bool = False, finish: bool = False
) -> None:
    """Advance, and finish a side with nothing left. `finish` passes up what is only on offer."""
    tasks = advance(journal, board, warband, dice=dice)
    side = board.side_of(warband)
    if side is None or not side.fixed:
        return
    if own_steps(tasks):
        reopen(journal, board, side)
    elif not side.finished and (finish or not any(task.plan.optional for task in tasks)):
        _finish(journal, board, side)
    if board.game.calendar and board.campaign.day > side.battle.day:
        # The calendar has moved on since the battle, perhaps past what was just scheduled.
        written = len(journal.entries)
        advance(journal, warband_board(board.campaign, warband), warband)
        if len(journal.entries) > written:
            reload(board)


def reopen(journal: Journal, board: Board, side: Side) -> None:
    warband, text = side.warband, f"{side} has more to roll"
    with journal.entry(
        "finish", text, warband=warband, battle=side.battle, automatic=True
    ) as entry:
        entry.rely_on(*(each.key for each in (*board.lines_of(side), *board.steps_of(warband))))
        entry.set(side, finished=False)


def own_steps(tasks: list[Task]) -> list[Task]:
    """Those still to roll, leaving out any that wait for another warband."""
    return [
        task
        for task in tasks
        if task.due and not any(step and step.chooser_id for step in (task.step, task.behind))
    ]


def _finish(journal: Journal, board: Board, side: Side) -> None:
    warband = side.warband
    text = f"{warband} finished its recovery"
    with journal.entry(
        "finish", text, warband=warband, battle=side.battle, automatic=True
    ) as entry:
        entry.rely_on(*(each.key for each in (*board.lines_of(side), *board.steps_of(warband))))
        entry.rely_on(side.key, part=Part.CONFIRMATION)
        entry.set(side, finished=True, rating_after=board.game.rating(as_played(board, side)))


def confirm(journal: Journal, board: Board, side: Side) -> None:
    """Fix a side's report. From here on, only the organiser can correct it."""
    if side.fixed:
        return
    if not side.battle.over:
        raise Refused("Say who won first.", side.battle.get_absolute_url())
    text = f"{side.warband} confirmed its report"
    with journal.entry("confirm", text, warband=side.warband, battle=side.battle) as entry:
        entry.rely_on(side.key, part=Part.JOINING)
        entry.rely_on(side.battle.key, part=Part.ENDING)
        mustered = muster_of(board, side)
        rewrite_muster(entry, board, side, mustered)
        entry.set(side, fixed=True, rating=board.game.rating(mustered.warband))
