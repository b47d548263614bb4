"""Django's Postgres backend, made to ride out a restart of the server, and to reuse plans."""

import selectors
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations
from django.db.backends.utils import CursorWrapper


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For the debug log. A prepared statement leaves no text on its cursor."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    """Replaces the pool's connections as soon as one is found dead.

    `CONN_HEALTH_CHECKS` costs a round trip on every request, and after a restart it sleeps longer
    and longer between one dead connection and the next.
    """

    ops_class = DatabaseOperations
    pool: Any  # Django has it; its type stubs do not.

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool and _was_hung_up_on(connection):
            connection.close()
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection

    def prepared_cursor(self) -> CursorWrapper:
        """One whose statements the server plans once. Django's own sends each as new text."""
        with self.wrap_database_errors:
            self.ensure_connection()
            return self._prepare_cursor(base.ServerBindingCursor(self.connection))  # type: ignore[attr-defined,no-any-return]


def _was_hung_up_on(connection: psycopg.Connection) -> bool:
    """An idle connection has nothing to read, unless it is the server's goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ)
        return bool(selector.select(timeout=0))
