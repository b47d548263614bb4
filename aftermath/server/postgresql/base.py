"""Django's Postgres backend, made to ride out a restart of the server."""

import selectors
import time
from math import inf
from typing import Any, ClassVar

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

SECONDS_TO_EMPTY_THE_QUEUE = 1
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
"""These ask in one system call, where the default selector makes four. Windows has no poll."""


class DatabaseWrapper(base.DatabaseWrapper):
    """Replaces the pool's connections as soon as one is found dead.

    `CONN_HEALTH_CHECKS` costs a round trip on every request, and after a restart it sleeps longer
    and longer between one dead connection and the next.
    """

    pool: Any  # Django has it; its type stubs do not.

    _gave_up_at: ClassVar[float] = -inf

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # Requests that queued behind one that has just given up have waited as long as it did.
        if time.monotonic() < DatabaseWrapper._gave_up_at + SECONDS_TO_EMPTY_THE_QUEUE:
            raise PoolTimeout("the database does not answer")
        try:
            return self._live_connection(conn_params)
        except PoolTimeout:
            DatabaseWrapper._gave_up_at = time.monotonic()
            raise

    def _live_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool and _closed_by_server(connection):
            connection.close()
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection


def _closed_by_server(connection: psycopg.Connection) -> bool:
    """Whether an idle connection has data to read, which can only be the server's goodbye."""
    with Selector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(timeout=0))
