"""Samples from several servers, taken in turn so that all of them meet the same noise."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from benchmarks.bench import Bench
from benchmarks.sites import Server

Sample = TypeVar("Sample")


@contextmanager
def serving(
    benches: Sequence[Bench], site: str, *, counting: bool = False
) -> Iterator[list[Server]]:
    """Start a server for each bench, on a fresh copy of its site."""
    with ExitStack() as stack:

        def start(bench: Bench) -> Server:
            return stack.enter_context(bench.fresh(site).serving(counting=counting))

        with ThreadPoolExecutor() as threads:
            servers = list(threads.map(start, benches))
        yield servers


async def in_turn(
    benches: Sequence[Bench],
    sampler: Callable[[Server], AsyncIterator[Sample]],
    count: int,
    *,
    counting: bool = False,
) -> list[list[Sample]]:
    """Each bench's samples from its evening site, after a sixth as many to warm the server up."""
    warm_up = count // 6 + 1
    with serving(benches, "evening", counting=counting) as servers:
        samplers = list(map(sampler, servers))
        turns = [[await anext(samples) for samples in samplers] for _ in range(warm_up + count)]
    return [list(samples) for samples in zip(*turns[warm_up:], strict=True)]
