"""How far a battle, and each of its sides, has got."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaign.models import Side
from campaign.queries.cache import cached
from recovery.wizard.board import Board
from recovery.wizard.planning import Task, answerer_of, tasks_of


def all_finished(sides: Iterable[Side]) -> bool:
    bound = [side for side in sides if side.state in (Side.State.JOINED, Side.State.INVITED)]
    return bool(bound) and all(side.finished for side in bound)


@dataclass(frozen=True)
class Stage:
    words: str
    """Where a side stands, and on whom it waits."""
    due: bool
    steps: int
    """Done and to do, leaving out what is only on offer."""


def stage_of(board: Board, side: Side) -> Stage:
    """For a board that is to be shown, and not in the middle of a write."""

    def work() -> Stage:
        tasks = [task for task in tasks_of(board, side.warband) if not task.plan.optional]
        return Stage(_in_words(board, side, tasks), any(task.due for task in tasks), len(tasks))

    return cached(f"stage:{side.pk}", board.campaign.stamp, work)


def _in_words(board: Board, side: Side, tasks: list[Task]) -> str:
    if side.state != Side.State.JOINED:
        return {"invited": "Has not joined yet", "declined": "Took no part"}.get(
            side.state, "No roster"
        )
    due = [task for task in tasks if task.due]
    if waiting := next((task for task in due if answerer_of(board, task) != side.warband), None):
        return f"{waiting.fighter} waits on {answerer_of(board, waiting)}"
    if side.finished:
        return "Finished"
    if due and (side.report_confirmed or not side.battle.over):
        return f"{len(due)} to roll. Next: {due[0].fighter or due[0].plan.title}"
    return (
        "Writing the report"
        if side.battle.over and not side.report_confirmed
        else "Nothing to roll now"
    )
