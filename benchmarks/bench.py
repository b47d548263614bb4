"""The sizes of a run, and its sites, which are seeded when they are first asked for."""

import sys
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from benchmarks.checkouts import Checkout
from benchmarks.databases import Database
from benchmarks.sites import Site


@dataclass(frozen=True)
class Size:
    name: str
    few_rolls: int
    season: int
    """Battles that are played through the services. The rest are copies of them."""
    entries: int
    rolls: int
    campaigns: int
    """Campaigns in the evening site, with four battles under way in each."""
    watchers: int
    samples: int
    seconds: int


FULL = Size("full", 1000, 48, 100_000, 1_000_000, 15, watchers=500, samples=100, seconds=20)
QUICK = Size("quick", 100, 4, 1000, 5000, 15, watchers=500, samples=16, seconds=4)
TINY = Size("tiny", 100, 4, 1000, 5000, 1, watchers=12, samples=4, seconds=1)


def say(text: str) -> None:
    """Print progress to standard error, so that standard output has only the tables."""
    print(text, file=sys.stderr, flush=True)


class Bench:
    """One checkout's sites on one database. It seeds them with its own code."""

    def __init__(self, database: Database, size: Size, checkout: Checkout) -> None:
        self.database, self.size, self.checkout = database, size, checkout
        onlookers = ceil(size.watchers / (4 * size.campaigns)) - 2
        self._recipes: dict[str, tuple[str | None, list[object]]] = {
            "small": (None, ["first_rolls", size.few_rolls]),
            "long": ("small", ["many_entries", size.season, size.entries]),
            "huge": ("long", ["many_rolls", size.rolls]),
            "evening": ("long", ["evening", size.campaigns, onlookers]),
            "games": ("evening", ["games", size.campaigns]),
            "outsized": ("evening", ["limits"]),
            "demo": (None, []),
        }
        self._ready: set[str] = set()

    def site(self, name: str) -> Site:
        """A seeded site, for reading only. A site kept from another run is migrated first."""
        site = self._named(f"{self.size.name}_{name}")
        if name in self._ready:
            return site
        seeded = site.folder.with_suffix(".seeded")
        if seeded.exists() and seeded.read_text() == self.checkout.version:
            site.python("-m", "benchmarks.seeding", "upgrade")
        else:
            parent, stage = self._recipes[name]
            seeded.unlink(missing_ok=True)
            site.create(self.site(parent) if parent else None)
            done = (
                site.python("-m", "benchmarks.seeding", *stage) if stage else site.aftermath(name)
            )
            seeded.write_text(self.checkout.version)
            whose = f"{self.database.title}, {self.checkout.title}"
            say(f"{whose}: seeded the {name} site in {done.seconds:.0f} s")
        self._ready.add(name)
        return site

    def fresh(self, name: str) -> Site:
        """A writable copy of a site, so that each measurement starts from the same state."""
        return self._named(f"scratch_{name}").create(self.site(name))

    def _named(self, name: str) -> Site:
        return Site(self.database, f"{self.checkout.name}_{name}", self.checkout.folder)


class Benches(NamedTuple):
    commit: Bench
    tree: Bench
