"""Tells open pages that their campaign has changed.

One task in each process polls the database for all of that process's pages, so any number of
processes agree, on either database, with nothing else to run.
"""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import Error, close_old_connections
from django.db.models import Q

from campaign.journal.reading import within
from campaign.models import Campaign, Entry, Member
from campaign.schema.values import SPAN

POLL_SECONDS = 0.05
HEARTBEAT_SECONDS = 15
logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Screen:
    """One open page that listens for changes."""

    member_id: int
    battle_id: int | None
    """The page ignores other battles' entries. With None it follows them all."""
    revision: int
    new: bool = True
    closed: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Position(NamedTuple):
    revision: int
    head: int


@dataclass
class News:
    position: Position
    battles: set[int | None] = field(default_factory=set)
    gone: set[int] = field(default_factory=set)


class Watcher:
    def __init__(self) -> None:
        self._screens: set[Screen] = set()
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="watcher")

    async def events(self, screen: Screen) -> AsyncIterator[str]:
        self._screens.add(screen)
        if self._task is None or self._task.done():
            # In the context of this request, it would die with this stream.
            self._task = asyncio.create_task(self._watch(), context=contextvars.Context())
        try:
            while not screen.closed:
                screen.changed.clear()
                yield f"data: {screen.revision}\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(screen.changed.wait(), HEARTBEAT_SECONDS)
        finally:
            self._screens.discard(screen)

    async def _watch(self) -> None:
        positions: dict[int, Position | None] = {}
        while screens := list(self._screens):
            positions = {
                id_: positions.get(id_) for id_ in {screen.member_id // SPAN for screen in screens}
            }
            news = await asyncio.get_running_loop().run_in_executor(self._thread, _poll, positions)
            positions |= {campaign_id: latest.position for campaign_id, latest in news.items()}
            for screen in screens:
                campaign_id = screen.member_id // SPAN
                _wake(screen, positions[campaign_id], news.get(campaign_id))
            await asyncio.sleep(POLL_SECONDS)


def _wake(screen: Screen, position: Position | None, news: News | None) -> None:
    """Wake a screen's stream if the news concerns it, and close it if its member has gone."""
    if position is None:
        return
    matters = news and (
        screen.battle_id is None or not news.battles.isdisjoint({None, screen.battle_id})
    )
    screen.closed = bool(news and screen.member_id in news.gone)
    if screen.closed or ((matters or screen.new) and position.revision > screen.revision):
        screen.revision = position.revision
        screen.changed.set()
    screen.new = False


def _poll(positions: Mapping[int, Position | None]) -> dict[int, News]:
    try:
        return _news(positions)
    except Error as error:
        logger.warning("Live pages are waiting for the database: %s", error)
        return {}
    finally:
        close_old_connections()


def _news(positions: Mapping[int, Position | None]) -> dict[int, News]:
    """The changes in each campaign since its last known position."""
    news: dict[int, News] = {}
    since = Q()
    campaigns = Campaign.objects.filter(pk__in=list(positions))
    for id_, revision, head, quiet in campaigns.values_list(
        "pk", "revision", "head", "quiet_revision"
    ):
        position = positions[id_]
        if position is None or revision != position.revision:
            news[id_] = News(
                Position(revision, head),
                {None} if position is None or quiet > position.revision else set(),
            )
            since |= within(id_, position.head if position else head)
    if news:
        for entry_id, battle_id in Entry.objects.filter(since).values_list("pk", "battle"):
            news[entry_id // SPAN].battles.add(battle_id)
    if wide := [id_ for id_, latest in news.items() if None in latest.battles]:
        gone = Member.objects.filter(Q(removed=True) | Q(account=None), campaign__in=wide)
        for member_id in gone.values_list("pk", flat=True):
            news[member_id // SPAN].gone.add(member_id)
    return news


watcher = Watcher()
