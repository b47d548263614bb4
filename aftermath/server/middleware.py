"""Middleware for policy headers, compression and static files."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

Handler = Callable[[HttpRequest], HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def page_policy(get_response: Handler) -> Handler:
    """Allow only the site's own scripts and styles, and let nothing keep a copy of a page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        if response.streaming:
            response.headers.setdefault("X-Accel-Buffering", "no")  # Stops nginx buffering.
        return response

    return middleware


class CompressPagesMiddleware(GZipMiddleware):
    """Compresses all but streams, from which a browser would lose events and rows."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        return response if response.streaming else super().process_response(request, response)


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Sends each static file in one piece: they are small, and ASGI cannot stream a plain file."""

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        found = static_file.get_response(request.method, request.META)
        response = HttpResponse(found.file or b"", status=found.status)
        del response["Content-Type"]
        for name, value in found.headers:
            response[name] = value
        return response
