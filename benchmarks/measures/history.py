"""The roll history, by its slowest page under any one filter."""

from statistics import median

from benchmarks.bench import Bench, say
from benchmarks.cast import History
from benchmarks.measures.pages import FLOOR, count_queries, in_turn
from benchmarks.player import Player
from benchmarks.table import Row, against_floor, milliseconds

SUSPECTS = 3
GROWTH = 1.5


async def history(bench: Bench) -> list[Row]:
    huge, small = bench.site("huge"), bench.site("small")
    many, few = huge.cast["history"], small.cast["history"]
    with huge.serving() as one, small.serving() as other:
        player, beginner = Player(one.port, many["session"]), Player(other.port, few["session"])
        slow, slow_with_few = await _suspects(player, many), await _suspects(beginner, few)
        visits = [(player, path) for path in slow.values()]
        visits += [(beginner, path) for path in slow_with_few.values()]
        *times, floor = await in_turn([*visits, (player, FLOOR)], bench.size.samples // 2, 2)
    name, worst = max(zip(slow, times, strict=False), key=lambda each: median(each[1]))
    worst_with_few = max(map(median, times[SUSPECTS:]))
    growth = median(worst) / worst_with_few
    queries = await count_queries(huge, many["session"], list(_pages(many).values()))
    what = f"Roll history, {many['rolls']:,} rolls, slowest page ({name})"
    return [
        against_floor(what, worst, floor, queries, times=4),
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


async def _suspects(player: Player, history: History) -> dict[str, str]:
    """The slowest few, to be timed afresh: the worst of many short trials is partly bad luck."""
    pages = _pages(history)
    for path in pages.values():
        if 'class="errorlist' in (await player.open(path)).html:
            raise ValueError(f"The roll history no longer takes {path}")
    times = await in_turn([(player, path) for path in pages.values()], 3, warm_up=0)
    ranked = sorted(zip(map(median, times), pages, strict=True), reverse=True)
    for seconds, name in ranked[:8]:
        say(f"  {history['rolls']:,} rolls, {name}: {milliseconds(seconds)}, {pages[name]}")
    return {name: pages[name] for _, name in ranked[:SUSPECTS]}
