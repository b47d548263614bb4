"""The musters and outcomes that version 1 lacks are filled in once, as a campaign arrives."""

import sqlite3
from contextlib import closing

import pytest

from aftermath.stored_campaigns import bring_all_up_to_date
from aftermath.version_1 import filling_in
from aftermath.version_1.confirmations import confirmations_in
from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.journal.verify import verify
from campaign.models import Campaign, Entry, Member, Notice, Side, id_of
from recovery.models import Step
from recovery.wizard.loading import battle_board
from recovery.wizard.mustering import board_to_write
from recovery.wizard.musters import is_mustered, muster_of
from recovery.wizard.situation import battle_for
from tests.aftermath.server.server import aftermath
from tests.aftermath.transfer.files import Forgery, bring_in, every_row
from tests.stored.playing import restored, unpacked
from tests.stored.state import SITES, V1

CAPTIVES = V1 / "captives" / "campaign-1.export"


def assert_nothing_is_missing():
    assert not Step.objects.filter(outcome__isnull=True).exists()
    for side in Side.objects.filter(muster=None, warband__outside=False):
        assert not is_mustered(side.campaign.game, side.battle)


@pytest.fixture
def unfilled(monkeypatch, new_group):
    """A campaign of version 1, restored without being filled in."""
    with monkeypatch.context() as patch:
        patch.setattr("aftermath.stored_campaigns.fill_in", lambda _: None)
        restored("v1/captives")
    return Campaign.objects.get(pk=1)


@pytest.mark.parametrize("name", SITES)
def test_a_restored_site_lacks_nothing_and_a_second_run_writes_nothing(name, db):
    restored(name)
    assert_nothing_is_missing()
    journals = list(Campaign.objects.order_by("pk").values_list("head_hash", "revision"))
    for campaign in Campaign.objects.all():
        filling_in.fill_in(campaign.pk)
    assert list(Campaign.objects.order_by("pk").values_list("head_hash", "revision")) == journals


def test_an_imported_campaign_keeps_what_each_side_confirmed(stranger):
    campaign = Campaign.objects.get(pk=bring_in(CAPTIVES.read_bytes(), stranger).campaign_id)
    assert_nothing_is_missing()
    confirmations = confirmations_in(campaign)
    assert any(confirmation.gap for confirmation in confirmations.values())
    for key, confirmation in confirmations.items():
        side = Side.objects.get(pk=id_of(campaign.pk, key))
        board = battle_board(campaign, side.battle_id)
        assert battle_for(board, board.side(side)).gap == confirmation.gap
        assert set(side.muster.fit) == confirmation.fit
        assert side.muster.taken <= confirmation.number


def test_finished_battles_share_one_entry_and_nobody_is_told(unfilled):
    notices = Notice.objects.count()
    bring_all_up_to_date()
    shared, *others = Entry.objects.filter(
        campaign=unfilled, pk__gt=id_of(1, unfilled.head)
    ).order_by("pk")
    assert (shared.action, shared.battle) == ("campaign", None)
    assert all(entry.battle.sides.filter(finished=False).exists() for entry in others)
    assert Notice.objects.count() == notices


def test_a_long_campaign_is_spread_over_entries_that_an_import_can_take(unfilled, monkeypatch):
    monkeypatch.setattr(filling_in, "BYTES_IN_AN_ENTRY", 10_000)
    bring_all_up_to_date()
    assert_nothing_is_missing()
    assert Entry.objects.filter(campaign=unfilled, body__contains=filling_in.TEXT).count() > 2
    assert verify(unfilled) is None


def test_an_archived_campaign_that_everyone_has_left_is_filled_in(unfilled):
    members = Member.objects.filter(campaign=unfilled, removed=False)
    with writing(Actor(members.first())) as journal, journal.entry("member", "All left") as entry:
        entry.set(journal.campaign, archived=True)
        for member in members:
            entry.set(member, removed=True, organiser=False)
    bring_all_up_to_date()
    assert_nothing_is_missing()
    assert verify(unfilled) is None


def test_old_rolls_count_once_in_a_muster_that_version_2_recorded(unfilled, monkeypatch):
    """Version 2 left the earlier battle's rolls in the roster, as they had no outcome to undo."""
    step = Step.objects.filter(
        campaign=unfilled, rule="experience", fighter__status="active"
    ).latest("pk")
    later = Side.objects.filter(warband=step.warband, muster=None).latest("pk")
    organiser = Member.objects.filter(campaign=unfilled, organiser=True).first()
    with monkeypatch.context() as patch, writing(Actor(organiser)) as journal:
        patch.setattr("recovery.wizard.musters._steps_of", lambda _: [])
        board = board_to_write(journal, later.battle_id)
        with journal.entry("muster", "Owed") as entry:
            entry.set(board.side(later).muster, owed=[step.side.key])
    bring_all_up_to_date()
    board = battle_board(Campaign.objects.get(pk=unfilled.pk), later.battle_id)
    mustered = muster_of(board, board.side(later)).warband.fighter(step.fighter.key)
    assert Step.objects.get(pk=step.pk).outcome["experience"]
    assert mustered.experience == step.fighter.experience


@pytest.mark.parametrize(
    ("name", "value"),
    [("fit", ["Tam"]), ("before", {"Tam": {}}), ("before", {"32": {"misses": "two"}}), ("gap", -1)],
)
def test_a_faulty_confirmation_is_refused(name, value, stranger):
    forgery = Forgery(CAPTIVES.read_bytes())
    confirmation = next(body for body in forgery.bodies if "gap" in str(body.get("changes")))
    confirmation["changes"][0][3][name][1] = value
    before = every_row()
    with pytest.raises(Refused, match="is faulty"):
        bring_in(forgery.packed(), stranger)
    assert every_row() == before


@pytest.mark.slow
def test_a_site_that_was_migrated_by_hand_is_filled_in_when_it_starts(tmp_path):
    unpacked("v1/corrections", tmp_path)
    count = "print(Step.objects.filter(outcome__isnull=True).count())"
    start = f"from aftermath.server.upgrade import upgrade; {count}; upgrade(say=print); {count}"
    aftermath("migrate", AFTERMATH_DATA=tmp_path).check_returncode()
    before, after = aftermath("shell", "-c", start, AFTERMATH_DATA=tmp_path).stdout.split()[-2:]
    assert int(before) > int(after) == 0


@pytest.mark.slow
def test_an_upgrade_marks_the_seat_of_a_deleted_account(tmp_path):
    with closing(sqlite3.connect(unpacked("v2/club", tmp_path), isolation_level=None)) as site:
        first = site.execute("SELECT min(id) FROM campaign_member").fetchone()
        site.execute("UPDATE campaign_member SET name = 'Ada'")
        site.execute("UPDATE campaign_member SET name = 'Former player 1' WHERE id = ?", first)
        aftermath("migrate", AFTERMATH_DATA=tmp_path).check_returncode()
        assert site.execute("SELECT id FROM campaign_member WHERE forgotten").fetchall() == [first]
