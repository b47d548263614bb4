"""Measure the working tree beside a commit, and print the tables of docs/performance.md."""

import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import checkouts, databases
from benchmarks.bench import FULL, QUICK, TINY, Bench, Benches, say
from benchmarks.measures import (
    arrival,
    demo,
    games,
    history,
    journal,
    live,
    pages,
    playing,
    rolling,
    voiding,
    worst,
)
from benchmarks.player import run
from benchmarks.table import Row, markdown

# Each measurement, and the sites that it needs.
Measures = dict[str, tuple[Callable[[Benches], Awaitable[list[Row]]], list[str]]]
COMPARED: Measures = {
    "roll": (rolling.roll, ["evening"]),
    "post-battle": (rolling.post_battle, ["evening"]),
    "warband": (pages.warband, ["evening"]),
    "live": (live.live, ["evening"]),
    "throughput": (rolling.throughput, ["evening"]),
    "worst": (worst.worst, ["outsized"]),
    "demo": (demo.demo, ["demo"]),
    "campaign": (pages.campaign, ["evening"]),
}
TREE_ONLY: Measures = {
    "play": (playing.play, ["evening"]),
    "games": (games.games, ["games"]),
    "shopping": (pages.shopping, ["evening"]),
    "history": (history.history, ["small", "huge"]),
    "void": (voiding.void, ["long"]),
    "rest": (rolling.rest, ["outsized"]),
    "export": (partial(journal.compare, "export_campaign"), ["long", "huge"]),
    "backup": (partial(journal.compare, "backup"), ["long", "huge"]),
    "verify": (partial(journal.compare, "verify"), ["long", "huge"]),
    "visit": (arrival.visit, ["evening"]),
    "start": (arrival.start, ["evening"]),
}
MEASURES = COMPARED | TREE_ONLY
QUICK_FORM = ["roll", "post-battle", "warband", "play", "live", "demo"]


def read_options() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--against", default=checkouts.RELEASE, metavar="COMMIT", help="default: release 0.2.0")
    add("--database", choices=databases.NAMES, help="default: both, or Postgres with --quick")
    add("--only", nargs="+", choices=MEASURES, help="default: all")
    add("--keep", type=Path, metavar="FOLDER", help="keep the sites here, and reuse them")
    size = partial(parser.add_mutually_exclusive_group().add_argument, action="store_const")
    size("--quick", dest="size", const=QUICK, help=f"short runs of {', '.join(QUICK_FORM)}")
    size("--tiny", dest="size", const=TINY, help="tiny sites, only to see that it all runs")
    parser.set_defaults(size=FULL)
    options = parser.parse_args()
    if options.size is QUICK:
        options.only, options.database = options.only or QUICK_FORM, options.database or "postgres"
    options.only = options.only or list(MEASURES)
    return options


def seed(benches: Benches, names: list[str]) -> None:
    def sites(bench: Bench, measures: Measures) -> None:
        for name in filter(measures.__contains__, names):
            for site in measures[name][1]:
                bench.site(site)

    with ThreadPoolExecutor() as threads:
        list(threads.map(sites, benches, (COMPARED, MEASURES)))


def measure(benches: Benches, name: str) -> list[Row]:
    began, database = time.perf_counter(), benches.tree.database.title
    rows = run(MEASURES[name][0](benches))
    figures = " → ".join(filter(None, (rows[0].before, rows[0].measured)))
    say(f"{database}, {name}: {figures} (took {time.perf_counter() - began:.0f} s)")
    if name in TREE_ONLY:
        return rows
    # A comparison's target is set against 0.2.0, and on SQLite only for the delay of live pages.
    judged = len(rows) if database == "Postgres" else int(name == "live")
    if benches.commit.checkout.version != checkouts.RELEASE:
        judged = 0
    return rows[:judged] + [replace(row, target="", met=None) for row in rows[judged:]]


def main() -> None:
    options = read_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # A clean exit stops the servers.
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(TemporaryDirectory(prefix="aftermath-")))
        commit, tree = checkouts.unpack(options.against, folder), checkouts.working_tree()
        for name in [options.database] if options.database else databases.NAMES:
            with databases.running(name, folder) as database:
                benches = Benches(*(Bench(database, options.size, code) for code in (commit, tree)))
                seed(benches, options.only)
                rows = [row for chosen in options.only for row in measure(benches, chosen)]
            size = "" if options.size is FULL else f", at the {options.size.name} size"
            table = markdown(rows, commit.title)
            print(f"### {database.title}{size}", "", *table, "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
