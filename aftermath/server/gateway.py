"""Passing a request to a WSGI application, in one crossing from the event loop to a thread.

The general adapters cross once more for each piece of a request or response, and keep a thread for
as long as a stream lasts.
"""

import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import closing
from typing import IO, Any, NamedTuple

from django.core.handlers.wsgi import WSGIHandler
from django.http import StreamingHttpResponse

from campaign.giving_way import working

Scope = Mapping[str, Any]
Environ = dict[str, Any]


class Response(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes | AsyncIterator[bytes]


def environ_of(scope: Scope, body: IO[bytes]) -> Environ:
    """The WSGI form of an ASGI request, whose body has just been written to a file."""
    host, port = scope.get("server") or ("unknown", 0)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_LENGTH": str(body.tell()),  # A body that came in chunks has no such header.
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    body.seek(0)
    for name, value in scope["headers"]:
        # With underscores, a header could pass for one that only a proxy may set.
        if b"_" in name or name == b"content-length":
            continue
        key = name.decode("latin-1").upper().replace("-", "_")
        key = key if key == "CONTENT_TYPE" else f"HTTP_{key}"
        earlier = environ[key] + ("; " if name == b"cookie" else ",") if key in environ else ""
        environ[key] = earlier + value.decode("latin-1")
    return environ


def response_of(application: WSGIHandler, environ: Environ) -> Response:
    """Run a request on this thread. The body of an async stream is left for the loop to make."""
    started = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: Any) -> Any:
        started.append((int(status[:3]), headers))

    # Closing releases the database connection, so that no stream or slow phone holds it.
    with working(), closing(application(environ, start_response)) as response:
        is_stream = isinstance(response, StreamingHttpResponse) and response.is_async
        body = aiter(response) if is_stream else b"".join(response)  # type: ignore[arg-type]
    status, headers = started[-1]
    encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    return Response(status, encoded, body)
