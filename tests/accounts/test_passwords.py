import re
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import User

NEW = "up the ladder again"


def use_link(client, text):
    page = client.get(re.search(r"/accounts/reset/\w+/[\w-]+/", text)[0], follow=True)
    return client.post(page.request["PATH_INFO"], {"new_password": NEW})


def has_new_password(user):
    user.refresh_from_db()
    return user.check_password(NEW)


def test_changing_a_password_signs_out_only_the_other_devices(client, ada, password):
    phone = Client()
    phone.force_login(ada)
    client.force_login(ada)

    client.post("/accounts/password/", {"password": password, "new_password": NEW})

    assert has_new_password(ada)
    assert client.get("/accounts/").status_code == 200
    assert phone.get("/accounts/").status_code == 302


def test_the_current_password_cannot_be_guessed_from_a_borrowed_phone(client, ada):
    client.force_login(ada)
    guess = {"password": "wrong", "new_password": NEW}

    statuses = [client.post("/accounts/password/", guess).status_code for _ in range(5)]

    assert statuses == [200, 200, 200, 200, 429]
    assert not has_new_password(ada)


def test_the_owner_makes_a_link_that_works_once(client, ada):
    client.force_login(User.objects.create_user("Bo", is_site_owner=True))
    page = client.post("/accounts/reset/link/", {"username": "ADA"})

    phone = Client()
    use_link(phone, page.text)

    assert has_new_password(ada)
    assert get_user(phone) == ada
    assert "has been used" in use_link(Client(), page.text).text
    assert "No account has" in client.post("/accounts/reset/link/", {"username": "Cy"}).text


def test_nobody_else_makes_links(client, ada):
    client.force_login(ada)

    assert client.post("/accounts/reset/link/", {"username": "Ada"}).status_code == 403


def test_the_command_prints_a_link_that_also_lifts_a_lock(ada, sign_in):
    for _ in range(5):
        sign_in("Ada", "wrong")
    call_command("reset_link", "ada", stdout=(printed := StringIO()))

    use_link(Client(), printed.getvalue())

    assert sign_in("Ada", NEW).status_code == 302
    with pytest.raises(CommandError, match="No account"):
        call_command("reset_link", "nobody")


def test_without_mail_the_page_says_whom_to_ask(client, db):
    page = client.get("/accounts/reset/")

    assert "Ask the person who runs this site" in page.text
    assert 'name="email"' not in page.text


def test_with_mail_one_link_is_sent_and_nobody_learns_who_has_an_account(client, ada, sent_mail):
    for email in ["ADA@example.org", "ada@example.org", "nobody@example.org"]:
        assert client.post("/accounts/reset/", {"email": email}).url == "/accounts/login/"

    [message] = sent_mail()
    assert message.to == [ada.email]
    assert "https://aftermath.example.org/accounts/reset/" in message.body
    use_link(client, message.body)
    assert has_new_password(ada)
