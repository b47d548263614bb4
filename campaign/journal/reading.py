"""Reading a whole journal, in constant memory and without holding up writers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from campaign.models import Entry, id_of
from campaign.schema.values import SPAN

BATCH = 1000

Progress = Callable[[float], None]
"""A callback that is told what share of a long piece of work is done."""


def ignore_progress(share: float) -> None:
    """Ignore progress, for work that nobody is watching."""


def within(campaign_id: int, after: int = 0) -> Q:
    """Selects a campaign's entries, rolls or voids, by the range of their primary keys."""
    return Q(pk__gt=id_of(campaign_id, after), pk__lt=id_of(campaign_id, SPAN))


def entries_of(campaign_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(within(campaign_id))


def batches(campaign_id: int, after: int = 0) -> Iterator[list[Entry]]:
    while batch := list(Entry.objects.filter(within(campaign_id, after)).order_by("pk")[:BATCH]):
        yield batch
        after = batch[-1].number


@contextmanager
def snapshot() -> Iterator[None]:
    """Make every query in the block see the database as it was at the first one."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # On SQLite, atomic() takes the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
