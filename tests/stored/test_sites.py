"""Sites that were played through the pages of earlier releases. Never remake or edit one."""

import shutil
import sqlite3
from contextlib import closing, suppress
from functools import cache
from uuid import uuid4

import psycopg
import pytest
from django.conf import global_settings

from accounts.models import User
from campaign.errors import Refused
from campaign.journal import Actor
from campaign.models import Campaign, Entry, Member, Side
from recovery.corrections import voiding
from recovery.models import Step
from tests.aftermath.server.server import aftermath
from tests.aftermath.transfer.files import bring_in
from tests.postgres import POSTGRES, url_of
from tests.stored.playing import Stored, restored, unpacked
from tests.stored.state import (
    SITES,
    STORED,
    assert_as_expected,
    assert_site_as_expected,
    expected_of,
)

pytestmark = pytest.mark.parametrize("name", SITES)

UPGRADE_AND_COMPARE = """
from aftermath.server.upgrade import upgrade
from tests.stored.state import assert_site_as_expected
upgrade(say=print)
assert_site_as_expected({!r})
"""


def upgrade_and_compare(name, **settings):
    done = aftermath("shell", "-c", UPGRADE_AND_COMPARE.format(name), **settings)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def data(tmp_path, static_files):
    shutil.copytree(static_files, tmp_path / "data" / "static")
    return tmp_path / "data"


@pytest.fixture(scope="module")
def old_database(tmp_path_factory):
    """Makes empty Postgres databases with these migrations, copying any that was made before."""
    made, folder = [], tmp_path_factory.mktemp("data")

    def create(template):
        name = f"test_site_{uuid4().hex}"
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        made.append(name)
        return name

    @cache
    def template_with(migrations):
        name = create("template1")
        settings = {"AFTERMATH_DATA": folder, "DATABASE_URL": url_of(name)}
        for app, migration in migrations:
            aftermath("migrate", app, migration, **settings).check_returncode()
        return name

    with psycopg.connect(POSTGRES, autocommit=True) as admin:
        yield lambda migrations: create(template_with(tuple(migrations)))
        for name in made:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.mark.slow
def test_its_database_is_upgraded_in_place(name, data):
    unpacked(name, data)
    upgrade_and_compare(name, AFTERMATH_DATA=data)


@pytest.mark.slow
@pytest.mark.skipif(not POSTGRES, reason="AFTERMATH_TEST_POSTGRES is not set")
def test_the_same_rows_are_upgraded_in_place_on_postgres(name, tmp_path, data, old_database):
    file = unpacked(name, tmp_path)
    with closing(sqlite3.connect(file)) as old:
        applied = "SELECT app, max(name) FROM django_migrations WHERE app IN (?, ?, ?) GROUP BY app"
        url = url_of(old_database(old.execute(applied, ("accounts", "campaign", "recovery"))))
    with closing(sqlite3.connect(file)) as old, psycopg.connect(url) as new:
        ours = "SELECT tablename FROM pg_tables WHERE tablename ~ '^(accounts|campaign|recovery)_'"
        for (table,) in new.execute(ours).fetchall():
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            with new.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            if '"id"' in columns:  # As it would be if the site had made these rows itself.
                sequence = f"pg_get_serial_sequence('{table}', 'id')"
                new.execute(f"SELECT setval({sequence}, max(id)) FROM {table}")
    upgrade_and_compare(name, AFTERMATH_DATA=data, DATABASE_URL=url)


def test_its_backup_is_restored(name, new_group, settings):
    restored(name)
    assert_site_as_expected(name)
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert User.objects.get(is_site_owner=True).check_password("bars-demo-password-1")


def test_its_campaigns_are_imported(name, stranger):
    for number, expected in expected_of(name).items():
        importer = bring_in((STORED / name / f"campaign-{number}.export").read_bytes(), stranger)
        assert_as_expected(Campaign.objects.get(pk=importer.campaign_id), expected)


def test_its_latest_rolls_can_be_voided_and_its_battles_played_out(name, new_group):
    restored(name)
    voided = 0
    for campaign in Campaign.objects.filter(archived=False):
        organiser = Member.objects.filter(campaign=campaign, organiser=True).first()
        rolls = Entry.objects.filter(
            campaign=campaign, action="roll", void=None, battle__isnull=False
        )
        for roll in rolls.order_by("-pk")[:1]:
            with suppress(Refused):
                rewind = voiding.void(actor=Actor(organiser), subject=roll, reason="Cocked")
                voided += len(rewind.data.voids)
        group = Stored(organiser)
        for side in Side.objects.filter(
            campaign=campaign, report_confirmed=True, finished=False
        ).order_by("pk"):
            group.latest = side.battle
            group.finish(side.warband)
    assert voided
    assert not Side.objects.filter(report_confirmed=True, finished=False).exists()
    assert not Step.objects.filter(done=False, side__report_confirmed=True).exists()
