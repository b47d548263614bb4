from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.db import IntegrityError

from accounts import first_account
from accounts.forms import SignUpForm
from accounts.models import User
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
