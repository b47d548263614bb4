"""The sizes of a run, and its sites, which are seeded when they are first asked for."""

import sys
from dataclasses import dataclass
from math import ceil
from pathlib import Path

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
QUICK = Size("quick", 200, 6, 2000, 20_000, 2, watchers=24, samples=10, seconds=3)


def say(text: str) -> None:
    """Print progress to standard error, so that standard output has only the tables."""
    print(text, file=sys.stderr, flush=True)


class Bench:
    def __init__(self, database: Database, size: Size, baseline: Path | None) -> None:
        self.database, self.size, self.baseline = database, size, baseline
        onlookers = ceil(size.watchers / (4 * size.campaigns)) - 2
        self._recipes: dict[str, tuple[str | None, list[object]]] = {
            "small": (None, ["first_rolls", size.few_rolls]),
            "long": ("small", ["many_entries", size.season, size.entries]),
            "huge": ("long", ["many_rolls", size.rolls]),
            "evening": ("long", ["evening", size.campaigns, onlookers]),
            "outsized": ("evening", ["limits"]),
        }
        self._ready: set[str] = set()

    def site(self, name: str) -> Site:
        """A seeded site, for reading only. A site kept from another run is migrated first."""
        site = Site(self.database, f"{self.size.name}_{name}")
        if name in self._ready:
            return site
        seeded = site.folder.with_suffix(".seeded")
        if seeded.exists():
            site.python("-m", "benchmarks.seeding", "upgrade")
        else:
            parent, stage = self._recipes[name]
            site.create(self.site(parent) if parent else None)
            seconds = site.python("-m", "benchmarks.seeding", *stage).seconds
            seeded.touch()
            say(f"{self.database.title}: seeded the {name} site in {seconds:.0f} s")
        self._ready.add(name)
        return site

    def fresh(self, name: str) -> Site:
        """A writable copy of a site, so that each measurement starts from the same state."""
        return Site(self.database, f"scratch_{name}").create(self.site(name))
