"""One open page, and the events that wait to be sent to it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from campaign.schema.values import SPAN
from campaign.views.live import Reach

HEARTBEAT_SECONDS = 15
Event = dict[str, Any]
"""Any of: a `revision` and the page's `html` at it, or None for it to ask; `badge`; `closed`."""


@dataclass(eq=False)
class Screen:
    member_id: int
    account_id: int
    session_key: str
    password_hash: str
    source: str
    reach: Reach
    stamp: str
    """The stamp of what the screen shows, or has been sent."""
    revision: int = 0
    """The campaign's revision when that stamp was last found to hold."""
    asks_until: float = 0
    """The time until which a page that was slow to draw fetches itself, in its member's turn."""
    badge: str | None = None
    _event: Event = field(default_factory=dict)
    _woken: asyncio.Event = field(default_factory=asyncio.Event)
    _loop: asyncio.AbstractEventLoop = field(default_factory=asyncio.get_running_loop)

    @property
    def campaign_id(self) -> int:
        return self.member_id // SPAN

    def send(self, event: Event) -> None:
        """Queue an event, from any thread. It replaces what a slow screen has yet to take."""
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._queue, event)

    def close(self) -> None:
        self.send({"html": None, "closed": True})

    def _queue(self, event: Event) -> None:
        self._event |= event
        self._woken.set()

    async def events(self) -> AsyncIterator[Event]:
        """Yield each event, and an empty one at first and whenever there has been none for long."""
        while True:
            event, self._event = self._event, {}
            self._woken.clear()
            yield event
            if event.get("closed"):
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._woken.wait()
