"""The preview of a void, in a long campaign's second battle and in its latest."""

from statistics import median

from benchmarks.bench import Benches
from benchmarks.player import Player
from benchmarks.table import Row, milliseconds

GROWTH = 1.5


async def void(benches: Benches) -> list[Row]:
    site = benches.tree.fresh("long")
    history = site.cast["history"]
    times: dict[int, list[float]] = {roll: [] for roll in history["voidable"]}
    with site.serving() as server:
        organiser = Player(server.port, history["organiser"])
        for _ in range(benches.tree.size.samples // 4):
            for roll, seconds in times.items():
                page = await organiser.open(f"/entries/{roll}/void/")
                page.form(":has([name=seen])")
                seconds.append(page.seconds)
    early, late = map(median, times.values())
    what = f"Previewing a void in battle 2 of {history['rows']['battles']}, against the latest"
    measured = f"{early / late:.2f} × {milliseconds(late)}"
    return [Row(what, f"{GROWTH} ×", measured, early <= GROWTH * late)]
