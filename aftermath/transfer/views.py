from django.http import Http404, HttpRequest, HttpResponse


def export_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    raise Http404


def import_campaign(request: HttpRequest) -> HttpResponse:
    raise Http404
