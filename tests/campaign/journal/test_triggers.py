import os
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from campaign.journal.triggers import REFUSAL, TABLES
from campaign.services.rolls import free_roll
from recovery.corrections import voiding
from tests.aftermath.server.server import aftermath
from tests.cast import drop_triggers

COLUMNS = dict(zip(TABLES, ("hash", "faces", "keeps_dice"), strict=True))


def assert_only_grows(group):
    roll = free_roll(actor=group.owner, label="Loot", dice="D6")
    voiding.void(actor=group.organiser, subject=roll.entry, reason="Rolled twice")
    for table, column in COLUMNS.items():
        for statement in (f"UPDATE {table} SET {column} = {column}", f"DELETE FROM {table}"):
            with pytest.raises(IntegrityError, match=REFUSAL), transaction.atomic():
                connection.cursor().execute(statement)


def test_the_database_refuses_to_update_or_delete_the_record(group):
    assert_only_grows(group)


@pytest.mark.django_db(transaction=True)
def test_migrating_puts_lost_triggers_back(group):
    drop_triggers()

    call_command("migrate", verbosity=0)

    assert_only_grows(group)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no TRUNCATE")
def test_postgres_refuses_to_truncate_outside_a_test_database(tmp_path):
    name, url = f"record_{uuid4().hex}", os.environ["DATABASE_URL"]
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            url = urlsplit(url)._replace(path=name).geturl()
            aftermath("migrate", AFTERMATH_DATA=tmp_path, DATABASE_URL=url).check_returncode()
            with psycopg.connect(url, autocommit=True) as site:
                for table in TABLES:
                    with pytest.raises(psycopg.IntegrityError, match=REFUSAL):
                        site.execute(f"TRUNCATE {table} CASCADE")
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
