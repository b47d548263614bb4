"""An upgrade that is killed, and the copies that upgrades leave."""

import gzip
import json
import os
import sqlite3
import time
from contextlib import closing

import psycopg
import pytest

from aftermath.server.upkeep import clear_up
from tests.aftermath.server.server import ROOT, aftermath
from tests.postgres import POSTGRES, url_of
from tests.stored.state import STORED

SITE = "v1/corrections"
KILLING = "from tests.aftermath.server.killed_upgrades import main; main()"
MIGRATING = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
MigrationExecutor(connection).migrate({!r})
"""
MIGRATIONS = "SELECT app, name FROM django_migrations ORDER BY id"


def python(code, **settings):
    done = aftermath("shell", "--no-imports", "-c", code, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(file, query):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def old_file(tmp_path):
    file = tmp_path / "aftermath.sqlite3"
    file.write_bytes(gzip.decompress((STORED / SITE / "aftermath.sqlite3.gz").read_bytes()))
    return file


def assert_survives_every_kill(folder, **settings):
    printed = python(KILLING, AFTERMATH_DATA=folder, **settings)

    old, *between, new = map(json.loads, printed.splitlines())
    points = (folder / "points").read_text().splitlines()
    assert {"migrating", "mustering", "a static file"} <= set(points)
    assert [at for at, left in zip(points, between, strict=True) if left not in (old, new)] == []
    assert new["campaign_muster"]
    assert (folder / "static/site.css").read_text() == (ROOT / "static/site.css").read_text()


@pytest.mark.slow
def test_a_kill_at_any_point_leaves_sqlite_old_or_new_and_every_copy_old(tmp_path, old_file):
    before = rows(old_file, MIGRATIONS)

    assert_survives_every_kill(tmp_path)

    copies = list(tmp_path.glob("before-upgrade-*"))
    assert copies
    assert all(rows(copy, MIGRATIONS) == before for copy in copies)
    assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == {"static"}


@pytest.mark.slow
@pytest.mark.skipif(not POSTGRES, reason="AFTERMATH_TEST_POSTGRES is not set")
def test_a_kill_at_any_point_leaves_postgres_old_or_new(tmp_path, old_file, database):
    folder, url = tmp_path / "hosted", url_of(database)
    latest = list(dict(rows(old_file, MIGRATIONS)).items())
    python(MIGRATING.format(latest), AFTERMATH_DATA=folder, DATABASE_URL=url)
    with psycopg.connect(url) as new:
        ours = "SELECT tablename FROM pg_tables WHERE tablename ~ '^(accounts|campaign|recovery)_'"
        for (table,) in new.execute(ours).fetchall():
            names = rows(old_file, f"SELECT name FROM pragma_table_info('{table}')")
            columns = ", ".join(f'"{name}"' for (name,) in names)
            with new.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows(old_file, f"SELECT * FROM {table}"):
                    copy.write_row(row)
            if ("id",) in names:
                sequence = f"pg_get_serial_sequence('{table}', 'id')"
                new.execute(f"SELECT setval({sequence}, max(id)) FROM {table}")

    assert_survives_every_kill(folder, DATABASE_URL=url)


def test_a_copy_is_deleted_after_thirty_days_unless_it_was_renamed(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    ages = {
        "before-upgrade-20260101-120000.sqlite3": 31,
        "before-upgrade-20260103-120000.sqlite3": 29,
        "before-upgrade-keep.sqlite3": 400,
    }
    for name, days in ages.items():
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)

    clear_up()

    assert sorted(path.name for path in tmp_path.iterdir()) == list(ages)[1:]
