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
from campaign.models.base import SPAN

POLL_SECONDS = 0.05
HEARTBEAT_SECONDS = 15
logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Page:
    member_id: int
    battle_id: int | None
    """Only this battle, and what belongs to no battle, matter to it."""
    pulse: int
    new: bool = True
    closed: bool = False
    stirred: asyncio.Event = field(default_factory=asyncio.Event)


class Mark(NamedTuple):
    pulse: int
    head: int


@dataclass
class News:
    mark: Mark
    battles: set[int | None] = field(default_factory=set)
    gone: set[int] = field(default_factory=set)


class Watcher:
    def __init__(self) -> None:
        self._pages: set[Page] = set()
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="watcher")

    async def events(self, page: Page) -> AsyncIterator[str]:
        self._pages.add(page)
        if self._task is None or self._task.done():
            # In the context of this request, it would die with this stream.
            self._task = asyncio.create_task(self._watch(), context=contextvars.Context())
        try:
            while not page.closed:
                page.stirred.clear()
                yield f"data: {page.pulse}\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(page.stirred.wait(), HEARTBEAT_SECONDS)
        finally:
            self._pages.discard(page)

    async def _watch(self) -> None:
        marks: dict[int, Mark | None] = {}
        while pages := list(self._pages):
            marks = {id_: marks.get(id_) for id_ in {page.member_id // SPAN for page in pages}}
            news = await asyncio.get_running_loop().run_in_executor(self._thread, _look, marks)
            marks |= {campaign_id: each.mark for campaign_id, each in news.items()}
            for page in pages:
                campaign_id = page.member_id // SPAN
                _tell(page, marks[campaign_id], news.get(campaign_id))
            await asyncio.sleep(POLL_SECONDS)


def _tell(page: Page, mark: Mark | None, news: News | None) -> None:
    if mark is None:
        return
    matters = news and (
        page.battle_id is None or not news.battles.isdisjoint({None, page.battle_id})
    )
    page.closed = bool(news and page.member_id in news.gone)
    if page.closed or ((matters or page.new) and mark.pulse > page.pulse):
        page.pulse = mark.pulse
        page.stirred.set()
    page.new = False


def _look(marks: Mapping[int, Mark | None]) -> dict[int, News]:
    try:
        return _news(marks)
    except Error as error:
        logger.warning("Live pages are waiting for the database: %s", error)
        return {}
    finally:
        close_old_connections()


def _news(marks: Mapping[int, Mark | None]) -> dict[int, News]:
    news: dict[int, News] = {}
    since = Q()
    campaigns = Campaign.objects.filter(pk__in=list(marks))
    for id_, pulse, head, quiet in campaigns.values_list("pk", "pulse", "head", "quiet_pulse"):
        mark = marks[id_]
        if mark is None or pulse != mark.pulse:
            news[id_] = News(
                Mark(pulse, head), {None} if mark is None or quiet > mark.pulse else set()
            )
            since |= within(id_, mark.head if mark else head)
    if news:
        for entry_id, battle_id in Entry.objects.filter(since).values_list("pk", "battle"):
            news[entry_id // SPAN].battles.add(battle_id)
    if wide := [id_ for id_, each in news.items() if None in each.battles]:
        gone = Member.objects.filter(Q(removed=True) | Q(account=None), campaign__in=wide)
        for member_id in gone.values_list("pk", flat=True):
            news[member_id // SPAN].gone.add(member_id)
    return news


watcher = Watcher()
