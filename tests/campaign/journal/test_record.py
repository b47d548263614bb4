import json

import pytest
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet

from campaign.journal import triggers
from campaign.journal.verify import verify
from campaign.models import Campaign, Entry, Roll, Warband
from campaign.schema.entries import seal
from campaign.services.rolls import free_roll
from campaign.services.warbands import adjust_credits
from recovery.battles import opening, reports
from recovery.captives import offers
from recovery.wizard import answering
from tests.cast import drop_triggers
from tests.moves import CHEST_WOUND, OUT, capture, entries, last, offer, refused, void


@pytest.fixture
def played(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CHEST_WOUND)
    void(gangs, free_roll(actor=gangs.owner, label="Trade", dice="D6").entry)
    return gangs


def test_entries_are_gapless_and_chained(played):
    previous = ""
    for number, entry in enumerate(entries(played), 1):
        assert (entry.number, entry.hash) == (number, seal(previous, entry.body))
        previous = entry.hash
    assert played.campaign.head_hash == previous


def test_the_journal_holds_no_account_names_or_primary_keys(played):
    text = "".join(entry.body for entry in entries(played))
    assert played.owner.member.name not in text
    assert str(played.ours.pk) not in text


@pytest.mark.parametrize("table", triggers.TABLES)
@pytest.mark.parametrize("sql", ["DELETE FROM {table}", "UPDATE {table} SET {key} = {key}"])
def test_the_database_refuses_to_change_the_record(played, table, sql):
    statement = sql.format(table=table, key="id" if table == "campaign_entry" else "entry_id")
    with pytest.raises(DatabaseError, match="only grows"), transaction.atomic():
        connection.cursor().execute(statement)


def test_each_condition_names_the_roll_that_caused_it(played):
    assert played["Tam"].conditions.get().cause.roll.faces == list(CHEST_WOUND)


@pytest.mark.tampers
class TestVerify:
    @pytest.fixture(autouse=True)
    def _unguarded(self, played):
        drop_triggers()

    def test_an_edited_face_is_caught(self, played):
        roll = played.rolls()[0]
        QuerySet(Roll).filter(pk=roll.pk).update(faces=[4, 4])
        assert verify(played.campaign).number == roll.number

    def test_a_reworded_entry_is_caught(self, played):
        entry = played.rolls()[0].entry
        QuerySet(Entry).filter(pk=entry.pk).update(
            body=json.dumps({**json.loads(entry.body), "text": "Fine"})
        )
        assert str(verify(played.campaign)).startswith(f"Entry {entry.number}: its hash")

    def test_a_deleted_entry_is_caught(self, played):
        entry = last(played, "confirm")
        QuerySet(Entry).filter(pk=entry.pk).delete()
        assert str(verify(played.campaign)) == f"Entry {entry.number}: it is missing."

    def test_an_edited_purse_is_caught(self, played):
        QuerySet(Warband).filter(pk=played.ours.pk).update(credits=9000)
        assert "credits 500, but the site has 9000" in str(verify(played.campaign))

    def test_a_tail_that_was_cut_off_is_caught_by_a_receipt(self, played):
        before = last(played)
        free_roll(actor=played.owner, label="Trade", dice="D6")
        cut = last(played)
        QuerySet(Roll).filter(pk=cut.pk).delete()
        QuerySet(Entry).filter(pk=cut.pk).delete()
        QuerySet(Campaign).update(head=before.number, head_hash=before.hash)
        assert verify(played.campaign) is None
        assert verify(played.campaign, [cut.receipt]).number == cut.number


def test_an_organiser_cannot_reach_into_another_campaign(new_group):
    here, there = new_group("necromunda"), new_group("necromunda")
    battle = there.battle(Tam=OUT)
    capture(there, "Wick")
    price, actor = offer(there, there.theirs, 10, "Wick"), here.organiser
    for action in (
        lambda: adjust_credits(actor=actor, warband=there.ours, amount=1, reason="Mine"),
        lambda: reports.record_result(actor=actor, battle=battle, winners=[]),
        lambda: opening.call_off(actor=actor, battle=battle),
        lambda: answering.finish(actor=actor, side=there.side(there.theirs)),
        lambda: offers.decline_offer(actor=actor, offer=price),
        lambda: void(here, entries(there, "hire")[0]),
    ):
        with refused(here, "this campaign"):
            action()
