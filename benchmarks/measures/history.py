"""The roll history, by its slowest page under any one filter."""

from statistics import median

from benchmarks.bench import Benches
from benchmarks.cast import History
from benchmarks.measures.pages import after_a_roll
from benchmarks.player import Player
from benchmarks.table import Row, milliseconds

RETIMED = 3
GROWTH = 1.5


async def history(benches: Benches) -> list[Row]:
    bench = benches.tree
    huge, small = bench.fresh("huge"), bench.fresh("small")
    many, few = huge.cast["history"], small.cast["history"]
    with huge.serving() as huge_server, small.serving() as small_server:
        (worst, name), (worst_with_few, _) = [
            await _slowest_page(Player(server.port, cast["session"]), cast, bench.size.samples // 2)
            for server, cast in ((huge_server, many), (small_server, few))
        ]
    growth = worst / worst_with_few
    what = f"Roll history, slowest page ({name}): {many['rolls']:,} rolls against {few['rolls']:,}"
    measured = f"{growth:.2f} × {milliseconds(worst_with_few)}"
    return [Row(what, f"{GROWTH} ×", measured, growth <= GROWTH)]


def _pages(history: History) -> dict[str, str]:
    entries = history["entries"]
    depths = {"first": "", "middle": entries // 2, "deep": max(entries // 100, 400)}
    return {
        f"{name}, {depth} page": f"/campaigns/{history['campaign']}/rolls/?{query}&before={before}"
        for name, query in history["filters"].items()
        for depth, before in depths.items()
    }


async def _slowest_page(player: Player, history: History, samples: int) -> tuple[float, str]:
    """Time the slowest few pages afresh, since the worst of many short trials is partly luck."""
    pages = _pages(history)
    for path in pages.values():
        if 'class="errorlist' in (await player.open(path)).html:
            raise ValueError(f"The roll history no longer takes {path}")
    trials = {
        name: [(await player.open(path)).seconds for _ in range(3)] for name, path in pages.items()
    }
    trials = {name: [] for name in sorted(trials, key=lambda name: median(trials[name]))[-RETIMED:]}
    for _ in range(samples):
        for name, times in trials.items():
            times.append((await after_a_roll(player, history["campaign"], pages[name])).seconds)
    return max((median(times), name) for name, times in trials.items())
