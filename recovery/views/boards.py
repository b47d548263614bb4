"""Finding the member and the board for a page that shows a battle, and drawing it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from campaign.errors import Refused
from campaign.models import Member, Side
from campaign.schema.values import SPAN
from campaign.views.live import Reach
from campaign.views.visit import Visit, visit_campaign
from recovery.wizard.board import Board
from recovery.wizard.kept_boards import keep_board, take_board


def visit_battle(request: HttpRequest, pk: int) -> tuple[Visit, Board]:
    visit = visit_campaign(request, pk // SPAN)
    try:
        return visit, take_board(visit.campaign, pk)
    except Refused:
        raise Http404 from None


def render_board(visit: Visit, board: Board, template: str, **context: Any) -> HttpResponse:
    """Draw a live page that shows only this board, and keep the board for the next request."""
    players = {warband.owner_id for warband in board.rosters.known.values()}
    reach = Reach(board.keys, players) if board.battle else None
    response = visit.render_live(template, reach, **context)
    keep_board(board)
    return response


def own_sides_first(board: Board, member: Member) -> list[Side]:
    """The battle's sides that have rosters, starting with those that this member plays."""
    return sorted(board.with_rosters, key=lambda side: not side.warband.is_run_by(member))
