"""On SQLite, an import is written in many transactions."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from aftermath.server import upgrade
from aftermath.transfer import imports, instalments
from aftermath.transfer.backups import back_up
from aftermath.transfer.staging import Spool
from campaign.errors import Refused
from campaign.journal.verify import verify
from campaign.models import Campaign, Entry, Muster, Picture
from campaign.services.campaigns import set_link
from tests.aftermath.transfer.files import bring_in, every_row, exported, leave_in_mid_play
from tests.cast import client_for
from tests.photos import photo
from tests.stored.state import V1

VERSION_1 = V1 / "captives" / "campaign-2.export"

pytestmark = [
    pytest.mark.skipif(connection.vendor != "sqlite", reason="on Postgres, no other writer waits"),
    pytest.mark.django_db(transaction=True),
]


class Killed(BaseException):
    """Nothing catches it, so nothing clears up."""


@pytest.fixture
def file(group, monkeypatch):
    """An export, each batch of which is then imported in a transaction of its own."""
    monkeypatch.setattr(instalments, "SECONDS_OF_WRITING", -1)
    monkeypatch.setattr(instalments, "SECONDS_OF_REST", 0)
    leave_in_mid_play(group)
    picture = SimpleUploadedFile("tam.jpg", photo())
    client_for(group.owner).post(reverse("portrait", args=[group["Tam"].pk]), {"picture": picture})
    assert Picture.objects.exists()
    return exported(group.campaign)


def kill_import(file, user, monkeypatch, after):
    insert = Spool.insert_all_but_campaigns

    def cut_off(spool):
        yield from islice(insert(spool), after)
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(Spool, "insert_all_but_campaigns", cut_off)
        with pytest.raises(Killed):
            bring_in(file, user)
    assert Entry.objects.count() > sum(Campaign.objects.values_list("head", flat=True))


def test_others_write_between_instalments_and_see_nothing_of_it(group, stranger, file, monkeypatch):
    organiser, client, seen = group.organiser, client_for(stranger), []

    def tap():
        try:
            set_link(actor=organiser, which="invitation", on=True)
            seen.append((Campaign.objects.count(), group.campaign.name in client.get("/").text))
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads, monkeypatch.context() as patch:
        patch.setattr(instalments.time, "sleep", lambda _: threads.submit(tap).result(timeout=20))
        importer = bring_in(file, stranger)

    assert len(seen) > 5
    assert set(seen) == {(1, False)}
    assert verify(importer.campaign) is None


def when_filling_in(monkeypatch, action):
    """Have an import do this at each rest, once its campaign has been given a muster."""
    monkeypatch.setattr(instalments, "SECONDS_OF_WRITING", -1)
    monkeypatch.setattr(instalments.time, "sleep", lambda _: Muster.objects.exists() and action())


def test_others_write_while_a_campaign_of_version_1_is_filled_in(group, stranger, monkeypatch):
    organiser, seen = group.organiser, []

    def tap():
        try:
            set_link(actor=organiser, which="invitation", on=True)
            seen.append((Campaign.objects.count(), stranger.memberships.count()))
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads, monkeypatch.context() as patch:
        when_filling_in(patch, lambda: threads.submit(tap).result(timeout=20))
        importer = bring_in(VERSION_1.read_bytes(), stranger)

    assert set(seen) == {(1, 0)}
    assert verify(Campaign.objects.get(pk=importer.campaign_id)) is None
    connection.check_constraints()


def test_an_import_that_is_killed_while_filling_in_leaves_only_strays(stranger, monkeypatch):
    def kill():
        raise Killed

    before = every_row()
    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        when_filling_in(patch, kill)
        bring_in(VERSION_1.read_bytes(), stranger)
    assert Muster.objects.exists()

    with instalments.without_strays():
        assert every_row() == before


@pytest.mark.parametrize("after", [1, 5, None])
def test_the_next_import_deletes_what_a_killed_one_left(stranger, file, monkeypatch, after):
    kill_import(file, stranger, monkeypatch, after)
    assert (Campaign.objects.count(), stranger.memberships.count()) == (1, 0)

    assert verify(bring_in(file, stranger).campaign) is None

    connection.check_constraints()
    with pytest.raises(IntegrityError, match="only grows"), connection.cursor() as cursor:
        cursor.execute("DELETE FROM campaign_entry")


def test_a_killed_import_spoils_no_backup_and_no_upgrade(stranger, file, monkeypatch, tmp_path):
    before = every_row()
    back_up(tmp_path / "before")
    kill_import(file, stranger, monkeypatch, None)
    back_up(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()

    with monkeypatch.context() as patch:
        patch.setattr(MigrationExecutor, "migration_plan", lambda *_: ["A later release's"])
        for name in ("call_command", "_collect_static_files"):
            patch.setattr(upgrade, name, lambda *_, **__: None)
        patch.setattr(upgrade.copies, "copy_database", lambda: tmp_path)
        upgrade.upgrade(say=print)

    assert every_row() == before


def test_an_import_that_fails_at_the_end_leaves_nothing(stranger, file, monkeypatch):
    def refuse(*_):
        raise Refused("No.")

    before = every_row()
    with monkeypatch.context() as patch:
        patch.setattr(imports, "seat", refuse)
        with pytest.raises(Refused):
            bring_in(file, stranger)
    assert every_row() == before


def test_an_import_that_is_writing_is_not_taken_for_a_killed_one(stranger, file, monkeypatch):
    clearing = []

    def clear():
        try:
            with instalments.without_strays():
                pass
        finally:
            connection.close()

    def rest(_):
        if not clearing:
            clearing.append(threads.submit(clear))
            with pytest.raises(TimeoutError):
                clearing[0].result(timeout=0.5)

    with ThreadPoolExecutor() as threads, monkeypatch.context() as patch:
        patch.setattr(instalments.time, "sleep", rest)
        importer = bring_in(file, stranger)

    clearing[0].result()
    assert verify(importer.campaign) is None


def test_a_lock_that_cannot_be_opened_is_reported_plainly(stranger, file, settings, tmp_path):
    (tmp_path / "import.lock").mkdir()
    (path := tmp_path / "sump.aftermath").write_bytes(file)
    usual, settings.DATA_DIR = settings.DATA_DIR, tmp_path
    with pytest.raises(CommandError, match="unable to open"):
        call_command("import_campaign", path, stranger.username)
    settings.DATA_DIR = usual
