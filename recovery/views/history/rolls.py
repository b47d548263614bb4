from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.models import Roll
from campaign.views.visit import visit_campaign
from recovery.history.paging import page_of


@require_safe
def index(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    return visit.render("history/rolls.html", page=page_of(Roll.objects.all(), pk, None))
