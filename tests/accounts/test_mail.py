import pytest
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts import mail
from accounts.models import Allowance
from tests.smtp import mail_server


def send(to="ada@example.org"):
    mail.send_later(to=to, subject="An offer\nfor Big Tam", body="50 credits")


def test_mail_waits_for_the_worker(sent_mail, mailoutbox):
    send()
    assert not mailoutbox

    assert [message.subject for message in sent_mail()] == ["An offer for Big Tam"]


def test_nothing_is_sent_after_a_rollback_to_no_address_or_without_mail(sent_mail, settings):
    with transaction.atomic():
        send()
        transaction.set_rollback(True)
    send(to="")
    settings.MAIL_CONFIGURED = False
    send()

    assert not sent_mail()


@pytest.fixture
def smtp(sent_mail, settings):
    with mail_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.EMAIL_TIMEOUT = 0.3
        yield server


def wait_for_the_retry():
    return DBTaskResult.objects.filter(status="READY").update(run_after=timezone.now())


@pytest.mark.parametrize("mood", ["refuses", "hangs"])
def test_mail_that_cannot_be_sent_is_tried_again_later(smtp, worker, mood, caplog):
    smtp.mood = mood
    send()
    assert smtp.calls == 0
    worker()
    assert "will try again in 0:00:10" in caplog.text

    smtp.mood = "takes"
    worker()
    assert smtp.letters == []
    wait_for_the_retry()
    worker()

    [letter] = smtp.letters
    assert "50 credits" in letter
    assert not wait_for_the_retry()


def test_mail_that_never_goes_is_logged_without_its_text(smtp, worker, caplog):
    smtp.mood = "refuses"
    send()
    while wait_for_the_retry():
        worker()

    assert smtp.calls == 6
    assert "Gave up on mail to ada@example.org, after 6 tries" in caplog.text
    assert "50 credits" not in caplog.text


def test_the_limit_on_reset_mail_is_in_no_one_processes_memory(client, ada, sent_mail):
    def ask():
        cache.clear()
        client.post("/accounts/reset/", {"email": "ADA@example.org"})
        return len(sent_mail())

    assert [ask(), ask()] == [1, 1]
    Allowance.objects.update(until=timezone.now())
    assert ask() == 2


def test_the_account_page_sets_the_address_and_turns_offers_off(client, ada):
    client.force_login(ada)
    assert ada.mail_offers

    client.post("/accounts/", {"email": "new@example.org"})

    ada.refresh_from_db()
    assert (ada.email, ada.mail_offers) == ("new@example.org", False)
