"""The cost of a first page: the server's start, and the download to an empty cache."""

from statistics import median

from benchmarks.bench import Benches
from benchmarks.player import Player
from benchmarks.table import Row

MOST_BYTES = 100_000
LONGEST_START = 3
STARTS = 5


async def visit(benches: Benches) -> list[Row]:
    site = benches.tree.site("evening")
    table, veterans, history = site.cast["tables"][0], site.cast["veterans"], site.cast["history"]
    pages = {
        "sign-in": ("", "/accounts/login/"),
        "campaign": (history["session"], f"/campaigns/{history['campaign']}/"),
        "warband": (veterans["session"], f"/warbands/{veterans['warband']}/"),
        "battle": (table["seats"][0]["session"], table["battle"]),
        "wizard": (table["seats"][0]["session"], table["wizards"][0]),
    }
    with site.serving() as server:
        weights = {
            name: await _weigh(Player(server.port, session), path)
            for name, (session, path) in pages.items()
        }
    name, heaviest = max(weights.items(), key=lambda named: named[1])
    what = f"First visit, compressed, on the heaviest main page ({name})"
    return [
        Row(what, f"{MOST_BYTES // 1000} KB", f"{heaviest / 1000:.1f} KB", heaviest < MOST_BYTES)
    ]


async def _weigh(player: Player, path: str) -> int:
    page = await player.open(path)
    files = [await player.open(link) for link in set(page.links("/static/.+"))]
    return sum(response.size for response in (page, *files))


async def start(benches: Benches) -> list[Row]:
    times = []
    for _ in range(STARTS):
        with benches.tree.site("evening").serving() as server:
            times.append(server.start_seconds)
    seconds = median(times)
    what = "Warm start of `serve`, to its first page"
    return [Row(what, f"{LONGEST_START} s", f"{seconds:.2f} s", seconds <= LONGEST_START)]
