"""What the server tells a page that has outlived its account or its member."""

import pytest
from django.test import Client
from django.urls import reverse

from campaign.models import Line
from campaign.services.leaving import remove_member
from tests.cast import UserFactory, client_for


def test_a_tap_counts_only_for_the_account_that_made_it(group):
    group.battle()
    mark = reverse("mark", args=[group.side(group.ours).pk, group["Tam"].pk])
    maker = {"X-Account": str(group.owner.member.account_id), "HX-Request": "true"}

    for client in (client_for(group.organiser), Client()):
        assert client.post(mark, {"set": "state=out"}, headers=maker).status_code == 401
    assert not Line.objects.exclude(facts={})

    answer = client_for(group.owner).post(mark, {"set": "state=out"}, headers=maker)
    assert (answer.status_code, answer["X-Account"]) == (200, maker["X-Account"])


def test_only_a_former_member_is_told_why_a_page_is_not_found(group):
    remove_member(actor=group.organiser, member=group.rival.member)
    former, stranger = (
        client_for(who).get(group.ours.get_absolute_url()) for who in (group.rival, UserFactory())
    )
    assert former.status_code == stranger.status_code == 404
    assert "You were removed" in former.text
    assert "removed" not in stranger.text


@pytest.mark.parametrize("expired", [False, True])
def test_signing_out_tells_the_phone_to_wipe_what_it_has_stored(db, expired):
    client = Client() if expired else client_for(UserFactory())
    assert "signed_out" not in client.post(reverse("account")).cookies
    assert "signed_out" in client.post(reverse("logout")).cookies


def test_deleting_the_account_does_too(db):
    user = UserFactory()
    user.set_password("a long password")
    user.save()
    answer = client_for(user).post(reverse("delete_account"), {"password": "a long password"})
    assert "signed_out" in answer.cookies
