"""The screen that players keep open during a game."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaign.models.addresses import row_url
from campaign.views.live import Redraw
from campaign.views.visit import Visit, is_htmx
from recovery.battles.briefing import briefing_due
from recovery.battles.report_rows import result_buttons
from recovery.battles.stages import stage_of
from recovery.tabletop.screen import crew_of
from recovery.views.battle_page import battle_page
from recovery.views.boards import own_sides_first, render_board, visit_battle
from recovery.wizard.board import Board
from recovery.wizard.markers import is_being_played


@require_safe
def play(request: HttpRequest, pk: int) -> HttpResponse:
    visit, board = visit_battle(request, pk)
    battle, is_open_already = board.sides[0].battle, is_htmx(request) or isinstance(request, Redraw)
    return (
        play_page(visit, board) if is_being_played(battle) or is_open_already else redirect(battle)
    )


def play_page(visit: Visit, board: Board) -> HttpResponse:
    """Draw the play screen. Once the game is over, one that is open turns into the report."""
    may, battle = visit.may, board.sides[0].battle
    if not is_being_played(battle):
        return battle_page(visit, board)
    may_report = may.report(board.sides)
    own_first = own_sides_first(board, may.member)
    panels = [
        {
            "crew": crew_of(board, side, may),
            "mine": side.warband.is_run_by(may.member),
            "may_roll": may.roll_for(side.warband, board.sides),
            "stage": stage_of(board, side),
        }
        for side in own_first
    ]
    return render_board(
        visit,
        board,
        "recovery/play.html",
        source=row_url("play", battle.pk),
        query="?play",
        battle=battle,
        panels=panels,
        my_warband=own_first[0].warband if panels[0]["mine"] else None,
        briefing=True,
        result_open=may_report,
        result_buttons=result_buttons(board),
        briefing_due=may_report and board.remember("briefing due", lambda: briefing_due(board)),
    )
