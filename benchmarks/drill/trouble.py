"""The faults, and the count of those that really happened."""

import asyncio
import os
import signal
import time
from collections import Counter
from contextlib import suppress
from random import Random

from benchmarks.databases import Postgres
from benchmarks.drill.ledger import Ledger
from benchmarks.page import Page, PageError
from benchmarks.player import CUT_OFF, Player, Request
from benchmarks.sites import Server

KILLED = "app processes killed with SIGKILL"
RESTARTED = "restarts of Postgres"
DOUBLED = "forms sent twice"
DROPPED = "connections dropped before the answer"
LANDED = "dropped forms that had been applied when they were sent again"
CUT = "requests cut off or turned away by a dead process"
FAILED = "requests that failed while Postgres was away"
CHANCE = 0.12
LONGEST_OUTAGE = 45
EXTRA_TIME = 10
"""Spells of play in which a fault that comes by chance may yet come."""


class Trouble:
    def __init__(self, server: Server, random: Random) -> None:
        self.server, self.random = server, random
        self.happened: Counter[str] = Counter()
        self.unexplained: list[str] = []
        """Failures that no fault accounts for."""
        self.over = False
        self.postgres_back = 0.0
        self._answers: asyncio.Queue[None] = asyncio.Queue()

    @property
    def promised(self) -> list[str]:
        on_postgres = isinstance(self.server.site.database, Postgres)
        return [KILLED, CUT, *[RESTARTED] * on_postgres, DOUBLED, DROPPED, LANDED]

    def answered(self) -> None:
        self._answers.put_nowait(None)

    async def make(self, rounds: int) -> None:
        """Two kills a round. On Postgres, also a clean restart and a crash of the database."""
        database = self.server.site.database
        stops = ["fast", "immediate"] if isinstance(database, Postgres) else []
        faults = ["kill", "kill", *stops] * rounds
        for fault in self.random.sample(faults, len(faults)):
            await self._let_them_play()
            if isinstance(database, Postgres) and fault != "kill":
                await self._restart(database, fault)
            else:
                await self._kill()
        for _ in range(EXTRA_TIME):
            await self._let_them_play()
            if all(self.happened[fault] for fault in self.promised):
                break
            if not self.happened[CUT]:
                await self._kill()
        self.over = True

    async def _let_them_play(self) -> None:
        self._answers = asyncio.Queue()
        for _ in range(self.random.randint(20, 60)):
            await self._answers.get()
        await asyncio.sleep(self.random.uniform(0, 0.05))

    async def _kill(self) -> None:
        server = self.server
        victim = self.random.choice(sorted(server.workers))
        os.kill(victim, signal.SIGKILL)
        if victim == server.process.pid:
            # One process has no supervisor of its own. This is Compose's `restart: unless-stopped`.
            server.process.wait()
            await asyncio.to_thread(server.start)
        await server.all_up(without=victim)
        self.happened[KILLED] += 1

    async def _restart(self, postgres: Postgres, mode: str) -> None:
        started = "SELECT pg_postmaster_start_time()"
        before = postgres.ask(started)
        self.postgres_back = float("inf")
        await asyncio.to_thread(postgres.stop, mode)
        await asyncio.sleep(self.random.uniform(0, 1))
        await asyncio.to_thread(postgres.start)
        self.postgres_back = time.monotonic()
        self.happened[RESTARTED] += postgres.ask(started) != before


class UnluckyPlayer(Player):
    """Double-taps, loses the connection, and presses “Try again” until there is an answer."""

    def __init__(self, session: str, trouble: Trouble, ledger: Ledger, seed: str) -> None:
        super().__init__(trouble.server.port, session)
        self.trouble, self.ledger, self.luck = trouble, ledger, Random(seed)

    async def deliver(self, request: Request) -> Page:
        luck = self.luck.random() if request.method == "POST" and not self.trouble.over else 1
        if luck < CHANCE:
            return await self._send_twice(request, self.luck.choice([0, 0, 0.02, 0.3]))
        if luck < 2 * CHANCE:
            return await self._drop(request, self.luck.choice([0.002, 0.005, 0.02, 0.1]))
        return await self._insist(request)

    async def _send_twice(self, request: Request, gap: float) -> Page:
        first = asyncio.create_task(self._insist(request))
        await asyncio.sleep(gap)
        _, second = await asyncio.gather(first, self._insist(request))
        self.trouble.happened[DOUBLED] += 1
        return second

    async def _drop(self, request: Request, after: float) -> Page:
        # A request that is cancelled closes its connection. An answer that beat that goes unread.
        with suppress(*CUT_OFF):
            await asyncio.wait_for(self.exchange(request), after)
        self.trouble.happened[DROPPED] += 1
        response = await self._insist(request)
        self.trouble.happened[LANDED] += "Already done" in response.html
        return response

    async def _insist(self, request: Request) -> Page:
        trouble, deadline = self.trouble, time.monotonic() + LONGEST_OUTAGE
        failed: set[str] = set()
        while (sent := time.monotonic()) < deadline:
            response = None
            with suppress(*CUT_OFF):
                response = await self.exchange(request)
            if response and response.status < 500:
                trouble.happened.update(failed)
                trouble.answered()
                self.ledger.shown += response.rolls.items()
                return response
            failed.add(FAILED if response else CUT)
            if trouble.over or (response and sent > trouble.postgres_back):
                trouble.unexplained.append(f"{request}: {response.status if response else 'cut'}")
            await asyncio.sleep(0.2)
        raise PageError(f"{request} had no answer for {LONGEST_OUTAGE} s")
