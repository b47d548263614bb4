"""Sending a file as it is made."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(_pulled(chunks), content_type=content_type, headers=headers)


async def _pulled(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Yield chunks one by one, since a plain iterator is gathered whole before it is sent.

    All downloads share one thread, so many cost a page no more than one does.
    """

    def next_chunk() -> bytes | None:
        try:
            return next(chunks, None)
        finally:
            # A slow download must not hold a pooled connection.
            if not connection.in_atomic_block:
                connection.close()

    while (chunk := await sync_to_async(next_chunk)()) is not None:
        yield chunk
