"""The time that a roll takes to reach the other screens, and the memory that watching costs."""

import asyncio
import math
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from random import Random

from benchmarks.bench import Bench, say
from benchmarks.cast import Table
from benchmarks.measures.rolling import Roller
from benchmarks.page import PageError
from benchmarks.player import NO_RESPONSE, Player
from benchmarks.sites import MEGABYTE, peak_bytes
from benchmarks.table import Row, milliseconds
from benchmarks.watcher import Watcher

ROLLS_A_SECOND = 8
TARGET = 0.4
MOST_MEMORY = 200 * MEGABYTE
LONGEST_WAIT = 20


async def live(bench: Bench) -> list[Row]:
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
    errors += sum(watcher.failures for watcher in everyone)
    middle, high = (delays[math.ceil(share * len(delays)) - 1] for share in (0.5, 0.95))
    watching = f"{len(everyone)} watching {len(tables)} battles"
    return [
        Row(
            f"A roll is drawn on the other screens: {watching}, {ROLLS_A_SECOND} rolls a second",
            f"{TARGET * 1000:.0f} ms at the 95th percentile",
            f"{_delay(high)} (median {_delay(middle)}), {errors} errors",
            high <= TARGET and not errors,
        ),
        Row(
            f"Peak memory of a process, {len(everyone)} watching, {bench.database.processes}",
            f"{MOST_MEMORY // MEGABYTE} MB",
            f"{peak / MEGABYTE:.0f} MB",
            0 < peak <= MOST_MEMORY,
        ),
    ]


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
    made: list[tuple[float, int, Watcher]] = []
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
                sent = due if waited else rollers[table].sent
                made.extend((sent, response.revision, watcher) for watcher in screens[table])
        return bool(response)

    random, began = Random(1), time.perf_counter()
    order = cycle(random.sample(range(len(rollers)), len(rollers)))
    moments = sorted(random.uniform(0, seconds) for _ in range(seconds * ROLLS_A_SECOND))
    rolled = await asyncio.gather(*(roll(next(order), began + moment) for moment in moments))
    for _ in range(LONGEST_WAIT * 10):
        if all(watcher.shown >= revision for _, revision, watcher in made):
            break
        await asyncio.sleep(0.1)
    delays = [
        (watcher.first_showing(revision) or math.inf) - sent for sent, revision, watcher in made
    ]
    return sorted(delays) or [math.inf], rolled.count(False)


def _delay(seconds: float) -> str:
    return milliseconds(seconds) if seconds < math.inf else f"over {LONGEST_WAIT} s"
