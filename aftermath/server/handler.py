"""The ASGI handler, which passes each request from the event loop to a view."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from aftermath.server.turns import CAN_WAIT, Deferred

LARGEST_REQUEST = 20 * 2**20
SECONDS_BETWEEN_TRIES = 0.01
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]


class OneHopHandler(ASGIHandler):
    """Runs the middleware and the view together, on one of a fixed set of threads.

    Django's own handler crosses between the loop and a thread for each middleware hook, and opens
    SQLite anew for each request, which is slower (see docs/performance.md). Async views still
    work, and streams are still sent by the loop.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._pages = self._thread_pool("page")
        # Pages may all be waiting for the database, so these paths have threads of their own.
        paths = settings.STATIC_URL, "/healthz"
        self._reserved = {path: self._thread_pool(path) for path in paths}
        self._queues: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def handle(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        """Refuse an oversized body, which Django would read whole before a view could check it."""
        if int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST_REQUEST:
            refusal = f"That is too large. No upload can be over {LARGEST_REQUEST >> 20} MB.\n"
            await self.send_response(HttpResponse(refusal, "text/plain", status=413), send)
            return
        received = 0

        async def within_limit() -> Mapping[str, Any]:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return message if received <= LARGEST_REQUEST else {"type": "http.disconnect"}

        await super().handle(scope, within_limit, send)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        for path, respond in self._reserved.items():
            if request.path.startswith(path):
                return await respond(request)
        request.META[CAN_WAIT] = True
        if isinstance(response := await self._pages(request), Deferred):
            async with self._queues.setdefault(response.visitor, asyncio.Lock()):
                while isinstance(response := await self._pages(request), Deferred):  # noqa: ASYNC110
                    await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        return response

    def _thread_pool(self, name: str) -> Callable[[HttpRequest], Awaitable[HttpResponseBase]]:
        threads = ThreadPoolExecutor(settings.REQUEST_THREADS, thread_name_prefix=name)
        return sync_to_async(self._respond, thread_sensitive=False, executor=threads)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # The connection is released now, so that no stream or slow phone holds it.
            close_old_connections()
