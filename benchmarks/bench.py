"""The sizes of a run, and its sites, which are seeded when they are first asked for."""

import sys
from dataclasses import dataclass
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
    """Each with four battles under way."""
    watchers: int
    samples: int
    seconds: int


FULL = Size("full", 1000, 48, 100_000, 1_000_000, 15, watchers=500, samples=100, seconds=20)
QUICK = Size("quick", 200, 6, 2000, 20_000, 2, watchers=24, samples=10, seconds=3)


def say(text: str) -> None:
    """Progress and detail. Standard output has only the tables."""
    print(text, file=sys.stderr, flush=True)


class Bench:
    def __init__(self, database: Database, size: Size, baseline: Path | None) -> None:
        self.database, self.size, self.baseline = database, size, baseline
        onlookers = -(-size.watchers // (4 * size.campaigns)) - 2
        self._recipes: dict[str, tuple[str | None, list[object]]] = {
            "small": (None, ["first_rolls", size.few_rolls]),
            "long": ("small", ["many_entries", size.season, size.entries]),
            "huge": ("long", ["many_rolls", size.rolls]),
            "evening": ("long", ["evening", size.campaigns, onlookers]),
            "outsized": ("evening", ["limits"]),
        }
        self._ready: set[str] = set()

    def site(self, name: str) -> Site:
        """For reading only. One that was kept from another run is migrated first."""
        site = Site(self.database, f"{self.size.name}_{name}")
        if name in self._ready:
            return site
        seeded = site.folder.with_suffix(".seeded")
        if seeded.exists():
            site.python("-m", "benchmarks.seeding", "upgrade")
        else:
            like, stage = self._recipes[name]
            site.create(self.site(like) if like else None)
            seconds = site.python("-m", "benchmarks.seeding", *stage).seconds
            seeded.touch()
            say(f"{self.database.title}: seeded the {name} site in {seconds:.0f} s")
        self._ready.add(name)
        return site

    def fresh(self, name: str) -> Site:
        """A copy to write to, so that each measurement starts from the same state."""
        return Site(self.database, f"scratch_{name}").create(self.site(name))
