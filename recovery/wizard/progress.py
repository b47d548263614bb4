"""What follows by itself from an answer: steps with nothing to ask, swaps, and finishing."""

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Side, Warband
from campaign.schema.entries import Part
from recovery.wizard.board import Board
from recovery.wizard.loading import warband_board
from recovery.wizard.planning import Task, tasks_of
from recovery.wizard.play import Play
from recovery.wizard.replay import peek
from recovery.wizard.situation import confirmation
from recovery.wizard.swaps import swap_captives
from rulesets.core.questions import Choice, Roll
from rulesets.core.runner import DivergedError


def advance(
    journal: Journal, board: Board, warband: Warband, *, dice: bool = False, lapse: bool = False
) -> list[Task]:
    """Play every due step as far as it goes unaided, and return the tasks as they then stand.

    With `dice` the app rolls. With `lapse`, choices that time settles are made too.
    """
    side = board.side_of(warband)
    while True:
        swap_captives(journal, board)
        tasks = tasks_of(board, warband, replan=True)
        ready = (
            task
            for task in tasks
            if task.due
            and not task.waits
            and (task.step or not side or side.fixed or not confirms(task))
        )
        # One step at a time: what it changes can change the plan.
        if not any(_push(journal, board, task, dice=dice, lapse=lapse) for task in ready):
            return tasks


def confirms(task: Task) -> bool:
    mid_battle = task.plan.mid_battle and not task.now.battle.over
    return not (task.step or task.briefing or mid_battle)


def _push(journal: Journal, board: Board, task: Task, *, dice: bool, lapse: bool) -> bool:
    written = len(journal.entries)
    try:
        play = Play(journal, board, task)
    except DivergedError:
        return False
    question = play.run.question
    if lapse and isinstance(question, Choice) and question.lapses:
        play.choose(question, question.open[:1], automatic=True)
    elif task.step and isinstance(question, Choice) and task.now.under_way - {task.slot}:
        # Another step may only have borrowed what this choice lacks, such as an implant.
        return False
    # A step is not begun just for a choice that makes itself: that would fix its facts early.
    begins = question is None or (dice and not isinstance(peek(board, task).question, Choice))
    if task.step or begins or (isinstance(question, Roll) and play.kept):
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
        with journal.entry(
            "finish",
            f"{warband} has more to roll",
            warband=warband,
            battle=side.battle,
            automatic=True,
        ) as entry:
            entry.rely_on(*(each.key for each in (*board.lines_of(side), *board.steps_of(warband))))
            entry.set(side, finished=False)
    elif not side.finished and (finish or not any(task.plan.optional for task in tasks)):
        _finish(journal, board, side)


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
        entry.set(side, finished=True, rating_after=board.rosters.rating(warband))
    if board.game.calendar:
        # The calendar may have moved on since the battle, past what was just scheduled.
        advance(journal, warband_board(board.campaign, warband), warband)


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
        entry.set(side, **confirmation(board, side), fixed=True)
