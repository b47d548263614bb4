"""A battle on a big screen."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.models import Roll, Side
from campaign.permissions import Rights
from campaign.services.rolls import odds_of
from campaign.templatetags.ui import worth_showing
from recovery.battles.listing import ListedBattle
from recovery.battles.stages import all_finished, stage_of
from recovery.battles.summary import Summary, summary_to_show, swaps_in
from recovery.battles.toll import casualties_in
from recovery.history.tales import Weight
from recovery.models import Step
from recovery.tabletop.screen import crew_of
from recovery.views.boards import render_board, visit_battle
from recovery.views.latest_results import tone_of
from recovery.wizard.board import Board
from recovery.wizard.markers import is_being_played
from recovery.wizard.musters import outcome_of
from rulesets.core.questions import Odds

ROWS_EITHER_SIDE = 2
RECENT_STEPS = 2


@require_safe
def table_view(request: HttpRequest, pk: int) -> HttpResponse:
    visit, board = visit_battle(request, pk)
    roll, nearby = board.remember("latest roll", lambda: _latest_roll(board))
    rolled = (step for step in board.steps if roll and step.key == roll.step)
    step = next(rolled, None)
    toll = board.remember("toll", lambda: casualties_in(board, _own_steps(board)))
    on_stage = next((casualty for casualty in toll if step in casualty.steps), None)
    changes = step.news_of(board.game, roll) if step and roll else roll.changed if roll else []
    if on_stage and step:
        changes = on_stage.beyond_the_headline(board.game, step, changes)
    summary = summary_to_show(board) if all_finished(board.sides) else None
    return render_board(
        visit,
        board,
        "recovery/table.html",
        battle=board.battle,
        result=ListedBattle.of(board.sides).result,
        roll=roll,
        working=outcome_of(board, step).working if step and step.outcome else (),
        changes=changes,
        on_stage=on_stage,
        tone=on_stage.weight.tone if on_stage else step and tone_of(board, step),
        toll=[casualty for casualty in toll if casualty is not on_stage],
        nearby=nearby,
        playing=is_being_played(board.sides[0].battle),
        panels=[_panel(board, side, visit.may, summary) for side in board.with_rosters],
        swaps=swaps_in(board),
        summary=summary,
        # Few fit on the screen, and an advance is better news than a lucky escape.
        tales=summary and sorted(summary.tales, key=lambda tale: tale.weight is Weight.SCRAPE),
    )


def _panel(board: Board, side: Side, may: Rights, summary: Summary | None) -> dict[str, Any]:
    done = [step for step in board.steps_of(side.warband) if step.done]
    stage, parts = stage_of(board, side), summary.outcomes if summary else ()
    return {
        "side": side,
        "crew": crew_of(board, side, may) if is_being_played(side.battle) else None,
        "stage": stage.words,
        "done": len(done),
        "left": max(stage.steps - len(done), 0),
        "recent": [(board.fighter_in(step), step) for step in reversed(done[-RECENT_STEPS:])],
        "takings": next((part.takings for part in parts if part.side == side), 0),
    }


def _own_steps(board: Board) -> list[Step]:
    return [step for side in board.playing for step in board.steps_of(side.warband)]


def _latest_roll(board: Board) -> tuple[Roll | None, list[Odds]]:
    """Return a battle's latest roll, with the table row that it hit and the rows around that."""
    standing = Roll.objects.filter(battle=board.battle, entry__void=None).order_by("-pk")
    roll = standing.select_related("fighter__warband", "warband", "rules_version").first()
    if not (roll and roll.span):
        return roll, []
    odds = odds_of(roll, board.game)
    if not worth_showing(odds):
        return roll, []
    hit = next((index for index, row in enumerate(odds) if row.result == roll.result), 0)
    first = max(0, min(hit - ROWS_EITHER_SIDE, len(odds) - 2 * ROWS_EITHER_SIDE - 1))
    return roll, odds[first : first + 2 * ROWS_EITHER_SIDE + 1]
