"""A board's markers: reading them, and clearing them away when the game ends."""

from campaign.models import Battle
from recovery.models import MarkerTap
from recovery.wizard.board import Board, Markers


def is_being_played(battle: Battle) -> bool:
    return battle.briefed and not (battle.over or battle.called_off)


def markers_of(board: Board) -> Markers:
    if board.cache.markers is None:
        board.cache.markers = Markers()
        for tap in MarkerTap.objects.filter(battle=board.battle).order_by("pk"):
            board.cache.markers.add(tap)
    return board.cache.markers


def clear_markers(board: Board) -> None:
    """Delete a battle's markers. Call it just before the battle stops being played."""
    if is_being_played(board.sides[0].battle):
        MarkerTap.objects.filter(battle=board.battle).delete()
        board.cache.markers = None
