"""Play battles and ransoms on a throwaway site while things break, and audit what is left."""

import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import databases
from benchmarks.drill.run import judge, play
from benchmarks.sites import Site

MOST_LISTED = 10


def drill(site: Site, seed: int, rounds: int) -> bool:
    record = play(site, seed=seed, rounds=rounds)
    verdict = judge(site, record)
    print(f"### {site.database.title}, seed {seed}\n\n| What | Result |\n| --- | --- |")
    for name, count in record.counts().items():
        print(f"| {name} | {count:,} |")
    for promise, problems in verdict.items():
        print(f"| {promise} | {'**no**' if problems else 'yes'} |")
    for problems in verdict.values():
        print(*(f"\n- {problem}" for problem in problems[:MOST_LISTED]), sep="", end="")
    print(flush=True)
    return not any(verdict.values())


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.drill", description=__doc__)
    add = parser.add_argument
    add("--database", choices=databases.NAMES, help="default: both")
    add("--seed", type=int, default=1, metavar="N", help="default: 1")
    add("--rounds", type=int, default=5, choices=range(1, 11), metavar="N", help="default: 5")
    add("--keep", type=Path, metavar="FOLDER", help="leave the site and its logs here")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # A clean exit stops the servers.
    passed = True
    with TemporaryDirectory(prefix="aftermath-") as scratch:
        for name in [options.database] if options.database else databases.NAMES:
            with databases.running(name, options.keep or Path(scratch)) as database:
                passed &= drill(Site(database, "drill"), options.seed, options.rounds)
    sys.exit(not passed)


main()
