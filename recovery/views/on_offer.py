"""The steps that wait in the shop: those that are left from a warband's latest battle."""

from typing import Any, NamedTuple

from django import template

from campaign.models import Warband
from campaign.models.addresses import row_url
from campaign.services.bargains import latest_side
from recovery.wizard.board import Board
from recovery.wizard.kept_boards import keep_board, take_board
from recovery.wizard.planning import Task, tasks_of, tasks_on_offer

register = template.Library()


class OfferedStep(NamedTuple):
    task: Task
    address: str


def offers_of(board: Board, warband: Warband) -> list[OfferedStep]:
    """A finished side's steps that can be played now: one that is under way, or else the rest."""
    if not ((side := board.side_of(warband)) and side.finished and board.game.until_next_battle):
        return []
    tasks = [task for task in tasks_of(board, warband) if task.step and not task.done]
    tasks += (task for task in tasks_on_offer(board, warband) if not task.waits)
    return [OfferedStep(task, row_url("wizard", side.pk)) for task in tasks]


@register.inclusion_tag("recovery/on_offer.html", takes_context=True)
def steps_on_offer(context: template.Context, warband: Warband) -> dict[str, Any]:
    offers = []
    for side in latest_side(warband):
        board = take_board(context["campaign"], side.battle_id)
        offers = offers_of(board, board.side(side).warband)
        keep_board(board)
    return {"offers": offers, "words": context["words"]}
