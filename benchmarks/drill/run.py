"""One drill on one database: the faults, a calm battle after them, and the verdict."""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from random import Random

from benchmarks.drill.evening import Pair
from benchmarks.drill.faults import FAILED, RESTARTED, Faults
from benchmarks.drill.ledger import Ledger
from benchmarks.page import PageError
from benchmarks.player import Player, run
from benchmarks.sites import CommandError, Server, Site
from benchmarks.watcher import Watcher


@dataclass
class DrillRecord:
    ledger: Ledger
    expected: list[str]
    happened: dict[str, int]
    unrecovered: list[str]

    def counts(self) -> dict[str, int]:
        faults = [*self.expected, FAILED] if RESTARTED in self.expected else self.expected
        return {
            "battles played": len(self.ledger.battles),
            "ransoms paid": len(self.ledger.ransoms),
            "rolls shown": len(dict(self.ledger.shown)),
            **{fault: self.happened.get(fault, 0) for fault in faults},
        }


def play(site: Site, *, seed: int, rounds: int) -> DrillRecord:
    site.create().python("-m", "benchmarks.seeding", "drill", seed)
    with site.serving(site.database.workers) as server:
        return run(_play_with_faults(server, seed, rounds))


def judge(site: Site, record: DrillRecord) -> dict[str, list[str]]:
    """The problems found, listed under the promise that each one breaks."""
    file = site.folder / "ledger.json"
    file.write_text(json.dumps(asdict(record.ledger)))
    audit = site.python("-m", "benchmarks.drill.auditor", file).output
    return {
        "every fault happened": [
            f"No {name}" for name, count in record.counts().items() if not count and name != FAILED
        ],
        **json.loads(audit.splitlines()[-1]),
        "`verify` passes": list(_verify(site)),
        "the site recovered with no help": record.unrecovered,
    }


def _verify(site: Site) -> Iterator[str]:
    try:
        site.aftermath("verify")
    except CommandError as error:
        yield str(error)


async def _play_with_faults(server: Server, seed: int, rounds: int) -> DrillRecord:
    await server.wait_for_workers()
    faults, ledger, tables = Faults(server, Random(seed)), Ledger(), server.site.cast["tables"]
    pairs = [Pair(table, faults, ledger, f"{seed} {index}") for index, table in enumerate(tables)]
    watchers = [
        Watcher(Player(server.port, seat["session"]), f"/warbands/{seat['warband']}/captives/")
        for seat in (table["seats"][0] for table in tables)
    ]
    try:
        await asyncio.gather(*(watcher.start() for watcher in watchers))
        async with asyncio.TaskGroup() as group:
            group.create_task(faults.inject(rounds))
            for pair in pairs:
                group.create_task(pair.play_on())
        async with asyncio.TaskGroup() as group:
            for pair in pairs:
                group.create_task(pair.battle())
        await asyncio.gather(*map(_caught_up, watchers))
        await server.wait_for_workers()
    except* (PageError, CommandError) as errors:
        faults.unexplained += _messages(errors)
    finally:
        for watcher in watchers:
            watcher.stop()
    return DrillRecord(ledger, faults.expected, faults.happened, faults.unexplained)


def _messages(error: BaseException) -> list[str]:
    if isinstance(error, BaseExceptionGroup):
        return [message for inner in error.exceptions for message in _messages(inner)]
    return [str(error)]


async def _caught_up(watcher: Watcher) -> None:
    """Wait for a page that has been open all along to show the last revision, with no reload."""
    other = Player(watcher.player.port, watcher.player.session)
    revision = (await other.open(watcher.path)).revision
    for _ in range(200):
        if watcher.shown >= revision:
            return
        await asyncio.sleep(0.1)
    raise PageError(f"The live page {watcher.path} is at revision {watcher.shown}, not {revision}")
