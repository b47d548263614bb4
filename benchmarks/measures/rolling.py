"""Rolls in the wizard: one at a time, and as fast as 60 battles can make them."""

import asyncio
import time
from random import Random
from statistics import median

from benchmarks.bench import Bench, say
from benchmarks.cast import Table
from benchmarks.measures.pages import WARM_UP, floor_for
from benchmarks.page import Page, PageError
from benchmarks.player import NO_RESPONSE, ROLL, ROLL_THE_REST, Player, next_move
from benchmarks.table import Row, against_floor, milliseconds

RATE = 50
LARGER_GANG_COSTS = 1.5


class Roller:
    """The two players of a battle. One side goes through the wizard, and then the other."""

    def __init__(self, port: int, table: Table) -> None:
        self.players = [Player(port, seat["session"]) for seat in table["seats"]]
        self._wizards = table["wizards"]
        self._random = Random(table["battle"])
        self._seen: set[int] = set()

    async def start(self) -> "Roller":
        sides = zip(self.players, self._wizards, strict=True)
        self._sides = [(player, await player.open(path)) for player, path in sides]
        return self

    async def roll(self) -> Page | None:
        """Make the next roll, after any choices that come first. None when both have finished."""
        while self._sides:
            player, page = self._sides[0]
            if not (move := next_move(page, self._random)):
                del self._sides[0]
                continue
            form, press = move
            self.sent = time.perf_counter()
            page = await player.submit(form, *press)
            self._sides[0] = player, page
            if press == [ROLL]:
                if len(new := page.rolls.keys() - self._seen) != 1:
                    raise PageError(f"{page.path} shows {len(new)} new rolls after one was made")
                self._seen |= new
                return page
        return None


async def roll(bench: Bench) -> list[Row]:
    rolls = WARM_UP + 2 * bench.size.samples
    timed, floor = await _one_by_one(bench, rolls, counting=False)
    counted, _ = await _one_by_one(bench, rolls, counting=True)
    return [
        against_floor(
            "One roll, from POST to the next question",
            [page.seconds for page in timed],
            [page.seconds for page in floor],
            [int(page.headers["x-queries"]) for page in counted],
            times=6,
        )
    ]


async def _one_by_one(bench: Bench, count: int, *, counting: bool) -> tuple[list[Page], list[Page]]:
    site, rolls, floor = bench.fresh("evening"), list[Page](), []
    with site.serving(counting=counting) as server:
        tables = iter(site.cast["tables"])
        while len(rolls) < count:
            roller = await Roller(server.port, next(tables)).start()
            while response := await roller.roll():
                rolls.append(response)
                floor.append(await floor_for(roller.players[0]))
    return rolls[WARM_UP:], floor[WARM_UP:]


async def throughput(bench: Bench) -> list[Row]:
    site, workers = bench.fresh("evening"), bench.database.workers
    rolls: list[Page] = []
    errors: list[Exception] = []

    async def keep_rolling(roller: Roller) -> None:
        try:
            while time.perf_counter() < deadline and (response := await roller.roll()):
                rolls.append(response)
        except (*NO_RESPONSE, PageError) as error:
            say(f"  {error!r}")
            errors.append(error)

    with site.serving(workers) as server:
        await server.wait_for_workers()
        tables = site.cast["tables"]
        rollers = await asyncio.gather(*(Roller(server.port, table).start() for table in tables))
        began = time.perf_counter()
        deadline = began + bench.size.seconds
        await asyncio.gather(*map(keep_rolling, rollers))
        rate = len(rolls) / (time.perf_counter() - began)
    return [
        Row(
            f"{len(tables)} battles rolling at once, {bench.database.processes}",
            f"{RATE} rolls a second, no errors",
            f"{rate:.1f} a second, {len(errors)} errors",
            rate >= RATE and not errors,
        )
    ]


async def rest(bench: Bench) -> list[Row]:
    site = bench.fresh("outsized")
    cast = site.cast["outsized"]
    with site.serving() as server:
        player = Player(server.port, cast["sessions"][0])
        pairs = zip(cast["ordinary"]["20"], cast["ordinary"]["200"], strict=True)
        costs = [[await _cost_of_an_entry(player, path) for path in pair] for pair in pairs]
    small, large = map(median, zip(*costs, strict=True))
    what = "“Roll the rest”, for each entry: 200 fighters against 20"
    measured = f"{large / small:.2f} × {milliseconds(small)}"
    return [Row(what, f"{LARGER_GANG_COSTS} ×", measured, large <= LARGER_GANG_COSTS * small)]


async def _cost_of_an_entry(player: Player, wizard: str) -> float:
    page = await player.submit((await player.open(wizard)).form("[id^=ask-]"), ROLL_THE_REST)
    return page.seconds / (max(page.rolls) - min(page.rolls) + 1)
