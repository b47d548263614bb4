"""Rolls in one campaign, while a member of another does the worst that the limits allow."""

import asyncio
import multiprocessing
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from multiprocessing.synchronize import Event
from statistics import quantiles
from typing import NamedTuple

from benchmarks.bench import Bench, Benches, say
from benchmarks.cast import Table
from benchmarks.measures.rolling import Roller
from benchmarks.page import PageError
from benchmarks.player import NO_RESPONSE, ROLL_THE_REST, Player, run
from benchmarks.sites import CommandError, Site
from benchmarks.table import Row, milliseconds

TIMES = 3
PAUSE = 0.1
FEWEST_ROLLS = 16
KIT = ", ".join(f"Knife {number} (5)" for number in range(100))
ROSTER = "Name,Type,Equipment\n" + "".join(f'No. {row},Ganger,"{KIT}"\n' for row in range(200))

Load = Callable[[Player, Site], Awaitable[None]]


async def _wait_for(player: Player, path: str) -> None:
    page = await player.open(path)
    while page.tree.css("progress"):
        await asyncio.sleep(0.5)
        page = await player.open(page.path)
    if failures := page.tree.css("main .error"):
        raise PageError(failures[0].text())


async def _read_the_record(player: Player, site: Site) -> None:
    for page in ("export/", "fairness/", "verify/?receipt="):
        await _wait_for(player, f"/campaigns/{site.cast['history']['campaign']}/{page}")


async def _download_rolls(player: Player, site: Site) -> None:
    await player.open(f"/campaigns/{site.cast['history']['campaign']}/rolls.csv")


async def _import_a_campaign(player: Player, site: Site) -> None:
    for form in (await player.open("/campaigns/import/")).forms(":has([name=file])"):
        await player.upload(form, (site.folder / "largest").read_bytes())
    await _wait_for(player, "/campaigns/import/progress/")


async def _roll_the_rest(player: Player, site: Site) -> None:
    wizard = await player.open(site.cast["outsized"]["wizard"])
    await player.submit(wizard.form("[id^=ask-]"), ROLL_THE_REST)


async def _import_a_roster(player: Player, site: Site) -> None:
    page = await player.open(f"/campaigns/{site.cast['outsized']['campaign']}/warbands/new/")
    gang = await player.submit(page.form(":has([name=name])"), ("name", secrets.token_hex()))
    page = await player.open(f"/warbands/{gang.path.split('/')[2]}/import/")
    preview = await player.upload(page.form(":has([name=file])"), ROSTER.encode())
    await player.submit(preview.form(":has([name=rows])"), ("pay", ""))


LOADS: dict[str, Load] = {
    "export, fairness and verify": _read_the_record,
    "`rolls.csv`": _download_rolls,
    "importing a campaign": _import_a_campaign,
    "“Roll the rest”": _roll_the_rest,
    "importing a roster": _import_a_roster,
}


def _apply_load(name: str, site: Site, port: int, begun: Event) -> None:
    """Repeat a load on four devices. Its own process keeps huge pages from delaying the rolls."""

    async def repeat(session: str) -> None:
        player = Player(port, session)
        while True:
            await LOADS[name](player, site)

    async def at_once() -> None:
        begun.set()
        await asyncio.gather(*map(repeat, site.cast["outsized"]["sessions"]))

    run(at_once())


async def _rolls(port: int, tables: list[Table]) -> AsyncIterator[float | None]:
    """Each roll's time, or None for one that failed."""
    for table in tables:
        try:
            roller = await Roller(port, table).start()
            while page := await roller.roll():
                yield page.seconds
        except (*NO_RESPONSE, PageError) as error:
            say(f"  {error!r}")
            yield None


async def _sample(seconds: float, rolls: AsyncIterator[float | None]) -> tuple[float, float, int]:
    """Roll for `seconds`. Returns the 95th percentile, the longest time and the failures."""
    times, deadline = list[float | None](), time.perf_counter() + seconds
    while time.perf_counter() < deadline or len(times) < FEWEST_ROLLS:
        times.append(await anext(rolls))
        await asyncio.sleep(PAUSE)
    made = [duration for duration in times if duration]
    return quantiles(made, n=20, method="inclusive")[-1], max(made), len(times) - len(made)


class Trial(NamedTuple):
    times: float
    """The 95th percentile beside the load, as a multiple of the usual one."""
    usual: float
    longest: float
    errors: int

    def __str__(self) -> str:
        usual, longest = milliseconds(self.usual), milliseconds(self.longest)
        return f"{self.times:.2f} × {usual}, at most {longest}, {self.errors} errors"


async def _trial(bench: Bench, name: str) -> Trial:
    site, processes = bench.fresh("outsized"), multiprocessing.get_context("spawn")
    site.aftermath("export_campaign", site.cast["outsized"]["campaign"], site.folder / "largest")
    with site.serving() as server:
        rolls, begun = _rolls(server.port, site.cast["tables"]), processes.Event()
        await _sample(0, rolls)
        usual, *_ = await _sample(bench.size.seconds / 2, rolls)
        member = processes.Process(target=_apply_load, args=(name, site, server.port, begun))
        member.start()
        try:
            begun.wait()
            slowed, longest, errors = await _sample(bench.size.seconds * 1.5, rolls)
            if not member.is_alive():
                raise CommandError(f"The member could not keep up {name}.")
        finally:
            member.kill()
    return Trial(slowed / usual, usual, longest, errors)


async def worst(benches: Benches) -> list[Row]:
    rows = []
    for name in LOADS:
        before, now = [await _trial(bench, name) for bench in benches]
        met, ratio = now.times <= TIMES and not now.errors, f"{now.times / before.times:.2f}"
        what = f"A roll beside {name}"
        rows.append(Row(what, f"{TIMES} × its usual time", str(now), met, str(before), ratio))
    return rows
