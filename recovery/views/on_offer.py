"""The steps that wait in the shop: those that are left from a warband's latest battle."""

from typing import Any, NamedTuple

from django import template

from campaign.models import Campaign, Warband
from campaign.models.addresses import row_url
from campaign.services.bargains import latest_side
from recovery.wizard.board import Board
from recovery.wizard.kept_boards import keep_board, take_board
from recovery.wizard.planning import Task, tasks_of, tasks_on_offer
from rulesets.core.situation import Situation

register = template.Library()


class OfferedStep(NamedTuple):
    task: Task
    address: str


def offers_of(board: Board, warband: Warband) -> list[OfferedStep]:
    """A finished side's steps that can be played now: one that is under way, or else the rest."""
    side, feature = board.side_of(warband), board.game.until_next_battle
    if not (side and side.finished and feature):
        return []
    tasks = [task for task in tasks_of(board, warband) if task.step and not task.done]
    tasks += (task for task in tasks_on_offer(board, warband) if not task.waits)
    offers = [OfferedStep(task, row_url("wizard", side.pk)) for task in tasks]
    rosters, between = board.rosters, row_url("between_battles", warband.pk)
    now = Situation(rosters.warband(warband), mission=side.battle.key) if feature.also else None
    return offers + [
        OfferedStep(Task(warband, rosters.fighters.get(plan.fighter or 0), plan), between)
        for plan in (board.game.between_battles(now, rosters.rules) if now else ())
        if plan.rule in feature.also and not plan.waits
    ]


def _from_latest_battle(campaign: Campaign, warband: Warband) -> list[OfferedStep]:
    offers = []
    for side in latest_side(warband):
        board = take_board(campaign, side.battle_id)
        offers = offers_of(board, board.side(side).warband)
        keep_board(board)
    return offers


def offers_in_wizard(board: Board, warband: Warband) -> list[OfferedStep]:
    """What a wizard offers at its end. Between battles that is the way back to the latest one."""
    feature = board.game.until_next_battle
    if board.side_of(warband) or not (feature and feature.also):
        return offers_of(board, warband)
    offers = _from_latest_battle(board.campaign, warband)
    return [offer for offer in offers if offer.task.plan.rule not in feature.also]


@register.inclusion_tag("recovery/on_offer.html", takes_context=True)
def steps_on_offer(context: template.Context, warband: Warband) -> dict[str, Any]:
    return {"offers": _from_latest_battle(context["campaign"], warband), "words": context["words"]}
