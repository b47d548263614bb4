"""A screen that is left open on a live page. It does what static/live.js does."""

import asyncio
import json
import time
from contextlib import suppress
from random import random
from typing import NamedTuple

from benchmarks.page import PageError
from benchmarks.player import NO_RESPONSE, Player

PAUSE_AFTER_FAILURE = 2


class Drawing(NamedTuple):
    at: float
    revision: int
    html: str


class Watcher:
    def __init__(self, player: Player, path: str) -> None:
        self.player, self.path = player, path
        self.shown = self.wanted = 0
        self.drawn: list[Drawing] = []
        self.failures = 0
        self._must_ask = False
        self._notified = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Load the page, and return once its stream has sent an event."""
        page = await self.player.open(self.path)
        live = {name: value or "" for name, value in page.tree.css("#live")[0].attributes.items()}
        self.shown = self.wanted = int(live["data-revision"])
        self._tasks.append(asyncio.create_task(self._listen(live["data-stream"])))
        await asyncio.wait_for(self._notified.wait(), 60)
        self._tasks.append(asyncio.create_task(self._catch_up(live["data-source"])))

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def first_showing(self, revision: int) -> Drawing | None:
        return next((drawing for drawing in self.drawn if drawing.revision >= revision), None)

    def _draw(self, revision: int, html: str) -> None:
        self.shown = max(self.shown, revision)
        self.drawn.append(Drawing(time.perf_counter(), revision, html))

    async def _listen(self, path: str) -> None:
        while True:
            with suppress(*NO_RESPONSE):
                async with self.player.browser.get(path, raise_for_status=True) as stream:
                    rest = b""
                    async for chunk in stream.content.iter_any():  # A line can be a whole page.
                        *lines, rest = (rest + chunk).split(b"\n")
                        for line in lines:
                            if line.startswith(b"data:"):
                                self._receive(line[5:])
            self.failures += 1
            await asyncio.sleep(1 + random())

    def _receive(self, data: bytes) -> None:
        event = json.loads(data)
        if isinstance(event, int):  # Release 0.2.0 sends a bare revision.
            event = {"revision": event}
        revision = event.get("revision", 0)
        if revision > self.shown and event.get("html") is not None:
            self._draw(revision, event["html"])
        self.wanted = max(self.wanted, revision)
        self._must_ask |= "closed" in event
        self._notified.set()

    async def _catch_up(self, source: str) -> None:
        while await self._notified.wait():
            self._notified.clear()
            while self._must_ask or self.wanted > self.shown:
                try:
                    fragment = await self.player.refresh(source)
                except (*NO_RESPONSE, PageError):
                    self.failures += 1
                    await asyncio.sleep(PAUSE_AFTER_FAILURE)
                else:
                    self._must_ask = False
                    self._draw(fragment.revision, fragment.html)
