"""A battle on a big screen."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.models import Roll
from campaign.services.rolls import odds_of
from recovery.battles.listing import ListedBattle
from recovery.battles.stages import all_finished, stage_of
from recovery.battles.summary import summary_to_show, swaps_in
from recovery.views.boards import render_board, visit_battle
from recovery.wizard.board import Board
from rulesets.core.questions import Odds

ROWS_EITHER_SIDE = 2


@require_safe
def table_view(request: HttpRequest, pk: int) -> HttpResponse:
    visit, board = visit_battle(request, pk)
    roll, nearby = board.remember("latest roll", lambda: _latest_roll(board))
    rolled = (step for step in board.steps if roll and step.key == roll.step)
    step = next(rolled, None)
    panels = [
        {
            "side": side,
            "stage": stage_of(board, side),
            "done": [
                (board.fighter_in(step), step) for step in board.steps_of(side.warband) if step.done
            ],
        }
        for side in board.with_rosters
    ]
    return render_board(
        visit,
        board,
        "recovery/table.html",
        battle=board.battle,
        result=ListedBattle.of(board.sides).result,
        roll=roll,
        changes=roll and (step.news_of(board.game, roll) if step else roll.changed),
        nearby=nearby,
        panels=panels,
        swaps=swaps_in(board),
        summary=all_finished(board.sides) and summary_to_show(board),
    )


def _latest_roll(board: Board) -> tuple[Roll | None, list[Odds]]:
    """Return a battle's latest roll, with the table row that it hit and the rows around that."""
    standing = Roll.objects.filter(battle=board.battle, entry__void=None).order_by("-pk")
    roll = standing.select_related("fighter__warband", "warband", "rules_version").first()
    if not (roll and roll.span):
        return roll, []
    odds = odds_of(roll, board.game)
    hit = next((index for index, row in enumerate(odds) if row.result == roll.result), 0)
    first = max(0, min(hit - ROWS_EITHER_SIDE, len(odds) - 2 * ROWS_EITHER_SIDE - 1))
    return roll, odds[first : first + 2 * ROWS_EITHER_SIDE + 1]
