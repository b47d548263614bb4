"""Single pages, each fetched in turn with the floor: cold after a write, and then warm."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from benchmarks.bench import Bench, say
from benchmarks.page import Page
from benchmarks.player import Player
from benchmarks.sites import Site
from benchmarks.table import Row, against_floor, milliseconds
from campaign.schema.values import SPAN

FLOOR = "/accounts/reset/"
"""The barest real page: with no mail set up, the site's layout around two sentences."""
WARM_UP = 16
"""Untimed loads, enough to connect each of the server's threads and to load the templates."""
TIMES = 4


@dataclass
class Visit:
    player: Player
    campaign: int
    path: str
    cold: list[float] = field(default_factory=list)
    warm: list[float] = field(default_factory=list)
    floor: list[float] = field(default_factory=list)

    async def after_a_write(self) -> Page:
        """Load the page after a free roll. Opening the roll's own page would warm the badge."""
        page = await self.player.open(f"/campaigns/{self.campaign}/rolls/new/")
        await self.player.send(page.form(":has([name=dice])"), ("label", "Benchmark"))
        return await self.player.open(self.path)


async def floor_for(player: Player) -> Page:
    """Load the floor warm, which is the lower of its two times and so the harder to match."""
    await player.open(FLOOR)
    return await player.open(FLOOR)


async def time_in_turn(visits: Sequence[Visit], samples: int, warm_up: int = WARM_UP) -> None:
    """Time the visits in turn, so that all of them meet the same noise."""
    for sample in range(warm_up + samples):
        for visit in visits:
            cold, warm = await visit.after_a_write(), await visit.player.open(visit.path)
            floor = await floor_for(visit.player)
            if sample >= warm_up:
                visit.cold.append(cold.seconds)
                visit.warm.append(warm.seconds)
                visit.floor.append(floor.seconds)


async def count_queries(site: Site, session: str, campaign: int, paths: Sequence[str]) -> list[int]:
    with site.serving(counting=True) as server:
        visits = [Visit(Player(server.port, session), campaign, path) for path in paths]
        return [int((await visit.after_a_write()).headers["X-Queries"]) for visit in visits]


async def warband(bench: Bench) -> list[Row]:
    site = bench.fresh("evening")
    seat = site.cast["veterans"]
    path = f"/warbands/{seat['warband']}/"
    what = "Warband page, 30 fighters with equipment and injuries"
    return [await _page(bench, site, seat["session"], seat["warband"] // SPAN, path, what)]


async def shopping(bench: Bench) -> list[Row]:
    site = bench.fresh("evening")
    seat = site.cast["veterans"]
    gang, campaign = f"/warbands/{seat['warband']}/", seat["warband"] // SPAN
    with site.serving() as server:
        player = Player(server.port, seat["session"])
        page = await player.open(gang)
        shop = page.links(r".*/buy/\?for=\d+")[0]
        paths = {
            "the shop": shop,
            "hiring, with a fighter's kit": shop.replace("/buy/", "/hire/"),
            "typing a fighter in": f"{gang}hire/typed/",
            "typing an item in": f"{gang}buy/other/",
            "an item": page.links(r"/items/\d+/")[0],
            "the armoury": f"/campaigns/{campaign}/lists/armoury/",
            "the cards": f"{gang}cards/",
        }
        visits = {name: Visit(player, campaign, path) for name, path in paths.items()}
        await time_in_turn(list(visits.values()), bench.size.samples // 4, warm_up=4)
    say("; ".join(f"{name} {milliseconds(median(visit.cold))}" for name, visit in visits.items()))
    name, slowest = max(visits.items(), key=lambda named: median(named[1].cold))
    queries = await count_queries(site, seat["session"], campaign, [slowest.path])
    what = f"The slowest page for building and shopping, 30 fighters ({name})"
    return [against_floor(what, slowest.cold, slowest.floor, queries, times=6, warm=slowest.warm)]


async def campaign(bench: Bench) -> list[Row]:
    site = bench.fresh("evening")
    history = site.cast["history"]
    path = f"/campaigns/{history['campaign']}/"
    rows = ", ".join(f"{history['rows'][kind]:,} {kind}" for kind in ("battles", "fighters"))
    what = f"Campaign page, {history['entries']:,} entries ({rows})"
    return [await _page(bench, site, history["session"], history["campaign"], path, what)]


async def _page(bench: Bench, site: Site, session: str, campaign: int, path: str, what: str) -> Row:
    with site.serving() as server:
        visit = Visit(Player(server.port, session), campaign, path)
        await time_in_turn([visit], bench.size.samples)
    queries = await count_queries(site, session, campaign, [path])
    return against_floor(what, visit.cold, visit.floor, queries, times=TIMES, warm=visit.warm)


async def floor(bench: Bench) -> list[Row]:
    """Compare the floor with another checkout's, each on a small site that it seeded itself."""
    if not bench.baseline:
        return []
    ours, theirs = Site(bench.database, "floor"), Site(bench.database, "baseline", bench.baseline)
    for site in (ours, theirs):
        site.create().python("-m", "benchmarks.seeding", "drill", 1)
    with ours.serving() as server, theirs.serving() as baseline:
        tables = {server.port: ours.cast["tables"][0], baseline.port: theirs.cast["tables"][0]}
        now, then = visits = [
            Visit(Player(port, table["seats"][0]["session"]), table["campaign"], FLOOR)
            for port, table in tables.items()
        ]
        await time_in_turn(visits, bench.size.samples)
    return [
        Row(
            f"The floor {when}, beside the baseline's",
            "no slower" if judged else "",
            milliseconds(median(own)),
            median(own) <= median(base) if judged else None,
            floor=milliseconds(median(base)),
            ratio=f"{median(own) / median(base):.2f}",
        )
        for when, own, base, judged in (
            ("when warm", now.floor, then.floor, True),
            ("after a write", now.cold, then.cold, False),
        )
    ]
