"""The standing cast: a Necromunda campaign with an organiser, two players and a stranger."""

import gc
import os
import signal
from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail as django_mail
from django.core.cache import caches
from django.core.management import call_command
from django.db import connection

from aftermath import settings as site_settings
from campaign.journal import Actor
from campaign.models import Campaign
from campaign.services.members import join
from campaign.services.warbands import found_warband
from recovery.wizard import kept_boards
from tests.browser.phones import CHROMIUM, phone, site
from tests.cast import INJURIES_ONLY, Group, UserFactory, drop_triggers
from tests.dice import seed_dice
from tests.moves import OUT
from tests.once import made_once, static_files
from tests.postgres import admin, database
from tests.roster_pages import Importer
from tests.soundness import assert_sound, assert_sound_and_portable

__all__ = ["admin", "database", "made_once", "phone", "site", "static_files"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    try:
        return (yield)
    finally:
        if not (nextitem and "phone" in nextitem.fixturenames):
            CHROMIUM.stop()


def pytest_collection_finish():
    """Garbage is collected less often, and never among the loaded code, to save time."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Django empties a test database with DELETE or TRUNCATE, which the triggers refuse.

    They come back by themselves, since emptying it counts as a migration.
    """
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def unguarded_flush(self, statements):
        drop_triggers()
        flush(self, statements)

    operations.execute_sql_flush = unguarded_flush


@pytest.fixture(autouse=True)
def repeatable_dice(request, monkeypatch):
    """Each test has dice of its own, and the same ones on every run."""
    seed_dice(monkeypatch, request.node.nodeid + os.environ.get("AFTERMATH_TEST_DICE", ""))


@pytest.fixture(autouse=True)
def empty_cache():
    """Two tests' campaigns can have the same id and journal, and so the same keys in the cache."""
    caches["campaigns"].clear()
    kept_boards.boards.clear()


@pytest.fixture
def new_group(db, request):
    """Makes campaigns. Each test ends by verifying every one. `--everything` moves it too."""
    yield Group
    check = assert_sound_and_portable if request.config.getoption("everything") else assert_sound
    if not request.node.get_closest_marker("tampers"):
        for campaign in Campaign.objects.all():
            check(campaign)


@pytest.fixture
def group(new_group):
    return new_group("necromunda")


@pytest.fixture
def without(new_group):
    """Makes a Necromunda campaign with these parts of the evening switched off."""
    return lambda *parts: new_group("necromunda", dict.fromkeys(parts, False))


@pytest.fixture
def grimdark(new_group):
    return new_group("grimdark")


@pytest.fixture
def pendragon(new_group):
    return new_group("pendragon")


@pytest.fixture
def stranger(db):
    return UserFactory()


@pytest.fixture
def gangs(new_group):
    """Necromunda with nothing to roll but injuries."""
    return new_group("necromunda", INJURIES_ONLY)


@pytest.fixture
def third():
    """Adds a third player, who runs Eels (Fin, Gill, Slip)."""

    def add(group):
        actor = Actor(join(user=UserFactory(), invitation=group.campaign.invitation))
        return actor, group.warband(actor, "Eels", ["Fin", "Gill", "Slip"], "Goliath")

    return add


@pytest.fixture
def hurt(new_group):
    """A reported battle in which Tam, Wick and Rook went out of action."""
    group = new_group("necromunda", INJURIES_ONLY)
    group.battle(Tam=OUT, Wick=OUT, Rook=OUT)
    return group


@pytest.fixture
def importer_in():
    """Founds Newcomers, an empty warband of the owner's, and opens its import page."""
    return lambda group: Importer(
        group.owner, found_warband(actor=group.owner, name="Newcomers", credits=500)
    )


@pytest.fixture
def importer(importer_in, group):
    return importer_in(group)


@pytest.fixture
def worker(settings, transactional_db):
    """Puts tasks in the site's own queue. Call it to have those that are ready done."""
    settings.TASKS = site_settings.TASKS

    def work():
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        call_command("db_worker", queue_name="*", batch=True, startup_delay=False, verbosity=0)
        for number, handler in handlers.items():
            signal.signal(number, handler)

    return work


@pytest.fixture
def clock(monkeypatch):
    """It is noon UTC on Wednesday 4 March 2026, until `clock(days=1)` moves it on."""
    now = [datetime(2026, 3, 4, 12, tzinfo=UTC)]

    class AnyDatetime(type):
        def __instancecheck__(cls, value):
            return isinstance(value, datetime)

    class Stopped(datetime, metaclass=AnyDatetime):
        @classmethod
        def now(cls, tz=None):
            return now[0].astimezone(tz)

    monkeypatch.setattr("django.utils.timezone.datetime", Stopped)

    def move(**by):
        now[0] += timedelta(**by)

    return move


@pytest.fixture
def sent_mail(settings, worker):
    """Configures mail. Call it to have the worker send what waits, and get all that was sent."""
    settings.MAIL_CONFIGURED = True
    settings.SITE_URL = "https://aftermath.example.org"

    def send():
        worker()
        return django_mail.outbox

    return send
