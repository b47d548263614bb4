"""The campaign's tables, and how they differ from the built-in ones."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.views.visit import visit_campaign


@require_safe
def tables(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    return visit.render(
        "tables/list.html", tables=map(visit.campaign.rules.table, visit.game.tables)
    )
