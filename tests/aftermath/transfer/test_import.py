import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from aftermath.transfer import imports
from campaign.journal import Actor
from campaign.journal.reading import entries_of, within
from campaign.journal.verify import verify
from campaign.models import Campaign, Member, Side, Void, Warband
from campaign.services.campaigns import set_archived
from campaign.services.handing_over import hand_over
from campaign.services.house_rules import change_tables
from campaign.services.members import join
from recovery.models import Step
from rulesets import RULESETS
from rulesets.house.table_data import write_table
from tests.aftermath.transfer.files import bring_in, exported, leave_in_mid_play
from tests.cast import Group, UserFactory, again, client_for


class Imported(Group):
    """The copy of a group's campaign, with its importer playing for everyone."""

    def __init__(self, importer):
        self.campaign_id, self.organiser = importer.campaign_id, Actor(importer)
        self.ours, self.theirs = self["Rats"], self["Crows"]
        for side in Side.objects.filter(campaign=self.campaign_id).order_by("pk"):
            self.latest = side.battle

    def player_of(self, warband):
        return self.organiser


def upload(client, data, token="t"):
    file = SimpleUploadedFile("sump.aftermath", data)
    return client.post(reverse("import_campaign"), {"file": file, "token": token}, follow=True)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_campaign_arrives_in_mid_play_and_goes_on(new_group, stranger, ruleset):
    group = new_group(ruleset)
    leave_in_mid_play(group)
    receipts = [entry.receipt for entry in entries_of(group.campaign_id)]
    question = group.asking(group.side(group.ours), "Tam")[1].question

    copy = Imported(bring_in(exported(group.campaign), stranger))

    assert verify(copy.campaign, receipts) is None
    assert copy.campaign.head == len(receipts) + 1
    assert Void.objects.filter(within(copy.campaign_id)).exists()
    assert Step.objects.filter(campaign=copy.campaign_id, done=False).exists()
    assert [copy.value(name) for name in ("Rats", "Crows")] == [
        group.value(name) for name in ("Rats", "Crows")
    ]
    assert copy.asking(copy.side(copy.ours), "Tam")[1].question == question
    copy.finish()
    assert copy.side(copy.ours).finished
    assert not group.side(group.ours).finished


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_organiser_plays_a_new_battle_for_absent_owners(new_group, stranger, ruleset):
    copy = Imported(bring_in(exported(new_group(ruleset).campaign), stranger))

    copy.battle()
    copy.finish()

    assert copy.side(copy.theirs).finished
    assert Imported(bring_in(exported(copy.campaign), stranger)).value("Rats") == copy.value("Rats")


def test_house_tables_travel(group, stranger):
    table_id, table = next(iter(group.campaign.game.tables.items()))
    data = write_table(table)
    del data["rows"][-1]["result"]
    data["rows"][-1] |= {"name": "Glowing", "text": "Seen in the dark."}
    change_tables(actor=group.organiser, tables={table_id: data})

    copy = Imported(bring_in(exported(group.campaign), stranger))

    assert copy.campaign.rules.table(table_id).rows[-1].result.name == "Glowing"


def test_old_members_keep_their_names_and_no_accounts(group):
    importer = bring_in(exported(group.campaign), group.owner.member.account)

    old = Member.objects.filter(campaign=importer.campaign_id).exclude(pk=importer.pk)
    assert {(seat.name, seat.account) for seat in old} == {
        (actor.member.name, None) for actor in (group.organiser, group.owner, group.rival)
    }
    assert importer.organiser


def test_after_an_upload_the_organiser_is_led_to_hand_the_warbands_over(group, stranger):
    client = client_for(stranger)
    page = upload(client, exported(group.campaign))
    copy = Imported(Member.objects.get(account=stranger))
    link = reverse("hand_over", args=[copy.ours.pk])

    assert link in page.text
    assert f"Who is {group.owner.member.name} here?" in page.text
    assert "Bring the players back" in client.get("/").text

    player = join(user=UserFactory(), invitation=copy.campaign.invitation)
    hand_over(actor=copy.organiser, warband=copy.ours, member=player)
    assert link not in client.get(page.request["PATH_INFO"]).text
    assert client_for(player.account).get(page.request["PATH_INFO"]).status_code == 403


def test_a_double_tap_imports_once_but_another_file_is_another_import(group, grimdark, stranger):
    client = client_for(stranger)
    upload(client, exported(group.campaign))

    assert "Bring the players back" in upload(client, exported(group.campaign)).text
    assert stranger.memberships.count() == 1
    upload(client, exported(grimdark.campaign))
    assert stranger.memberships.count() == 2


def test_an_archived_campaign_arrives_archived(group, stranger):
    set_archived(actor=group.organiser, archived=True)

    page = upload(client_for(stranger), exported(group.campaign))

    assert "First reopen the campaign" in page.text


@pytest.mark.parametrize(("data", "message"), [(b"", "is empty"), (b"a,b", "not a campaign")])
def test_a_bad_upload_is_explained_in_place(stranger, data, message):
    page = upload(client_for(stranger), data)

    assert page.status_code == 422
    assert message in page.text


@pytest.mark.django_db(transaction=True)
def test_a_file_is_checked_while_others_go_on_writing(group, stranger, monkeypatch):
    finish, founded = imports.Arrival.finish, []

    def meanwhile(*arguments):
        assert not connection.in_atomic_block
        founded.append(Group("grimdark"))
        finish(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(imports.Arrival, "finish", meanwhile)
        importer = bring_in(exported(group.campaign), stranger)

    assert importer.campaign_id != founded[0].campaign_id
    connection.check_constraints()


@pytest.mark.slow
@pytest.mark.skipif(connection.vendor != "sqlite", reason="on Postgres, no other writer waits")
@pytest.mark.django_db(transaction=True)
def test_a_write_outwaits_a_long_import(group, stranger, monkeypatch):
    seat, writes, organiser = imports.seat, [], group.organiser

    def archive():
        try:
            set_archived(actor=organiser, archived=True)
        finally:
            connection.close()

    def slowly(*arguments):
        writes.append(threads.submit(archive))
        time.sleep(22)
        seat(*arguments)

    with ThreadPoolExecutor() as threads, monkeypatch.context() as patch:
        patch.setattr(imports, "seat", slowly)
        bring_in(exported(group.campaign), stranger)

    writes[0].result()
    assert group.campaign.archived


def test_the_commands_move_a_campaign(group, stranger, tmp_path):
    call_command("export_campaign", group.campaign_id, tmp_path / "sump.aftermath")
    call_command("import_campaign", tmp_path / "sump.aftermath", stranger.username.upper())

    campaign = Campaign.objects.get(pk=stranger.memberships.get().campaign_id)
    assert Warband.objects.get(campaign=campaign, name="Rats").credits == again(group.ours).credits
