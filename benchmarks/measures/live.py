"""The time that a roll takes to reach the other screens, and the memory that watching costs."""

import asyncio
import math
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from benchmarks.bench import Bench, Benches, say
from benchmarks.cast import Table
from benchmarks.measures.rolling import Roller
from benchmarks.page import PageError
from benchmarks.player import NO_RESPONSE, Player
from benchmarks.sites import MEGABYTE, peak_bytes
from benchmarks.table import Row, compare_times, milliseconds
from benchmarks.watcher import Watcher

ROLLS_A_SECOND = 8
MOST_MEMORY = 200 * MEGABYTE
LONGEST_WAIT = 20


class Evening(NamedTuple):
    delay: float
    """The 95th percentile, in seconds."""
    median_delay: float
    errors: int
    peak_bytes: int

    def __str__(self) -> str:
        return f"{_delay(self.delay)} (median {_delay(self.median_delay)}), {self.errors} errors"


async def live(benches: Benches) -> list[Row]:
    before, now = [await _watch(bench) for bench in benches]
    screens = f"{benches.tree.size.watchers} screens"
    what = f"A roll reaches {screens}, 95th percentile"
    row = compare_times(what, [before.delay, now.delay], at_most=0.1)
    return [
        replace(row, before=str(before), measured=str(now), met=row.met and not now.errors),
        Row(
            f"A process's memory with {screens}",
            f"{MOST_MEMORY // MEGABYTE} MB",
            f"{now.peak_bytes / MEGABYTE:.0f} MB",
            now.peak_bytes <= MOST_MEMORY,
            f"{before.peak_bytes / MEGABYTE:.0f} MB",
            f"{now.peak_bytes / before.peak_bytes:.2f}",
        ),
    ]


async def _watch(bench: Bench) -> Evening:
    site, size = bench.fresh("evening"), bench.size
    tables = site.cast["tables"]
    with site.serving(bench.database.workers) as server, _enough_sockets():
        await server.wait_for_workers()
        shares = [len(range(first, size.watchers, len(tables))) for first in range(len(tables))]
        screens = [_screens(server.port, *pair) for pair in zip(tables, shares, strict=True)]
        everyone = [watcher for watchers in screens for watcher in watchers]
        try:
            for watchers in screens:
                await asyncio.gather(*(watcher.start() for watcher in watchers))
            rollers = [await Roller(server.port, table).start() for table in tables]
            delays, errors = await _roll_steadily(rollers, screens, size.seconds)
            peak = max(map(peak_bytes, server.workers))
        finally:
            for watcher in everyone:
                watcher.stop()
            await asyncio.sleep(0.1)  # Lets the streams close before the server stops.
    errors += sum(watcher.failures for watcher in everyone)
    middle, high = (delays[math.ceil(share * len(delays)) - 1] for share in (0.5, 0.95))
    return Evening(high, middle, errors, peak)


@contextmanager
def _enough_sockets() -> Iterator[None]:
    """Raise the client's limit on open files. The running server keeps a host's usual one."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def _screens(port: int, table: Table, count: int) -> list[Watcher]:
    """A battle's watchers: the players' second screens, then other members of the campaign."""
    sessions = [*(seat["session"] for seat in table["seats"]), *table["onlookers"]]
    battle, random = table["battle"], Random(table["battle"])
    pages = [battle, random.choice(table["wizards"]), f"{battle}table/"]
    random.shuffle(pages)
    seated = islice(zip(sessions, cycle(pages)), count)
    return [Watcher(Player(port, session), path) for session, path in seated]


async def _roll_steadily(
    rollers: list[Roller], screens: list[list[Watcher]], seconds: int
) -> tuple[list[float], int]:
    """Roll at a steady rate. Returns every screen's delays, sorted, and the count of failures."""
    made: list[tuple[float, int, Watcher, str]] = []
    locks = [asyncio.Lock() for _ in rollers]

    async def roll(table: int, due: float) -> bool:
        await asyncio.sleep(due - time.perf_counter())
        waited = locks[table].locked()
        async with locks[table]:
            try:
                response = await rollers[table].roll()
            except (*NO_RESPONSE, PageError) as error:
                say(f"  {error!r}")
                return False
            if response:
                # A slow server must not earn a lighter load, so waiting to send counts too.
                roller = rollers[table]
                sent = due if waited else roller.sent
                for watcher in screens[table]:
                    shows_it = watcher.path == roller.wizard or watcher.path.endswith("/table/")
                    mark = f'id="roll-{roller.latest}"' if shows_it else ""
                    made.append((sent, response.revision, watcher, mark))
        return bool(response)

    random, began = Random(1), time.perf_counter()
    order = cycle(random.sample(range(len(rollers)), len(rollers)))
    moments = sorted(random.uniform(0, seconds) for _ in range(seconds * ROLLS_A_SECOND))
    rolled = await asyncio.gather(*(roll(next(order), began + moment) for moment in moments))
    for _ in range(LONGEST_WAIT * 10):
        if all(watcher.shown >= revision for _, revision, watcher, _ in made):
            break
        await asyncio.sleep(0.1)
    delays, errors = [], rolled.count(False)
    for sent, revision, watcher, mark in made:
        drawing = watcher.first_showing(revision)
        delays.append(drawing.at - sent if drawing else math.inf)
        if drawing and mark not in drawing.html:
            say(f"  {watcher.path} was drawn at revision {drawing.revision} without {mark}")
            errors += 1
    return sorted(delays) or [math.inf], errors


def _delay(seconds: float) -> str:
    return milliseconds(seconds) if seconds < math.inf else f"over {LONGEST_WAIT} s"
