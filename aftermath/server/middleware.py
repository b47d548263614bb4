"""Middleware for policy headers and compression."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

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
