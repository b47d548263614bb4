"""How a request gets from the event loop to a view."""

from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBase


class OneHopHandler(ASGIHandler):
    """Runs the middleware and the view together, on one of a fixed set of threads.

    Django's own handler crosses between the loop and a thread for each middleware hook, and opens
    SQLite anew for each request. Async views still work, and streams are still sent by the loop.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(settings.REQUEST_THREADS, thread_name_prefix="request")
        self._respond_on_thread = sync_to_async(
            self._respond, thread_sensitive=False, executor=threads
        )

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await self._respond_on_thread(request)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # Before the answer is sent, so that no stream or slow phone holds a pooled connection.
            close_old_connections()
