"""The standing cast: a Necromunda campaign with an organiser, two players and a stranger."""

import pytest
from django.db import connection

from campaign.journal.verify import verify
from campaign.models import Campaign
from tests.cast import Group, UserFactory, drop_triggers


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Django empties a SQLite test database with DELETE, which the triggers refuse.

    They come back by themselves, since emptying it counts as a migration.
    """
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def unguarded_flush(self, statements):
        drop_triggers()
        flush(self, statements)

    if connection.vendor == "sqlite":
        operations.execute_sql_flush = unguarded_flush


@pytest.fixture
def new_group(db, request):
    """Makes campaigns. Each test ends by checking that every journal, folded, equals the rows."""
    yield Group
    if not request.node.get_closest_marker("tampers"):
        for campaign in Campaign.objects.all():
            assert verify(campaign) is None


@pytest.fixture
def group(new_group):
    return new_group("necromunda")


@pytest.fixture
def grimdark(new_group):
    return new_group("grimdark")


@pytest.fixture
def pendragon(new_group):
    return new_group("pendragon")


@pytest.fixture
def stranger(db):
    return UserFactory()
