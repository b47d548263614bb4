"""Writing an import in short transactions on SQLite, where every other writer waits for each.

The campaign's own row is written last. Every way to its other rows leads through that one, so
until then they are out of sight, and if it never comes they are strays that can be deleted.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from django.conf import settings
from django.db import Error, connection, models, transaction

from aftermath.transfer.staging import Spool
from campaign.journal import triggers
from campaign.journal.columns import model_of
from campaign.journal.rows import insert
from campaign.models import Campaign, Entry, Picture, Roll, Void, id_of
from campaign.schema.kinds import KINDS
from campaign.schema.values import SPAN

SECONDS_OF_WRITING = 0.2
SECONDS_OF_REST = 0.12
"""A writer that waits for SQLite tries again every tenth of a second."""
SECONDS_TO_WAIT = 86_400
DELETED_AT_ONCE = 500


@contextmanager
def arriving(spool: Spool, campaign_id: int) -> Iterator[Callable[[], None]]:
    """Inserts a campaign's rows, and opens the transaction with which it comes into sight.

    Long work in that transaction should often call the function given, to let other writers in.
    """
    if connection.vendor != "sqlite":
        with spool.inserting():
            yield lambda: None
        return
    with without_strays():
        try:
            _in_instalments(spool.insert_all_but_campaigns())
            with _with_pauses(spool, campaign_id) as pause:
                yield pause
        except Exception:
            with suppress(Error):  # The next import deletes what this one cannot.
                _delete_strays()
            raise


@contextmanager
def _with_pauses(spool: Spool, campaign_id: int) -> Iterator[Callable[[], None]]:
    """A transaction that a pause may commit and begin again, with the campaign's row held back."""
    until = time.monotonic() + SECONDS_OF_WRITING

    def pause() -> None:
        nonlocal until
        if time.monotonic() > until:
            campaign = Campaign.objects.get(pk=campaign_id)
            delete_campaign_row(campaign_id)
            instalment.close()
            time.sleep(SECONDS_OF_REST)
            instalment.enter_context(spool.inserting())
            insert([campaign])
            until = time.monotonic() + SECONDS_OF_WRITING

    with ExitStack() as instalment:
        instalment.enter_context(spool.inserting())
        yield pause


def delete_campaign_row(campaign_id: int) -> None:
    """Delete a campaign's own row and no other. Foreign keys must be unchecked."""
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM campaign_campaign WHERE id = %s", [campaign_id])


@contextmanager
def without_strays() -> Iterator[None]:
    """Waits for any import that is writing, deletes what killed ones left, and holds off others."""
    # An empty database makes a lock that works on every system, and that ends with its process.
    path = settings.DATA_DIR / "import.lock"
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(path, timeout=SECONDS_TO_WAIT)) as lock,
    ):
        lock.execute("BEGIN EXCLUSIVE")
        _delete_strays()
        yield


def _in_instalments(statements: Iterator[None]) -> None:
    """Run the statements in short transactions. The iterator pauses after each statement."""
    while True:
        with connection.constraint_checks_disabled(), transaction.atomic():
            until = time.monotonic() + SECONDS_OF_WRITING
            if not any(time.monotonic() > until for _ in statements):
                return
        time.sleep(SECONDS_OF_REST)


def _delete_strays() -> None:
    """Delete the rows of unfinished imports. Before an upgrade, a model may have no table yet."""
    tables = connection.introspection.table_names()
    if Entry._meta.db_table not in tables:
        return
    game_rows = map(model_of, KINDS.keys() - {"campaign"})
    parts: list[type[models.Model]] = [Entry, Roll, Void, Picture, *game_rows]
    for campaign_id in _ids_without_a_campaign():
        for model in parts:
            rows: models.QuerySet[models.Model] = models.QuerySet(model).filter(
                pk__gte=id_of(campaign_id, 0), pk__lt=id_of(campaign_id, SPAN)
            )
            if model._meta.db_table in tables and rows.exists():
                _in_instalments(_deleting(rows))


def _ids_without_a_campaign() -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'campaign_campaign'")
        handed_out = range(1, (cursor.fetchone()[0] or 0) + 1)
        cursor.execute("SELECT id FROM campaign_campaign")
        return set(handed_out) - {campaign_id for (campaign_id,) in cursor.fetchall()}


def _deleting(rows: models.QuerySet[models.Model]) -> Iterator[None]:
    table, column = rows.model._meta.db_table, rows.model._meta.pk.column
    statement = f"DELETE FROM {table} WHERE {column} BETWEEN %s AND %s"  # noqa: S608
    while ids := list(rows.order_by("pk").values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        with triggers.allowing_deletes(connection, table), connection.cursor() as cursor:
            cursor.execute(statement, [ids[0], ids[-1]])
        yield
