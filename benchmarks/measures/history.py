"""The roll history, by its slowest page under any one filter."""

from statistics import median

from benchmarks.bench import Bench, say
from benchmarks.cast import History
from benchmarks.measures.pages import TIMES, Visit, count_queries, time_in_turn
from benchmarks.player import Player
from benchmarks.table import Row, against_floor, milliseconds

RETIMED = 3
GROWTH = 1.5


async def history(bench: Bench) -> list[Row]:
    huge, small = bench.fresh("huge"), bench.fresh("small")
    many, few = huge.cast["history"], small.cast["history"]
    with huge.serving() as huge_server, small.serving() as small_server:
        slow = await _slowest_pages(Player(huge_server.port, many["session"]), many)
        slow_with_few = await _slowest_pages(Player(small_server.port, few["session"]), few)
        await time_in_turn([*slow.values(), *slow_with_few.values()], bench.size.samples // 2, 2)
    name, worst = max(slow.items(), key=lambda named: median(named[1].cold))
    worst_with_few = max(median(visit.cold) for visit in slow_with_few.values())
    growth = median(worst.cold) / worst_with_few
    paths = list(_pages(many).values())
    queries = await count_queries(huge, many["session"], many["campaign"], paths)
    what = f"Roll history, {many['rolls']:,} rolls, slowest page ({name})"
    return [
        against_floor(what, worst.cold, worst.floor, queries, times=TIMES, warm=worst.warm),
        Row(
            f"The same, against the slowest page with {few['rolls']:,} rolls",
            f"{GROWTH} ×",
            f"{growth:.2f} × {milliseconds(worst_with_few)}",
            growth <= GROWTH,
        ),
    ]


def _pages(history: History) -> dict[str, str]:
    entries = history["entries"]
    depths = {"first": "", "middle": entries // 2, "deep": max(entries // 100, 400)}
    return {
        f"{name}, {depth} page": f"/campaigns/{history['campaign']}/rolls/?{query}&before={before}"
        for name, query in history["filters"].items()
        for depth, before in depths.items()
    }


async def _slowest_pages(player: Player, history: History) -> dict[str, Visit]:
    """The slowest few pages, to time afresh: the worst of many short trials is partly luck."""
    pages = _pages(history)
    for path in pages.values():
        if 'class="errorlist' in (await player.open(path)).html:
            raise ValueError(f"The roll history no longer takes {path}")
    trials = {
        name: [(await player.open(path)).seconds for _ in range(3)] for name, path in pages.items()
    }
    ranked = sorted(((median(times), name) for name, times in trials.items()), reverse=True)
    for seconds, name in ranked[:8]:
        say(f"  {history['rolls']:,} rolls, {name}: {milliseconds(seconds)}, {pages[name]}")
    return {name: Visit(player, history["campaign"], pages[name]) for _, name in ranked[:RETIMED]}
