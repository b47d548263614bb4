from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.http import require_GET

from campaign.queries.live import Page, watcher
from campaign.views.visit import visit_campaign


@require_GET
def stream(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    visit = visit_campaign(request, pk)
    battle = request.GET.get("battle", "")[:19]
    page = Page(visit.member.pk, int(battle) if battle.isdecimal() else None, visit.campaign.pulse)
    return StreamingHttpResponse(watcher.events(page), content_type="text/event-stream")
