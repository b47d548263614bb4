"""A name may have spaces. Case and spacing never make it another name."""

import io

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.db import IntegrityError
from django.urls import reverse

from accounts.forms import SignUpForm
from accounts.models import User
from accounts.resets import mail_reset_links
from accounts.throttle import forget_failures
from campaign.models import Member
from campaign.queries.old_seats import old_seats_of
from campaign.services.members import join

pytestmark = pytest.mark.on_both
UNTIDY = [" Big   Dave ", "Big\u00a0Dave", "Big\u3000\tDave\u200b", "\ufeffBig\u2009\u2028Dave"]
ALIKE = ["big dave", "BigDave", "B ig Da ve", "Big\u200bDave", *UNTIDY]


@pytest.fixture
def dave(db, password):
    return User.objects.create_user("Big Dave", "dave@example.org", password)


@pytest.mark.parametrize("typed", ["Big Dave", *UNTIDY])
def test_an_invitation_takes_a_name_with_spaces_and_tidies_it(client, group, password, typed):
    link = reverse("join", args=[group.campaign.invitation])
    client.post(link, {"username": typed, "password": password})
    user = get_user(client)
    assert (user.username, user.memberships.get().name) == ("Big Dave", "Big Dave")


def test_no_other_case_or_spacing_can_be_signed_up(dave, password):
    for typed in [*ALIKE, "Former player 3", "formerplayer 12"]:
        form = SignUpForm({"username": typed, "password": password})
        assert form.errors == {"username": ["That name is taken."]}


def test_the_database_refuses_it_too(dave):
    with pytest.raises(IntegrityError):
        User.objects.create(username="bigdave")


def test_any_case_or_spacing_signs_in(client, sign_in, dave):
    for typed in ALIKE:
        client.logout()
        sign_in(typed)
        assert get_user(client) == dave


def test_other_spacings_buy_no_more_guesses_and_a_reset_lifts_the_lock(sign_in, dave):
    for typed in ALIKE[:5]:
        sign_in(typed, "wrong")
    assert sign_in("Big Dave").status_code == 429
    forget_failures(dave)
    assert sign_in("Big Dave").status_code == 302


def test_reset_links_find_the_name_and_mail_it_whole(client, dave, sent_mail):
    call_command("reset_link", "big  dave", stdout=(printed := io.StringIO()))
    link = printed.getvalue().strip().removeprefix("https://aftermath.example.org")
    assert "<strong>Big Dave</strong>" in client.get(link, follow=True).text
    mail_reset_links(email=dave.email)
    assert "the password of Big Dave on" in sent_mail()[0].body


def test_the_name_moves_with_its_campaign_and_finds_its_old_seat(group, dave, stranger, tmp_path):
    join(user=dave, invitation=group.campaign.invitation)
    call_command("export_campaign", group.campaign_id, tmp_path / "file")
    User.objects.filter(pk=dave.pk).update(username="bigdave")
    User.objects.filter(pk=stranger.pk).update(username="Old Tom")
    call_command("import_campaign", tmp_path / "file", "old  tom")

    moved = Member.objects.get(account=stranger).campaign
    back = join(user=User.objects.get(pk=dave.pk), invitation=moved.invitation)
    assert [seat.name for seat in old_seats_of(back)] == ["Big Dave"]
