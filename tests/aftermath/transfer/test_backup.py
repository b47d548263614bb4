import gzip
import io
import threading

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import User
from aftermath.transfer import backups
from aftermath.transfer.packing import BACKUP, pack, unpack
from campaign.errors import Refused
from campaign.images import from_upload
from campaign.journal import Actor
from campaign.models import Notice
from campaign.services.campaigns import set_link
from campaign.services.pictures import describe, set_picture
from campaign.services.warbands import adjust_credits
from league.discord import webhooks
from recovery.models import Offer, OfferedCaptive
from tests.aftermath.transfer.files import every_row, leave_in_mid_play
from tests.cast import Group, UserFactory
from tests.league.club import start
from tests.league.discord.stand_in import HOOK
from tests.photos import photo

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def site(group):
    """A site with a row in every table."""
    leave_in_mid_play(group)
    set_link(actor=group.organiser, which="public_link", on=True)
    actor = Actor(group.organiser.member, "a-form-token")
    adjust_credits(actor=actor, warband=group.ours, amount=1, reason="Line\nand\ttab \u2028 é")
    offer = Offer.objects.create(
        captor=group.ours, owner=group.theirs, from_captor=True, by=actor.member, credits=5, kit=[1]
    )
    OfferedCaptive.objects.create(offer=offer, fighter=group["Vex"], since=3)
    set_picture(actor=group.owner, subject=group.ours, picture=from_upload(io.BytesIO(photo())))
    describe(actor=group.owner, subject=group.ours, story="From the deep")
    webhooks.link(actor=group.organiser, secret=HOOK, topics=["battles"])
    webhooks.post(actor=group.organiser, text="Not sent yet", path="/")
    start(group)
    assert Notice.objects.exists()
    return group


def backed_up(folder):
    call_command("backup", folder / "site.backup")
    return (folder / "site.backup").read_bytes()


def empty_the_site():
    call_command("flush", interactive=False)


def test_a_restored_site_has_the_very_same_rows_and_goes_on(site, tmp_path):
    before, data = every_row(), backed_up(tmp_path)
    empty_the_site()

    backups.restore(io.BytesIO(data))

    assert every_row() == before
    site.finish()
    assert Group("grimdark").campaign_id > site.campaign_id


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(site, tmp_path, monkeypatch):
    before, lines = every_row(), backups._site_lines

    def write():
        Group("pendragon")
        adjust_credits(actor=site.owner, warband=site.ours, amount=9, reason="Meanwhile")
        connection.close()

    def interrupted():
        for number, line in enumerate(lines()):
            if number == 1:
                (writer := threading.Thread(target=write)).start()
                writer.join()
            yield line

    monkeypatch.setattr(backups, "_site_lines", interrupted)
    data = backed_up(tmp_path)
    assert site["Rats"].credits == 510
    empty_the_site()
    backups.restore(io.BytesIO(data))

    assert every_row() == before


def test_a_failed_backup_leaves_the_older_one_and_nothing_else(site, tmp_path, monkeypatch):
    older = backed_up(tmp_path)

    def disk_full():
        yield "account", "{}"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backups, "_site_lines", disk_full)
    with pytest.raises(CommandError, match="The disk is full"):
        backed_up(tmp_path)

    assert [file.read_bytes() for file in tmp_path.iterdir()] == [older]


def test_a_backup_is_private_and_replaces_only_a_backup(tmp_path):
    older = backed_up(tmp_path)
    UserFactory()
    assert backed_up(tmp_path) != older
    assert (tmp_path / "site.backup").stat().st_mode & 0o777 == 0o600

    (tmp_path / "site.backup").write_bytes(b"SQLite format 3")
    with pytest.raises(CommandError, match="already there"):
        backed_up(tmp_path)
    assert (tmp_path / "site.backup").read_bytes() == b"SQLite format 3"


def test_a_site_that_has_data_is_refused(site, tmp_path):
    data = backed_up(tmp_path)
    empty_the_site()
    UserFactory()

    with pytest.raises(Refused, match="already has data"):
        backups.restore(io.BytesIO(data))
    assert User.objects.count() == 1


def test_a_damaged_backup_is_refused_and_leaves_the_site_empty(site, tmp_path):
    data = backed_up(tmp_path)
    text, lines = gzip.decompress(data), list(unpack(io.BytesIO(data)))
    empty_the_site()

    for damaged, message in [
        (b"", "not a backup"),
        (data[:-1], "cut short"),
        (data[: len(data) // 2], "cut short"),
        (data[:900] + bytes(8) + data[908:], "damaged"),
        (gzip.compress(text[: text.rindex(b"end\t")]), "cut short"),
        (gzip.compress(text.replace(b'"credits":5,', b'"credits":6,')), "damaged"),
        (b"".join(pack(BACKUP, lines[1:])), "cannot restore"),
        (b"".join(pack(BACKUP, [*lines, ("account", '{"shoe_size": 9}')])), "shoe_size"),
    ]:
        with pytest.raises(Refused, match=message):
            backups.restore(io.BytesIO(damaged))
        assert not any(every_row().values())
