"""A request that has run for long pauses now and then, while the short ones beside it finish.

Threads share one interpreter, so otherwise a huge write would slow every roll in its process.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import get_ident

from django.db import connection

LONG_SECONDS = 0.15
PAUSE_SECONDS = 0.002


@dataclass
class Work:
    began: float
    paused: float = 0

    @property
    def age(self) -> float:
        return time.monotonic() - self.began


_work_by_thread: dict[int, Work] = {}


@contextmanager
def working() -> Iterator[None]:
    """Mark this thread as answering a request."""
    _work_by_thread[get_ident()] = Work(time.monotonic())
    try:
        yield
    finally:
        del _work_by_thread[get_ident()]


def give_way() -> None:
    """In a long request, wait for the short ones. At most half of its time goes on that."""
    own = _work_by_thread.get(get_ident())
    # On SQLite the others would be waiting for this request's write lock.
    if own and own.age > LONG_SECONDS and connection.vendor != "sqlite":
        while own.paused < own.age / 2 and _any_is_short():
            time.sleep(PAUSE_SECONDS)
            own.paused += PAUSE_SECONDS


def _any_is_short() -> bool:
    return any(work.age < LONG_SECONDS for work in list(_work_by_thread.values()))
