"""Finding the member and the cached board for a page that shows a battle."""

from django.http import Http404, HttpRequest

from campaign.errors import Refused
from campaign.schema.values import SPAN
from campaign.views.visit import Visit, visit_campaign
from recovery.wizard.board import Board
from recovery.wizard.loading import board_to_show


def visit_battle(request: HttpRequest, pk: int) -> tuple[Visit, Board]:
    visit = visit_campaign(request, pk // SPAN)
    try:
        return visit, board_to_show(visit.campaign, pk)
    except Refused:
        raise Http404 from None
