"""Joining a side to its battle, once its warband has finished with earlier ones."""

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Side, Warband
from recovery.wizard.board import Board
from recovery.wizard.loading import reload
from recovery.wizard.mustering import board_to_write
from recovery.wizard.planning import tasks_of
from recovery.wizard.progress import confirm, own_steps, play_and_finish, play_due_steps


def bind(journal: Journal, board: Board, side: Side) -> None:
    """Join a side to its battle, if it has not yet joined."""
    journal.may.go_on([side]).require()
    if side.state == Side.State.JOINED:
        return
    journal.may.act_for(side.warband).require()
    if side.state != Side.State.INVITED:
        raise Refused(f"{side.warband} has no part in this recovery.")
    written = len(journal.entries)
    finish_earlier_battles(journal, side.warband)
    if len(journal.entries) > written:
        reload(board)
    with journal.entry(
        "join", f"{side.warband} joined in", warband=side.warband, battle=side.battle
    ) as entry:
        entry.set(side, state=Side.State.JOINED)
    if side.battle.briefed and not side.battle.over:
        # Dice may have been passed on from a battle that was called off.
        play_due_steps(journal, board, side.warband)


def finish_earlier_battles(journal: Journal, warband: Warband) -> None:
    """Finish the warband's earlier battles, or refuse if one is unreported or has rolls due."""
    for earlier in warband.sides.filter(
        state=Side.State.JOINED, finished=False, battle__called_off=False
    ):
        board = board_to_write(journal, earlier.battle_id)
        side = board.side(earlier)
        if not side.battle.over:
            problem = f"{warband} is still in {side.battle}. Report it, or call it off."
            raise Refused(problem, side.battle.get_absolute_url())
        if own_steps(tasks_of(board, side.warband)):
            raise Refused(
                f"{warband} still has rolls to make after {side.battle}.", side.get_absolute_url()
            )
        confirm(journal, board, side)
        play_and_finish(journal, board, side.warband, finish=True)
