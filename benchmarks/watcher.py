"""A screen that is left open on a live page. It does what static/live.js does."""

import asyncio
import time
from contextlib import suppress
from random import random

from benchmarks.page import PageError
from benchmarks.player import NO_RESPONSE, Player

PAUSE_AFTER_FAILURE = 2


class Watcher:
    def __init__(self, player: Player, path: str) -> None:
        self.player, self.path = player, path
        self.shown = self.wanted = 0
        self.drawn: list[tuple[float, int]] = []
        """The arrival time and revision of each fragment."""
        self.failures = 0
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

    def first_showing(self, revision: int) -> float | None:
        return next((at for at, shown in self.drawn if shown >= revision), None)

    async def _listen(self, path: str) -> None:
        while True:
            with suppress(*NO_RESPONSE):
                async with self.player.browser.get(path, raise_for_status=True) as stream:
                    async for line in stream.content:
                        if line.startswith(b"data:"):
                            self.wanted = max(self.wanted, int(line[5:]))
                            self._notified.set()
            self.failures += 1
            await asyncio.sleep(1 + random())

    async def _catch_up(self, source: str) -> None:
        while await self._notified.wait():
            self._notified.clear()
            while self.wanted > self.shown:
                try:
                    fragment = await self.player.refresh(source)
                except (*NO_RESPONSE, PageError):
                    self.failures += 1
                    await asyncio.sleep(PAUSE_AFTER_FAILURE)
                else:
                    self.shown = max(self.shown, fragment.revision)
                    self.drawn.append((time.perf_counter(), self.shown))
