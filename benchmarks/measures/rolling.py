"""Rolls in the wizard: one at a time, all the rest at a tap, and in 60 battles at once."""

import asyncio
import time
from collections.abc import AsyncIterator
from random import Random
from statistics import mean, median
from typing import NamedTuple

from benchmarks.bench import Bench, Benches, say
from benchmarks.cast import Table
from benchmarks.measures.pages import compare_pages
from benchmarks.page import Page, PageError
from benchmarks.player import NO_RESPONSE, ROLL, ROLL_THE_REST, Player, next_move
from benchmarks.sites import Server
from benchmarks.table import Row, compare_times, milliseconds
from benchmarks.turns import in_turn

RATE_GAIN = 2.3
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
                self.latest, self.wizard = new.pop(), self._wizards[-len(self._sides)]
                return page
        return None


async def rolls_at(server: Server, tables: list[Table]) -> AsyncIterator[Page]:
    for table in tables:
        roller = await Roller(server.port, table).start()
        while response := await roller.roll():
            yield response


async def roll(benches: Benches) -> list[Row]:
    def rolls(server: Server) -> AsyncIterator[Page]:
        return rolls_at(server, server.site.cast["tables"])

    return await compare_pages("One roll", benches, rolls, 2 * benches.tree.size.samples, 0.5)


class PostBattle(NamedTuple):
    taps: list[Page]
    entries: int


async def post_battle(benches: Benches) -> list[Row]:
    gangs = benches.tree.size.samples
    timed = await in_turn(benches, _post_battles, gangs)
    counted = await in_turn(benches, _post_battles, gangs // 4, counting=True)
    seconds = [sum(tap.seconds for gang in side for tap in gang.taps) / gangs for side in timed]
    queries = [mean(sum(tap.queries for tap in gang.taps) for gang in side) for side in counted]
    taps = " → ".join(f"{mean(len(gang.taps) for gang in side):.1f}" for side in timed)
    entries = " → ".join(f"{mean(gang.entries for gang in side):.0f}" for side in timed)
    what = f"A gang's whole post-battle ({taps} taps, {entries} entries)"
    return [compare_times(what, seconds, queries, at_most=1 / 3)]


async def _post_battles(server: Server) -> AsyncIterator[PostBattle]:
    """Take each gang through its wizard, with “Roll the rest” wherever that is offered."""
    for table in server.site.cast["tables"]:
        for seat, wizard in zip(table["seats"], table["wizards"], strict=True):
            player, random, taps = Player(server.port, seat["session"]), Random(wizard), []
            first = await _latest_entry(player, table["campaign"])
            page = await player.open(wizard)
            while move := next_move(page, random):
                form, press = move
                if ROLL_THE_REST in form.buttons:
                    press = [*(button for button in press if button != ROLL), ROLL_THE_REST]
                taps.append(page := await player.submit(form, *press))
            if "has finished" not in page.tree.css("h1")[0].text():
                raise PageError(f"{wizard} has nothing to press, and has not finished")
            yield PostBattle(taps, await _latest_entry(player, table["campaign"]) - first)


async def _latest_entry(player: Player, campaign: int) -> int:
    journal = await player.open(f"/campaigns/{campaign}/journal/")
    return max(int(link.split("/")[2]) for link in journal.links(r"/entries/\d+/"))


async def throughput(benches: Benches) -> list[Row]:
    (before, earlier_errors), (now, errors) = [await _roll_at_once(bench) for bench in benches]
    return [
        Row(
            f"Rolls a second, {benches.tree.database.processes}",
            f"ratio at least {RATE_GAIN}",
            f"{now:.1f}, {errors} errors",
            now >= RATE_GAIN * before and not errors,
            f"{before:.1f}, {earlier_errors} errors",
            f"{now / before:.2f}",
        )
    ]


async def _roll_at_once(bench: Bench) -> tuple[float, int]:
    """Roll in every battle without pause. Returns the rolls a second and the count of failures."""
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
        return len(rolls) / (time.perf_counter() - began), len(errors)


async def rest(benches: Benches) -> list[Row]:
    site = benches.tree.fresh("outsized")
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
