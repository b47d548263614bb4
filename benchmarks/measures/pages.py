"""Single pages, each fetched in turn with the floor."""

from collections.abc import Sequence

from benchmarks.bench import Bench
from benchmarks.player import Player
from benchmarks.sites import Site
from benchmarks.table import Row, against_floor

FLOOR = "/accounts/reset/"
"""With no mail set up, this is the site's layout around two sentences."""
WARM_UP = 16
"""Enough for each of the server's threads to have its connection, and for templates to load."""


async def in_turn(
    visits: Sequence[tuple[Player, str]], samples: int, warm_up: int = WARM_UP
) -> list[list[float]]:
    """The times of each visit. Taking turns, all of them meet the same noise."""
    times: list[list[float]] = [[] for _ in visits]
    for _ in range(warm_up + samples):
        for own, (player, path) in zip(times, visits, strict=True):
            own.append((await player.open(path)).response.seconds)
    return [own[warm_up:] for own in times]


async def count_queries(site: Site, session: str, paths: Sequence[str]) -> list[int]:
    with site.serving(counting=True) as server:
        player = Player(server.port, session)
        await player.open(paths[0])
        return [int((await player.open(path)).response.headers["x-queries"]) for path in paths]


async def warband(bench: Bench) -> list[Row]:
    site = bench.site("evening")
    seat = site.cast["veterans"]
    what = "Warband page, 30 fighters with equipment and injuries"
    return [await _page(bench, site, seat["session"], f"/warbands/{seat['warband']}/", what, 6)]


async def campaign(bench: Bench) -> list[Row]:
    site = bench.site("evening")
    history = site.cast["history"]
    path = f"/campaigns/{history['campaign']}/"
    rows = ", ".join(f"{history['rows'][kind]:,} {kind}" for kind in ("battles", "fighters"))
    what = f"Campaign page, {history['entries']:,} entries ({rows})"
    return [await _page(bench, site, history["session"], path, what, 3)]


async def _page(bench: Bench, site: Site, session: str, path: str, what: str, times: int) -> Row:
    with site.serving() as server:
        player = Player(server.port, session)
        seconds, floor = await in_turn([(player, path), (player, FLOOR)], bench.size.samples)
    return against_floor(
        what, seconds, floor, await count_queries(site, session, [path]), times=times
    )
