"""The ASGI application in front of Django. It does all the waiting, so that no thread has to."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections

from aftermath.server.gateway import Environ, Response, Scope, environ_of, response_of
from aftermath.server.switching import quick_switching
from aftermath.server.turns import Turns

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

LARGEST_REQUEST = 20 * 2**20
TOO_LARGE = Response(
    413,
    [(b"content-type", b"text/plain")],
    b"That is too large. No upload can be over %d MB.\n" % (LARGEST_REQUEST >> 20),
)


class TooLarge(Exception):
    pass


class Front:
    """Receives a whole request, has Django answer it on one of a few threads, and sends that."""

    def __init__(self) -> None:
        self._django = get_wsgi_application()
        self._pages = ThreadPoolExecutor(settings.REQUEST_THREADS, "page")
        self._turns = Turns(self._pages)
        # Pages may all be waiting for the database, so these paths have threads of their own.
        self._reserved = {
            path: ThreadPoolExecutor(settings.REQUEST_THREADS, path)
            for path in (settings.STATIC_URL, "/healthz")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            try:
                if not await _receive_body(scope, receive, body):
                    return
            except TooLarge:
                await _send(TOO_LARGE, send)
                return
            # After the body, the only message is that the browser has gone.
            gone = asyncio.ensure_future(receive())
            try:
                if response := await self._answer(environ_of(scope, body), gone):
                    body.close()
                    sending = _send(response, send)
                    await (sending if isinstance(response.body, bytes) else _until(gone, sending))
            finally:
                gone.cancel()

    async def _answer(self, environ: Environ, gone: asyncio.Future[Message]) -> Response | None:
        """Django's response, or None if the browser left before its turn came."""
        run = asyncio.get_running_loop().run_in_executor
        for path, threads in self._reserved.items():
            if environ["PATH_INFO"].startswith(path):
                return await run(threads, response_of, self._django, environ)
        with quick_switching():
            async with await self._turns.turn_of(environ):
                if gone.done():
                    return None
                return await run(self._pages, response_of, self._django, environ)


async def _receive_body(scope: Scope, receive: Receive, body: IO[bytes]) -> bool:
    """Write a request's body to a file. False if the browser left before sending all of it."""
    if int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST_REQUEST:
        raise TooLarge
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if body.tell() > LARGEST_REQUEST:
            raise TooLarge
        if not message.get("more_body"):
            return True
    return False


async def _send(response: Response, send: Send) -> None:
    await send(
        {"type": "http.response.start", "status": response.status, "headers": response.headers}
    )
    if isinstance(response.body, bytes):
        await send({"type": "http.response.body", "body": response.body})
    else:
        await _stream(response.body, send)


async def _until(gone: asyncio.Future[Any], work: Awaitable[None]) -> None:
    """Await some sending, but cancel it if the browser leaves."""
    sending: asyncio.Future[Any] = asyncio.ensure_future(work)
    try:
        await asyncio.wait([sending, gone], return_when=asyncio.FIRST_COMPLETED)
    finally:
        if not sending.cancel():
            sending.result()


async def _stream(chunks: AsyncIterator[bytes], send: Send) -> None:
    async for chunk in chunks:
        await send({"type": "http.response.body", "body": chunk, "more_body": True})
    await sync_to_async(close_old_connections)()  # Django's async queries share that thread.
    await send({"type": "http.response.body"})
