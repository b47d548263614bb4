"""A screen that is left open on a live page. It does what static/live.js does."""

import asyncio
import time
from contextlib import suppress
from random import random

from benchmarks.page import PageError, tags
from benchmarks.player import Player
from benchmarks.wire import CUT_OFF, Connection

PAUSE_AFTER_FAILURE = 2


class Watcher:
    def __init__(self, player: Player, path: str) -> None:
        self.player, self.path = player, path
        self.shown = self.wanted = 0
        self.drawn: list[tuple[float, int]] = []
        """When each fragment arrived, and its pulse."""
        self.failures = 0
        self._stirred = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Returns once the page is loaded and its stream has spoken."""
        page = await self.player.open(self.path)
        live = next(each for each in tags("div", page.html) if each.get("id") == "live")
        self.shown = self.wanted = int(live["data-pulse"])
        self._tasks.append(asyncio.create_task(self._listen(live["data-stream"])))
        await asyncio.wait_for(self._stirred.wait(), 60)
        self._tasks.append(asyncio.create_task(self._catch_up(live["data-source"])))

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.player.connection.close()

    def first_showing(self, pulse: int) -> float | None:
        return next((at for at, shown in self.drawn if shown >= pulse), None)

    async def _listen(self, path: str) -> None:
        while True:
            request = self.player.request("GET", path, {"Accept": "text/event-stream"})
            with suppress(*CUT_OFF):
                async for part in Connection(self.player.connection.port).stream(request):
                    lines = (line for line in part.splitlines() if line.startswith(b"data:"))
                    self.wanted = max([self.wanted, *(int(line[5:]) for line in lines)])
                    self._stirred.set()
            self.failures += 1
            await asyncio.sleep(1 + random())

    async def _catch_up(self, source: str) -> None:
        while await self._stirred.wait():
            self._stirred.clear()
            while self.wanted > self.shown:
                try:
                    fragment = await self.player.refresh(source)
                except (*CUT_OFF, PageError):
                    self.failures += 1
                    await asyncio.sleep(PAUSE_AFTER_FAILURE)
                else:
                    self.shown = max(self.shown, fragment.response.pulse)
                    self.drawn.append((time.perf_counter(), self.shown))
