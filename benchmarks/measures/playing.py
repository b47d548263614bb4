"""Taps on the play screen, beside rolls on the same server."""

from collections.abc import AsyncIterator
from itertools import count
from statistics import median

from benchmarks.bench import Benches
from benchmarks.measures.rolling import Roller, rolls_at
from benchmarks.page import Page
from benchmarks.sites import Server
from benchmarks.table import Row, milliseconds
from benchmarks.turns import in_turn

TAPS = {"A marker": ("marker", "flesh_wounds"), "A wounding hit": ("set", "hits")}


async def play(benches: Benches) -> list[Row]:
    (turns,) = await in_turn([benches.tree], _turns, 2 * benches.tree.size.samples)
    roll, *taps = (median(page.seconds for page in pages) for pages in zip(*turns, strict=True))
    return [
        Row(
            f"{what} on the play screen, beside a roll of {milliseconds(roll)}",
            "no dearer than a roll" if TAPS[what][0] == "marker" else "",
            milliseconds(seconds),
            seconds <= roll if TAPS[what][0] == "marker" else None,
            ratio=f"{seconds / roll:.2f}",
        )
        for what, seconds in zip(TAPS, taps, strict=True)
    ]


async def _turns(server: Server) -> AsyncIterator[list[Page]]:
    """Have one table finish and start a game, and then tap there between the others' rolls."""
    table, *others = server.site.cast["tables"]
    roller = await Roller(server.port, table).start()
    while await roller.roll():
        pass
    player, rolls = roller.players[0], rolls_at(server, others)
    form = (await player.open(f"/campaigns/{table['campaign']}/battles/new/")).form(
        ":has([name=warbands])"
    )
    gangs = (("warbands", str(seat["warband"])) for seat in table["seats"])
    briefing = await player.submit(form, *gangs, ("briefed", ""))
    page = await player.open(f"{briefing.path}play/")
    for turn in count():
        pages = [await anext(rolls)]
        for sends, name in TAPS.values():
            cards = page.forms(".playing")
            rounds, position = divmod(turn, len(cards))
            page = await player.submit(cards[position], (sends, f"{name}={'++-'[rounds % 3]}"))
            pages.append(page)
        yield pages
