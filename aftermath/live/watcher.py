"""Watches the campaigns that are open on this process's screens.

It polls the database, so any number of processes agree, on either database, with nothing else to
run. A campaign is redrawn on one of a few threads at a time, so a slow one holds up no other.
"""

import asyncio
import contextvars
import logging
from collections.abc import AsyncGenerator, Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from django.db import Error, close_old_connections

from aftermath.live.admission import admitted
from aftermath.live.drawing import redraw
from aftermath.live.screens import Event, Screen
from aftermath.pages.inbox import badges_of
from campaign.models import Campaign

Result = TypeVar("Result")

POLL_SECONDS = 0.04
CHECK_SECONDS = 2
"""The time between checks of every stream's right, and counts of its badge."""
DRAWING_THREADS = 3
logger = logging.getLogger(__name__)


@dataclass
class Audience:
    """The screens of one campaign."""

    screens: set[Screen] = field(default_factory=set)
    drawing: Future[None] | None = None


class Watcher:
    def __init__(self) -> None:
        self._audiences: dict[int, Audience] = {}
        self._task: asyncio.Task[None] | None = None
        self._poller = ThreadPoolExecutor(1, thread_name_prefix="poll")
        self._drawers = ThreadPoolExecutor(DRAWING_THREADS, thread_name_prefix="draw")

    async def events(self, screen: Screen) -> AsyncGenerator[Event, None]:
        screens = self._audiences.setdefault(screen.campaign_id, Audience()).screens
        screens.add(screen)
        if self._task is None or self._task.done():
            # In the context of this request, it would die with this stream.
            self._task = asyncio.create_task(self._watch(), context=contextvars.Context())
        try:
            async for event in screen.events():
                yield event
        finally:
            screens.discard(screen)
            if not screens:
                del self._audiences[screen.campaign_id]

    async def _watch(self) -> None:
        loop = asyncio.get_running_loop()
        checking, next_check = None, loop.time()
        while self._audiences:
            poll = partial(_revisions, list(self._audiences))
            revisions = await loop.run_in_executor(self._poller, _with_database, poll) or {}
            for campaign_id, audience in self._audiences.items():
                revision = revisions.get(campaign_id, 0)
                behind = [screen for screen in audience.screens if screen.revision < revision]
                if behind and _is_idle(audience.drawing):
                    audience.drawing = self._start(partial(update, campaign_id, behind))
            if loop.time() >= next_check and _is_idle(checking):
                everyone = [
                    screen for found in self._audiences.values() for screen in found.screens
                ]
                checking = self._start(partial(_check, everyone))
                next_check = loop.time() + CHECK_SECONDS
            await asyncio.sleep(POLL_SECONDS)

    def _start(self, work: Callable[[], None]) -> Future[None]:
        return self._drawers.submit(_with_database, work)


def _is_idle(work: Future[None] | None) -> bool:
    return work is None or work.done()


def _with_database(work: Callable[[], Result]) -> Result | None:
    """Do some work on this thread's connection. What fails is tried again at the next poll."""
    try:
        return work()
    except Error as error:
        logger.warning("Live pages are waiting for the database: %s", error)
    except Exception:
        logger.exception("Live pages could not be brought up to date")
    finally:
        close_old_connections()
    return None


def _revisions(campaign_ids: list[int]) -> dict[int, int]:
    return dict(Campaign.objects.filter(pk__in=campaign_ids).values_list("pk", "revision"))


def update(campaign_id: int, screens: list[Screen]) -> None:
    """Bring up to date those of a campaign's screens on which its changes can show."""
    campaign = Campaign.objects.select_related("rules_version").get(pk=campaign_id)
    stale = [screen for screen in screens if screen.stamp != screen.reach.stamp(campaign)]
    for screen, event in redraw(campaign, _close_unless_admitted(stale)):
        screen.send(event)
    for screen in screens:
        screen.revision = campaign.revision


def _check(screens: list[Screen]) -> None:
    """End the streams whose right has ended, and send the badges that have changed."""
    screens = _close_unless_admitted(screens)
    badges = badges_of({screen.account_id for screen in screens})
    for screen in screens:
        if (badge := badges[screen.account_id]) != screen.badge:
            screen.badge = badge
            screen.send({"badge": badge})


def _close_unless_admitted(screens: Collection[Screen]) -> list[Screen]:
    still = admitted(screens)
    for screen in set(screens) - still:
        screen.close()
    return [screen for screen in screens if screen in still]


watcher = Watcher()
