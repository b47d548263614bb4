"""Django's Postgres backend, made to ride out a restart of the server."""

import selectors
from typing import Any

import psycopg
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    """Replaces the pool's connections as soon as one is found dead.

    `CONN_HEALTH_CHECKS` costs a round trip on every request, and after a restart it sleeps longer
    and longer between one dead connection and the next.
    """

    pool: Any  # Django has it; its type stubs do not.

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool and _was_hung_up_on(connection):
            connection.close()
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection


def _was_hung_up_on(connection: psycopg.Connection) -> bool:
    """An idle connection has nothing to read, unless it is the server's goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(timeout=0))
