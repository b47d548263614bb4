import gzip

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.urls import reverse

from accounts.models import User
from aftermath.transfer.journals import export
from campaign.journal import Actor, reading
from campaign.journal.reading import entries_of
from campaign.schema.upgrades import VERSION
from campaign.services.campaigns import set_link
from campaign.services.warbands import adjust_credits
from recovery.models import Offer
from tests.aftermath.transfer.files import Forgery, exported
from tests.cast import client_for
from tests.page_text import streamed, visit


def download(group, who):
    page = visit(who, "export_campaign", group.campaign_id)
    link = reverse("download_export", args=[group.campaign_id])
    assert (link in page.text) == (page.status_code == 200)
    return client_for(who).get(link)


def test_the_organiser_downloads_every_entry_as_it_is_stored(group):
    response = download(group, group.organiser)

    assert response.is_async
    assert 'filename="the-sump-' in response["Content-Disposition"]
    text = gzip.decompress(data := streamed(response)).decode()
    assert response["Content-Length"] == str(len(data))
    assert text.startswith(f"aftermath-campaign\t{VERSION}\n")
    assert text.split("\n")[2:-2] == [
        f"entry\t{entry.hash}\t\t{entry.body}"
        for entry in entries_of(group.campaign_id).order_by("pk")
    ]


def test_only_an_organiser_can_export(group, stranger):
    assert download(group, group.owner).status_code == 403
    assert download(group, stranger).status_code == 404


def test_an_export_has_names_and_nothing_private(group):
    User.objects.update(email="someone@example.org")
    set_link(actor=group.organiser, which="public_link", on=True)
    actor = Actor(group.owner.member, "a-form-token")
    adjust_credits(actor=actor, warband=group.ours, amount=1, reason="Found")
    Offer.objects.create(
        captor=group.ours,
        owner=group.theirs,
        from_captor=True,
        by=actor.member,
        credits=5,
        message="Between us",
    )
    campaign = group.campaign

    text = gzip.decompress(exported(campaign)).decode()

    assert actor.member.name in text
    private = [campaign.invitation, campaign.public_link, actor.member.account.password]
    for secret in [*private, "example.org", "a-form-token", "Between us"]:
        assert secret not in text


def test_an_export_stops_at_the_head_that_it_began_with(group, monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 3)
    chunks, head = export(group.campaign), group.campaign.head
    adjust_credits(actor=group.owner, warband=group.ours, amount=1, reason="Meanwhile")

    file = Forgery(b"".join(chunks))

    assert [body["n"] for body in file.bodies] == list(range(1, head + 1))
    assert file.outside["head"] == head


@pytest.mark.django_db(transaction=True)
def test_a_download_holds_no_connection_between_chunks(group):
    response = download(group, group.organiser)

    @async_to_sync
    async def first_chunk():
        return await anext(response.streaming_content)

    assert first_chunk()
    assert connection.connection is None
