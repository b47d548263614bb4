import csv
import io
from datetime import UTC

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db import connection

from campaign.services.rolls import free_roll
from campaign.views.download import download
from recovery.corrections import voiding
from recovery.history import rolls_csv
from recovery.history.filters import Filters
from tests.page_text import visit


@async_to_sync
async def rows_of(response):
    text = b"".join([part async for part in response.streaming_content]).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_the_export_is_the_filtered_list_across_batches(hurt, monkeypatch):
    monkeypatch.setattr(rolls_csv, "BATCH", 2)
    hurt.roll("Tam", 1, 1)
    voiding.void(actor=hurt.organiser, subject=hurt.rolls()[0].entry, reason="Wrong fighter")
    rewind = hurt.campaign.head
    for actor in (hurt.owner, hurt.rival) * 4:
        free_roll(actor=actor, label="Loot", dice="D6")

    rows = rows_of(visit(hurt.rival, "rolls_csv", hurt.campaign_id, player=hurt.owner.member.pk))

    mine = [roll for roll in reversed(hurt.rolls()) if roll.actor == hurt.owner.member]
    assert [int(row["entry"]) for row in rows] == [roll.number for roll in mine]
    wanted = {"fighter": "Tam", "faces": "1; 1", "result": "Dead", "voided_by": str(rewind)}
    assert wanted.items() <= rows[-1].items()


def test_names_stay_text_in_a_spreadsheet(group):
    free_roll(actor=group.owner, label='=SUM(A1,"Ærø")', dice="-D6", faces=[3])

    (row,) = rows_of(visit(group.owner, "rolls_csv", group.campaign_id))

    assert (row["purpose"], row["dice"], row["value"]) == ('\'=SUM(A1,"Ærø")', "'-D6", "-3")


def test_a_bad_filter_goes_back_to_the_list(group):
    response = visit(group.owner, "rolls_csv", group.campaign_id, since="soon")

    assert "Enter a valid date" in response.text


@pytest.mark.django_db(transaction=True)
def test_no_connection_is_held_between_batches(group, monkeypatch):
    monkeypatch.setattr(rolls_csv, "BATCH", 1)
    for _ in range(2):
        free_roll(actor=group.owner, label="Loot", dice="D6")
    held = sync_to_async(lambda: connection.connection is not None)

    async def fetch():
        chunks = download(
            rolls_csv.as_csv(Filters(group.campaign_id, UTC)),
            "rolls.csv",
            "text/csv",
        )
        return [await held() async for _ in chunks]

    assert async_to_sync(fetch)()[1:] == [False, False]
