"""Other games' roll and warband page, beside the 1995 game's on the same server."""

from collections.abc import AsyncIterator, Callable
from itertools import cycle
from statistics import median

from benchmarks.bench import Benches
from benchmarks.cast import Table
from benchmarks.measures.pages import after_a_payment
from benchmarks.measures.rolling import rolls_at
from benchmarks.page import Page
from benchmarks.player import Player
from benchmarks.sites import Server
from benchmarks.table import Row, milliseconds
from benchmarks.turns import serving

AT_MOST = 1.25


async def _pages(server: Server, tables: list[Table]) -> AsyncIterator[Page]:
    for seat in cycle(seat for table in tables for seat in table["seats"]):
        path = f"/warbands/{seat['warband']}/"
        yield await after_a_payment(Player(server.port, seat["session"]), path, path)


async def games(benches: Benches) -> list[Row]:
    count = benches.tree.size.samples
    with serving([benches.tree], "games") as (server,):
        return [
            *await _compare("A warband's page, cold", server, _pages, 2 * count),
            *await _compare("One roll", server, rolls_at, 2 * count),
        ]


async def _compare(
    what: str,
    server: Server,
    sampler: Callable[[Server, list[Table]], AsyncIterator[Page]],
    count: int,
) -> list[Row]:
    cast = server.site.cast
    samplers = [sampler(server, tables) for tables in (cast["tables"], *cast["games"].values())]
    turns = [[await anext(samples) for samples in samplers] for _ in range(count)]
    pages = zip(*turns[count // 6 :], strict=True)
    gang, *others = (median(page.seconds for page in game) for game in pages)
    return [
        Row(
            f"{what} in {game}, beside necromunda's {milliseconds(gang)}",
            f"{AT_MOST} ×",
            milliseconds(time),
            time <= AT_MOST * gang,
            ratio=f"{time / gang:.2f}",
        )
        for game, time in zip(cast["games"], others, strict=True)
    ]
