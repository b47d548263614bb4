"""What each side should know, and roll, before a battle."""

from campaign.models import Fighter, Side
from recovery.wizard.board import Board
from recovery.wizard.planning import Task, tasks_of
from recovery.wizard.situation import situation_of

Reminders = list[tuple[Fighter | None, list[tuple[str, str]]]]


def reminders_for(board: Board, side: Side) -> Reminders:
    """What matters against these opponents, by fighter, with what the briefing's rolls gave."""
    battle = situation_of(board, side.warband).battle
    rolled = [step for step in board.steps_of(side.warband) if step.briefing]
    found = []
    for fighter in (None, *board.rosters.fighters_of(side.warband)):
        points = [
            (note, step.title)
            for step in rolled
            if step.fighter_id == (fighter and fighter.pk)
            for note in step.notes
        ]
        if fighter and fighter.key in battle.fought:
            points += board.game.reminders(board.rosters.fighter(fighter), battle.enemies)
        if points:
            found.append((fighter, points))
    return found


def briefing_due(board: Board) -> list[Task]:
    tasks = (task for side in board.playing for task in tasks_of(board, side.warband))
    return [task for task in tasks if task.briefing and not task.step]
