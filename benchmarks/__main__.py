"""Seed throwaway sites, drive the real server, and print the tables of docs/performance.md."""

import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import databases
from benchmarks.bench import FULL, QUICK, Bench, say
from benchmarks.measures import arrival, history, journal, live, pages, rolling, voiding, worst
from benchmarks.player import run
from benchmarks.table import Row, markdown

# Each measurement, and the sites that it needs.
MEASURES: dict[str, tuple[Callable[[Bench], Awaitable[list[Row]]], list[str]]] = {
    "floor": (pages.floor, []),
    "warband": (pages.warband, ["evening"]),
    "shopping": (pages.shopping, ["evening"]),
    "roll": (rolling.roll, ["evening"]),
    "campaign": (pages.campaign, ["evening"]),
    "history": (history.history, ["small", "huge"]),
    "void": (voiding.void, ["long"]),
    "live": (live.live, ["evening"]),
    "throughput": (rolling.throughput, ["evening"]),
    "rest": (rolling.rest, ["outsized"]),
    "worst": (worst.worst, ["outsized"]),
    "export": (partial(journal.compare, "export_campaign"), ["long", "huge"]),
    "backup": (partial(journal.compare, "backup"), ["long", "huge"]),
    "verify": (partial(journal.compare, "verify"), ["long", "huge"]),
    "visit": (arrival.visit, ["evening"]),
    "start": (arrival.start, ["evening"]),
}


def read_options() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--database", choices=databases.NAMES, help="default: both")
    add("--only", nargs="+", choices=MEASURES, default=list(MEASURES), help="default: all")
    add("--quick", action="store_true", help="small sites and short runs, to try things out")
    add("--keep", type=Path, metavar="FOLDER", help="keep the sites here, and reuse them")
    add("--baseline", type=Path, metavar="CHECKOUT", help="measure its floor beside this one's")
    return parser.parse_args()


def measure(bench: Bench, names: list[str]) -> list[Row]:
    rows = []
    for name in names:
        began = time.perf_counter()
        found = run(MEASURES[name][0](bench))
        rows += found
        figures = "; ".join(row.measured for row in found)
        say(f"{bench.database.title}, {name}: {figures} (took {time.perf_counter() - began:.0f} s)")
    return rows


def main() -> None:
    options = read_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # A clean exit stops the servers.
    needed = [site for name in options.only for site in MEASURES[name][1]]
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(TemporaryDirectory(prefix="aftermath-")))
        benches = [
            Bench(
                stack.enter_context(databases.running(name, folder)),
                QUICK if options.quick else FULL,
                options.baseline and options.baseline.resolve(),
            )
            for name in ([options.database] if options.database else databases.NAMES)
        ]
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda bench: [bench.site(name) for name in needed], benches))
        for bench in benches:
            rows = measure(bench, options.only)
            title = bench.database.title + (", at the quick size" if options.quick else "")
            print(f"### {title}", "", *markdown(rows), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
