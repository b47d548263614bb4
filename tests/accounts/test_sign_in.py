from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from accounts.models import User

pytestmark = pytest.mark.usefixtures("ada")


@pytest.mark.parametrize("typed", ["Ada", "ada", " ADA "])
def test_a_username_is_not_case_sensitive(client, sign_in, ada, typed):
    assert sign_in(typed).url == "/"
    assert get_user(client) == ada


@pytest.mark.parametrize("typed", ["Ada", "nobody", "a" * 10_000, "a\0", ""])
def test_a_wrong_password_or_name_is_refused_in_place(client, sign_in, typed):
    assert sign_in(typed, "wrong").context["form"].errors
    assert get_user(client).is_anonymous


def test_signing_in_returns_to_the_page_that_asked(client, password):
    form = client.get("/accounts/password/", follow=True)
    assert 'name="next" value="/accounts/password/"' in form.text

    fields = {"username": "ada", "password": password, "next": "/accounts/password/"}
    assert client.post("/accounts/login/", fields).url == "/accounts/password/"


def test_htmx_gets_401_for_an_expired_login_even_with_no_csrf_cookie():
    client = Client(enforce_csrf_checks=True, headers={"HX-Request": "true"})

    assert client.post("/accounts/").status_code == 401


def test_signing_out_takes_a_post_and_can_be_repeated(client, sign_in):
    sign_in("ada")

    assert client.get("/accounts/logout/").status_code == 405
    assert [client.post("/accounts/logout/").url for _ in range(2)] == ["/accounts/login/"] * 2
    assert get_user(client).is_anonymous


def test_five_guesses_in_any_spelling_lock_the_name_for_a_while(sign_in):
    for spelling in ["ada", "ADA", "Ada ", "aDa", "\N{FULLWIDTH LATIN SMALL LETTER A}da"]:
        sign_in(spelling, "wrong")

    locked = sign_in("Ada")
    assert locked.status_code == 429
    assert "Wait ten minutes" in locked.text

    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert sign_in("Ada").status_code == 302


def test_a_lock_spares_the_rest_of_the_club_and_the_player_elsewhere(sign_in, password):
    User.objects.create_user("Bo", password=password)
    for _ in range(5):
        sign_in("ada", "wrong")

    assert sign_in("bo").status_code == 302
    assert sign_in("ada", REMOTE_ADDR="203.0.113.5").status_code == 302


def test_a_failed_sign_in_leaves_nothing_that_was_typed(client, sign_in, password, caplog):
    client.post("/accounts/login/?next=/join/sesame/", {"username": password, "password": "x"})
    sign_in("ada")
    client.post("/accounts/password/", {"password": "mistyped", "new_password": "tomorrow's"})

    kept = str(list(AccessAttempt.objects.values())) + caplog.text
    assert AccessAttempt.objects.count() == 2
    for typed in (password, "sesame", "mistyped", "tomorrow"):
        assert typed not in kept
