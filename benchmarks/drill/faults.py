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
from benchmarks.player import NO_RESPONSE, Player, Request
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
EXTRA_SPELLS = 10
"""The most spells of play that are added, to wait for a fault that comes by chance."""
REFUSAL = b"the database does not answer"
"""What a worker logs as it turns a request away at once, just after another gave up waiting."""
REFUSALS_END = 11
"""The seconds after an outage by which refusals are over: the pool's wait of 10, and 1 of them."""


class Faults:
    def __init__(self, server: Server, random: Random) -> None:
        self.server, self.random = server, random
        self.happened: Counter[str] = Counter()
        self.unexplained: list[str] = []
        """Failures that no fault accounts for."""
        self.over = False
        self.postgres_back = float("-inf")
        self._answers: asyncio.Queue[None] = asyncio.Queue()

    @property
    def expected(self) -> list[str]:
        restarts = [RESTARTED] if isinstance(self.server.site.database, Postgres) else []
        return [KILLED, CUT, *restarts, DOUBLED, DROPPED, LANDED]

    def answered(self) -> None:
        self._answers.put_nowait(None)

    def explains_error(self, sent: float, log_size: int) -> bool:
        """Whether an outage accounts for a 5xx answer. `log_size` is as it was at `sent`.

        A request that began to wait during an outage can give up after it. Its worker then refuses
        others for a second. Only the log tells those from failures on a dead connection.
        """
        if sent <= self.postgres_back:
            return True
        logged = self.server.log.read_bytes()[log_size:]
        return sent <= self.postgres_back + REFUSALS_END and REFUSAL in logged

    async def inject(self, rounds: int) -> None:
        """Cause two kills a round, and on Postgres also a clean restart and a crash."""
        database = self.server.site.database
        stops = ["fast", "immediate"] if isinstance(database, Postgres) else []
        faults = ["kill", "kill", *stops] * rounds
        for fault in self.random.sample(faults, len(faults)):
            await self._let_them_play()
            if isinstance(database, Postgres) and fault != "kill":
                await self._restart(database, fault)
            else:
                await self._kill()
        for _ in range(EXTRA_SPELLS):
            await self._let_them_play()
            if all(self.happened[fault] for fault in self.expected):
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
        await server.wait_for_workers(without=victim)
        self.happened[KILLED] += 1

    async def _restart(self, postgres: Postgres, mode: str) -> None:
        started = "SELECT pg_postmaster_start_time()"
        before = postgres.execute(started)
        self.postgres_back = float("inf")
        await asyncio.to_thread(postgres.stop, mode)
        await asyncio.sleep(self.random.uniform(0, 1))
        await asyncio.to_thread(postgres.start)
        self.postgres_back = time.monotonic()
        self.happened[RESTARTED] += postgres.execute(started) != before


class UnluckyPlayer(Player):
    """Double-taps, loses the connection, and presses “Try again” until there is an answer."""

    def __init__(self, session: str, faults: Faults, ledger: Ledger, seed: str) -> None:
        super().__init__(faults.server.port, session)
        self.faults, self.ledger, self.luck = faults, ledger, Random(seed)

    async def deliver(self, request: Request) -> Page:
        luck = self.luck.random() if request.method == "POST" and not self.faults.over else 1
        if luck < CHANCE:
            return await self._send_twice(request, self.luck.choice([0, 0, 0.02, 0.3]))
        if luck < 2 * CHANCE:
            return await self._drop(request, self.luck.choice([0.002, 0.005, 0.02, 0.1]))
        return await self._retry_until_answered(request)

    async def _send_twice(self, request: Request, gap: float) -> Page:
        first = asyncio.create_task(self._retry_until_answered(request))
        await asyncio.sleep(gap)
        _, second = await asyncio.gather(first, self._retry_until_answered(request))
        self.faults.happened[DOUBLED] += 1
        return second

    async def _drop(self, request: Request, after: float) -> Page:
        # A request that is cancelled closes its connection. An answer that beat that goes unread.
        with suppress(*NO_RESPONSE):
            await asyncio.wait_for(self.exchange(request), after)
        self.faults.happened[DROPPED] += 1
        response = await self._retry_until_answered(request)
        self.faults.happened[LANDED] += "Already done" in response.html
        return response

    async def _retry_until_answered(self, request: Request) -> Page:
        faults, deadline = self.faults, time.monotonic() + LONGEST_OUTAGE
        failed: set[str] = set()
        while (sent := time.monotonic()) < deadline:
            response, log_size = None, faults.server.log.stat().st_size
            with suppress(*NO_RESPONSE):
                response = await self.exchange(request)
            if response and response.status < 500:
                faults.happened.update(failed)
                faults.answered()
                self.ledger.shown += response.rolls.items()
                return response
            failed.add(FAILED if response else CUT)
            explained = faults.explains_error(sent, log_size) if response else not faults.over
            if not explained:
                faults.unexplained.append(f"{request}: {response.status if response else 'cut'}")
            await asyncio.sleep(0.2)
        raise PageError(f"{request} had no answer for {LONGEST_OUTAGE} s")
