from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from accounts import first_account
from accounts.forms import SignUpForm
from accounts.models import Allowance, User
from accounts.signup import sign_up

pytestmark = pytest.mark.django_db


def test_the_first_account_link_makes_the_owner_and_works_once(client, password):
    link = first_account.path()

    client.post(link, {"username": "Ada", "password": password})
    assert get_user(client).is_site_owner

    assert client.post(link, {"username": "Bo", "password": password}).status_code == 404
    assert User.objects.count() == 1


def test_a_mistyped_or_old_first_account_link_is_refused(client, monkeypatch):
    link = first_account.path()
    assert client.get(link).status_code == 200
    assert client.get(link[:-2] + "/").status_code == 404

    monkeypatch.setattr(first_account, "LIFETIME", timedelta(seconds=-1))
    assert client.get(link).status_code == 404


def test_sign_up_is_closed_unless_the_site_opens_it(client, settings, password):
    fields = {"username": "Bo", "password": password}
    assert client.post("/accounts/sign-up/", fields).status_code == 404
    assert "/accounts/sign-up/" not in client.get("/accounts/login/").text

    settings.OPEN_SIGN_UP = True
    assert "/accounts/sign-up/" in client.get("/accounts/login/").text
    client.post("/accounts/sign-up/", fields)
    assert get_user(client).check_password(password)
    assert not get_user(client).is_site_owner


@pytest.mark.usefixtures("ada")
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("username", "aDA"),
        ("username", "b" * 10_000),
        ("username", "<script>"),
        ("username", "a\0"),
        ("password", "short"),
        ("password", "password123"),
        ("password", "Bartholomew1"),
        ("email", "nowhere"),
    ],
)
def test_a_bad_field_gets_its_own_message(password, field, value):
    form = SignUpForm({"username": "Bartholomew", "password": password, field: value})

    assert list(form.errors) == [field]


def test_a_double_tap_makes_one_account_and_a_rival_does_not_get_it(rf, client, password):
    request = rf.post("/")
    request.session = client.session
    first, again, rival = forms = [
        SignUpForm({"username": "Bo", "password": typed})
        for typed in (password, password, "another one entirely")
    ]
    assert all(form.is_valid() for form in forms)

    assert sign_up(request, first) == sign_up(request, again) == User.objects.get()
    with pytest.raises(IntegrityError):
        sign_up(request, rival)


def test_an_address_can_make_only_so_many_accounts_an_hour(settings, password):
    def sign_up_from(address):
        fields = {"username": f"user{User.objects.count()}", "password": password}
        return Client().post("/accounts/sign-up/", fields, REMOTE_ADDR=address)

    settings.OPEN_SIGN_UP = True
    assert {sign_up_from(f"2001:db8::{n}").status_code for n in range(10)} == {302}

    refused = sign_up_from("2001:db8::ffff")
    assert (refused.status_code, User.objects.count()) == (429, 10)
    assert "Try again in an hour" in refused.text
    assert sign_up_from("203.0.113.5").status_code == 302
    Allowance.objects.update(until=timezone.now())
    assert sign_up_from("2001:db8::ffff").status_code == 302


def test_an_invitation_lets_a_whole_club_in_but_not_a_flood(group, password):
    for n in range(51):
        fields = {"username": f"club{n}", "password": password}
        page = Client().post(f"/join/{group.campaign.invitation}/", fields)

    assert "Try again in an hour" in page.text
    assert User.objects.filter(username__startswith="club").count() == 50
