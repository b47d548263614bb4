"""The forced exchange between two warbands that hold each other's fighters."""

from itertools import combinations

from campaign.journal import Journal
from campaign.models import Fighter, Side, key_of
from campaign.schema.entries import Part
from campaign.services.status import change_status
from recovery.wizard.board import Board
from rulesets.core.fighters import ON_THE_BOOKS, Status


def swap_captives(journal: Journal, board: Board) -> None:
    if not (board.game.captives and board.game.captives.swap):
        return
    rolling = {step.fighter_id for step in board.steps if not step.done}
    for one, other in combinations((side for side in board.sides if _rolled(board, side)), 2):
        ours, theirs = _held(board, one, other), _held(board, other, one)
        if any(captive.rescued_in_id for captive in (*ours, *theirs)):
            continue  # A rescue that waits to be confirmed comes first.
        for pair in zip(ours, theirs, strict=False):
            if any(fighter.pk in rolling for fighter in pair):
                break
            text = f"{pair[0]} and {pair[1]} were swapped, and are back with their own"
            with journal.entry("swap", text, battle=board.battle) as entry:
                # Who is swapped depends on how every casualty of both sides fared.
                lines = (*board.lines_of(one), *board.lines_of(other))
                entry.rely_on(*(each.key for each in lines if each.casualty), part=Part.RESOLUTION)
                entry.rely_on(one.key, other.key, part=Part.CONFIRMATION)
                for fighter in pair:
                    change_status(entry, board.rosters, fighter, Status.ACTIVE)


def _rolled(board: Board, side: Side) -> bool:
    owed = [line for line in board.lines_of(side) if line.casualty and not line.resolved]
    fighters = (board.rosters.fighters[key_of(line.fighter_id)] for line in owed)
    return side.finished or (
        side.fixed and all(each.status not in ON_THE_BOOKS for each in fighters)
    )


def _held(board: Board, by: Side, of: Side) -> list[Fighter]:
    """Most valuable first; then the more experienced; then the earlier capture."""
    rosters = board.rosters
    captives = [
        each for each in rosters.captives_of(by.warband) if each.warband_id == of.warband_id
    ]
    return sorted(
        captives, key=lambda each: (-rosters.fighter(each).value, -each.experience, each.since)
    )
