from threading import Event

import pytest

from accounts import mail
from accounts.models import User
from tests.cast import again
from tests.moves import capture, offer


@pytest.fixture
def ask(group, settings, django_capture_on_commit_callbacks):
    settings.MAIL_CONFIGURED, settings.SITE_URL = True, "https://club.example"
    User.objects.update(email="player@club.example")
    capture(group, "Tam")

    def ask():
        with django_capture_on_commit_callbacks(execute=True):
            return offer(group, group.theirs, 60, message="Pay up")

    return ask


def wait_for_the_post():
    mail.sender.submit(int).result()


def test_an_offer_is_mailed_with_a_link(ask, mailoutbox):
    link = ask().get_absolute_url()
    wait_for_the_post()
    (letter,) = mailoutbox
    assert letter.subject == "Crows asks 60 credits for Tam"
    assert "Pay up" in letter.body
    assert f"https://club.example{link}" in letter.body


def test_a_player_can_turn_the_mail_off(ask, mailoutbox):
    User.objects.update(mail_offers=False)
    ask()
    wait_for_the_post()
    assert mailoutbox == []


def test_a_mail_server_that_hangs_and_fails_does_neither_to_the_offer(ask, monkeypatch, caplog):
    offered, waited = Event(), []

    def send_mail(*_, **__):
        waited.append(offered.wait(10))
        raise ConnectionRefusedError

    monkeypatch.setattr(mail, "send_mail", send_mail)
    price = ask()
    offered.set()
    wait_for_the_post()
    assert (again(price).state, waited) == ("open", [True])
    assert "Could not send mail" in caplog.text
