"""One drill on one database: the faults, a calm battle after them, and the verdict."""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from random import Random

from benchmarks.drill.evening import Pair
from benchmarks.drill.ledger import Ledger
from benchmarks.drill.trouble import FAILED, RESTARTED, Trouble
from benchmarks.page import PageError
from benchmarks.player import Player, run
from benchmarks.sites import CommandError, Server, Site
from benchmarks.watcher import Watcher


@dataclass
class Night:
    ledger: Ledger
    promised: list[str]
    happened: dict[str, int]
    unrecovered: list[str]

    def counts(self) -> dict[str, int]:
        faults = [*self.promised, *[FAILED] * (RESTARTED in self.promised)]
        return {
            "battles played": len(self.ledger.battles),
            "ransoms paid": len(self.ledger.ransoms),
            "rolls shown": len(dict(self.ledger.shown)),
            **{fault: self.happened.get(fault, 0) for fault in faults},
        }


def play(site: Site, *, seed: int, rounds: int) -> Night:
    site.create().python("-m", "benchmarks.seeding", "drill", seed)
    with site.serving(site.database.workers) as server:
        return run(_night(server, seed, rounds))


def judge(site: Site, night: Night) -> dict[str, list[str]]:
    """What is wrong, under each promise."""
    file = site.folder / "ledger.json"
    file.write_text(json.dumps(asdict(night.ledger)))
    audit = site.python("-m", "benchmarks.drill.auditor", file).output
    return {
        "every fault happened": [
            f"No {name}" for name, count in night.counts().items() if not count and name != FAILED
        ],
        **json.loads(audit.splitlines()[-1]),
        "`verify` passes": list(_verify(site)),
        "the site recovered with no help": night.unrecovered,
    }


def _verify(site: Site) -> Iterator[str]:
    try:
        site.aftermath("verify")
    except CommandError as error:
        yield str(error)


async def _night(server: Server, seed: int, rounds: int) -> Night:
    await server.all_up()
    trouble, ledger, tables = Trouble(server, Random(seed)), Ledger(), server.site.cast["tables"]
    pairs = [Pair(table, trouble, ledger, f"{seed} {n}") for n, table in enumerate(tables)]
    watchers = [
        Watcher(Player(server.port, seat["session"]), f"/warbands/{seat['warband']}/captives/")
        for seat in (table["seats"][0] for table in tables)
    ]
    try:
        await asyncio.gather(*(watcher.start() for watcher in watchers))
        async with asyncio.TaskGroup() as group:
            group.create_task(trouble.make(rounds))
            for pair in pairs:
                group.create_task(pair.play_on())
        async with asyncio.TaskGroup() as group:
            for pair in pairs:
                group.create_task(pair.battle())
        await asyncio.gather(*map(_caught_up, watchers))
        await server.all_up()
    except* (PageError, CommandError) as errors:
        trouble.unexplained += _messages(errors)
    finally:
        for watcher in watchers:
            watcher.stop()
    return Night(ledger, trouble.promised, trouble.happened, trouble.unexplained)


def _messages(error: BaseException) -> list[str]:
    if isinstance(error, BaseExceptionGroup):
        return [message for each in error.exceptions for message in _messages(each)]
    return [str(error)]


async def _caught_up(watcher: Watcher) -> None:
    """A page that has been open all along shows the end of the evening, with no reload."""
    other = Player(watcher.player.port, watcher.player.session)
    revision = (await other.open(watcher.path)).revision
    for _ in range(200):
        if watcher.shown >= revision:
            return
        await asyncio.sleep(0.1)
    raise PageError(f"The live page {watcher.path} is at revision {watcher.shown}, not {revision}")
