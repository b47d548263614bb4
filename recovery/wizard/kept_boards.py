"""Boards that a process keeps between requests, each under the stamp of the rows that it holds.

A request takes a board for itself alone, and hands it back when it has drawn its page. One that
fails, or whose write is rolled back, hands nothing back.
"""

from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from campaign.models import Campaign
from recovery.wizard.board import Board
from recovery.wizard.loading import battle_board

MOST_ROWS = 10_000
"""The fighters, conditions, items and steps on all the boards that one process keeps."""


class Kept(NamedTuple):
    stamp: str
    board: Board
    rows: int


boards: LRUCache[int, Kept] = LRUCache(MOST_ROWS, getsizeof=lambda kept: kept.rows)
_lock = Lock()


def take_board(campaign: Campaign, battle_id: int) -> Board:
    """A battle's board as this campaign has it: the kept one if it still holds, or a new one."""
    with _lock:
        kept = boards.get(battle_id)
        if kept and kept.stamp == campaign.stamp_of(kept.board.keys):
            return boards.pop(battle_id).board.moved_to(campaign)
        boards.pop(battle_id, None)
    return battle_board(campaign, battle_id)


def keep_board(board: Board) -> None:
    """Hand a board back, once any write through it has been committed. Use it no further."""
    rosters = board.rosters
    parts = (rosters.fighters, board.steps, *rosters.history.values(), *rosters.held.values())
    rows = len(board.sides) + sum(map(len, parts))
    if board.battle and board.follows_the_database and rows <= MOST_ROWS:
        with _lock:
            other = boards.get(board.battle.pk)
            if not (other and other.board.campaign.revision > board.campaign.revision):
                boards[board.battle.pk] = Kept(board.campaign.stamp_of(board.keys), board, rows)
