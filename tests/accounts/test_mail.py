import threading

from django.db import transaction

from accounts import mail


def send(to="ada@example.org"):
    mail.send_later(to=to, subject="An offer\nfor Big Tam", body="50 credits")


def test_mail_waits_for_the_commit(sent_mail):
    with transaction.atomic():
        send()
        assert not sent_mail()

    assert [message.subject for message in sent_mail()] == ["An offer for Big Tam"]


def test_nothing_is_sent_after_a_rollback_to_no_address_or_without_mail(sent_mail, settings):
    with transaction.atomic():
        send()
        transaction.set_rollback(True)
    send(to="")
    settings.MAIL_CONFIGURED = False
    send()

    assert not sent_mail()


def test_a_stuck_mail_server_neither_slows_nor_fails_the_caller(sent_mail, monkeypatch, caplog):
    caller_went_on = threading.Event()

    def hang_then_fail(*_, **__):
        raise OSError(f"caller went on: {caller_went_on.wait(timeout=5)}")

    monkeypatch.setattr(mail, "send_mail", hang_then_fail)
    send()
    caller_went_on.set()
    sent_mail()

    assert "caller went on: True" in caplog.text


def test_the_account_page_sets_the_address_and_turns_offers_off(client, ada):
    client.force_login(ada)
    assert ada.mail_offers

    client.post("/accounts/", {"email": "new@example.org"})

    ada.refresh_from_db()
    assert (ada.email, ada.mail_offers) == ("new@example.org", False)
