"""One board for all who are only looking. After a roll, every screen asks for the same one."""

from functools import lru_cache
from threading import Lock

from campaign.models import Campaign
from recovery.wizard.board import Board


class _Shared:
    def __init__(self) -> None:
        self.lock = Lock()
        self.board: Board | None = None


@lru_cache(maxsize=32)
def _shared(battle_id: int, head_hash: str) -> _Shared:
    """A board holds only what is in the journal, so the newest entry's hash names its state."""
    return _Shared()


def board_to_show(campaign: Campaign, battle_id: int) -> Board:
    """Other requests have it too: never change it."""
    shared = _shared(battle_id, campaign.head_hash)
    with shared.lock:
        if shared.board is None:
            shared.board = Board.of_battle(campaign, battle_id)
        return shared.board
