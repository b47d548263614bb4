from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.http import require_GET

from campaign.forms.fields import number_in
from campaign.queries.live import Screen, watcher
from campaign.views.visit import visit_campaign


@require_GET
def stream(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    """Send an event whenever the campaign changes, so that an open page can refresh."""
    visit = visit_campaign(request, pk)
    screen = Screen(visit.member.pk, number_in(request.GET, "battle"), visit.campaign.revision)
    return StreamingHttpResponse(watcher.events(screen), content_type="text/event-stream")
