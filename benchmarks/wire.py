"""A keep-alive HTTP client for the loopback, cheap enough to share two cores with the server."""

import asyncio
import gzip
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property

import brotli  # type: ignore[import-untyped]

HOST = "127.0.0.1"
PATIENCE = 60
IDLE = 2
CUT_OFF = (OSError, asyncio.IncompleteReadError)
"""What a request raises when no whole answer comes. A timeout is among them."""


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes = b""

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    def __bytes__(self) -> bytes:
        lines = [f"{self} HTTP/1.1", *(f"{name}: {value}" for name, value in self.headers.items())]
        return "\r\n".join([*lines, "", ""]).encode() + self.body


@dataclass
class Response:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    head_size: int
    body: bytes = b""
    seconds: float = 0

    @cached_property
    def text(self) -> str:
        """Unpacked only when it is read, and so outside the time of the request."""
        match self.headers.get("content-encoding"):
            case "gzip":
                return gzip.decompress(self.body).decode()
            case "br":
                return str(brotli.decompress(self.body).decode())
        return self.body.decode()

    @property
    def pulse(self) -> int:
        return int(self.headers["x-pulse"])


class Connection:
    def __init__(self, port: int) -> None:
        self.port = port
        self._open: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._last_used = 0.0

    async def exchange(self, request: Request) -> Response:
        began = time.perf_counter()
        was_idle = self.is_open and began - self._last_used > IDLE
        try:
            response = await self._attempt(request)
        except (ConnectionError, asyncio.IncompleteReadError):
            if not was_idle:
                raise
            # The server hung up on an idle connection just as it was used. A browser tries again.
            response = await self._attempt(request)
        self._last_used = time.perf_counter()
        response.seconds = self._last_used - began
        return response

    async def _attempt(self, request: Request) -> Response:
        try:
            async with asyncio.timeout(PATIENCE):
                reader = await self.send(request)
                response = await _head(reader)
                response.body = b"".join([part async for part in _body(reader, response)])
        except BaseException:
            self.close()
            raise
        if response.headers.get("connection") == "close":
            self.close()
        return response

    async def stream(self, request: Request) -> AsyncIterator[bytes]:
        try:
            reader = await self.send(request)
            response = await _head(reader)
            if response.status != 200:
                raise ConnectionError(f"{request} gave {response.status}")
            async for part in _body(reader, response):
                yield part
        finally:
            self.close()

    async def send(self, request: Request) -> asyncio.StreamReader:
        if not (self._open and self.is_open):
            self.close()
            self._open = await asyncio.open_connection(HOST, self.port)
        reader, writer = self._open
        writer.write(bytes(request))
        return reader

    @property
    def is_open(self) -> bool:
        return bool(self._open and not (self._open[0].at_eof() or self._open[1].is_closing()))

    def close(self) -> None:
        if self._open:
            self._open[1].transport.abort()
        self._open = None


async def _head(reader: asyncio.StreamReader) -> Response:
    head = await reader.readuntil(b"\r\n\r\n")
    status, *lines = head.decode("latin-1").rstrip().split("\r\n")
    parts = (line.partition(":") for line in lines)
    pairs = [(name.lower(), value.strip()) for name, _, value in parts]
    cookies = [value for name, value in pairs if name == "set-cookie"]
    return Response(int(status.split()[1]), dict(pairs), cookies, len(head))


async def _body(reader: asyncio.StreamReader, response: Response) -> AsyncIterator[bytes]:
    if response.headers.get("transfer-encoding") != "chunked":
        yield await reader.readexactly(int(response.headers.get("content-length", 0)))
        return
    while size := int(await reader.readuntil(b"\r\n"), 16):
        yield (await reader.readexactly(size + 2))[:-2]
    await reader.readuntil(b"\r\n")
