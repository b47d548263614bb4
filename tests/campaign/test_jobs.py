"""Long work waits in the site's own queue, and its pages wait for it."""

import gzip
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from accounts.allowances import spend
from accounts.models import Allowance
from aftermath.pages.account import erase_account
from aftermath.server import upkeep
from aftermath.transfer import background
from aftermath.transfer.imports import UPLOAD
from campaign import jobs
from campaign.models import Job, Piece
from campaign.services.rolls import free_roll
from recovery.views.history import verifying
from tests.aftermath.transfer.files import exported
from tests.cast import client_for
from tests.page_text import streamed, text_of, visit

PAGES = [
    ("verify", {"receipt": ""}, "All sound"),
    ("fairness", {}, "App dice: 1 roll"),
    ("export_campaign", {}, "The export is ready"),
]
LONG_AGO = timezone.now() - timedelta(days=2)


@pytest.fixture
def played(worker, group):
    free_roll(actor=group.owner, label="Loot", dice="D6")
    return group


def ask(group, name="verify", **query):
    """Returns the address at which the page waits."""
    query = query or ({"receipt": ""} if name == "verify" else {})
    page = visit(group.organiser, name, group.campaign_id, **query)
    assert "Waiting for its turn" in page.text
    return page.redirect_chain[-1][0]


def look(group, address, **headers):
    return client_for(group.organiser).get(address, headers=headers)


def queued():
    return DBTaskResult.objects.ready().count()


@pytest.mark.parametrize(("name", "query", "result"), PAGES)
def test_asking_four_times_runs_it_once(played, worker, name, query, result):
    addresses = [ask(played, name, **query) for _ in range(4)]
    assert queued() == 1

    worker()

    assert look(played, addresses[0], hx_request="true")["HX-Refresh"] == "true"
    assert all(result in text_of(look(played, address)) for address in addresses)
    assert queued() == 0


def test_a_count_is_shared_until_the_next_roll_and_a_check_never_is(played, worker):
    first = ask(played, "fairness")
    ask(played)
    worker()

    assert "1 roll" in text_of(visit(played.rival, "fairness", played.campaign_id))
    ask(played)
    free_roll(actor=played.owner, label="More", dice="D6")
    assert "1 roll" in text_of(look(played, first))
    second = ask(played, "fairness")
    worker()
    assert "2 rolls" in text_of(look(played, second))


def test_one_who_asks_after_a_change_waits_for_a_run_that_has_it(played, worker):
    ask(played, "export_campaign")
    free_roll(actor=played.owner, label="More", dice="D6")
    address = ask(played, "export_campaign")
    assert queued() == 1
    worker()
    look(played, address)
    worker()

    assert f"its {played.campaign.head} rolls and changes" in text_of(look(played, address))


@pytest.mark.tampers
def test_the_page_shows_how_far_it_has_got(played, worker, monkeypatch):
    address, seen = ask(played), []

    def verify(_, progress):
        progress(0.42)
        deadline = timezone.now() + timedelta(seconds=10)
        while Job.objects.get().percent != 42 and timezone.now() < deadline:
            pass
        seen.append(text_of(look(played, address)))

    monkeypatch.setattr(jobs, "SECONDS_BETWEEN_REPORTS", 0.01)
    monkeypatch.setattr(verifying, "verify", verify)
    worker()
    assert "42% done" in seen[0]


def test_a_fault_is_logged_and_the_page_offers_another_try(played, worker, monkeypatch, caplog):
    address = ask(played)
    with monkeypatch.context() as patch:
        patch.setattr(verifying, "verify", lambda *_, **__: 1 / 0)
        worker()

    page = look(played, address)
    assert "The fault is ours" in page.text
    assert "ZeroDivisionError" in caplog.text
    look(played, again := page.context["again"])
    worker()
    assert "All sound" in look(played, again).text


def test_work_that_lost_the_database_is_tried_again_but_not_for_ever(played, worker, monkeypatch):
    def lose_it(*_, **__):
        raise OperationalError

    address = ask(played)
    monkeypatch.setattr(verifying, "verify", lose_it)
    tries = 0
    while queued():
        tries += 1
        worker()
        DBTaskResult.objects.update(started_at=LONG_AGO)
        upkeep.look_after_tasks("me", "default")

    assert tries == jobs.MOST_STARTS + 1
    assert "cut off each time" in look(played, address).text
    assert not DBTaskResult.objects.exists()


def test_a_task_is_taken_only_from_a_worker_that_has_gone_silent(played):
    ask(played)
    DBTaskResult.objects.get().claim("theirs")
    DBTaskResult.objects.update(started_at=LONG_AGO)
    upkeep.look_after_tasks("theirs", "default")
    upkeep.look_after_tasks("mine", "default")
    assert queued() == 0

    DBTaskResult.objects.update(started_at=LONG_AGO)
    upkeep.look_after_tasks("mine", "default")
    assert queued() == 1


def upload(client, data):
    fields = {"file": SimpleUploadedFile("sump.aftermath", data)}
    return client.post(reverse("import_campaign"), fields, follow=True)


def test_imports_go_one_at_a_time_and_one_begun_again_makes_one_campaign(played, worker, stranger):
    client, file = client_for(stranger), exported(played.campaign)
    assert "Waiting for its turn" in upload(client, file).text
    assert "already running" in upload(client, file).text
    worker()
    Job.objects.update(finished=False, result="")
    DBTaskResult.objects.update(status="READY")
    worker()

    assert "Bring the players back" in client.get(reverse("importing"), follow=True).text
    assert stranger.memberships.count() == 1


def test_a_refused_import_is_explained_to_one_who_comes_back_later(played, worker, stranger):
    client = client_for(stranger)
    assert upload(client, bytes(UPLOAD.packed + 1)).status_code == 422
    upload(client, exported(played.campaign)[:-30])
    assert "Your import is under way" in client.get("/").text
    worker()

    assert "See why" in client.get("/").text
    assert "damaged or cut short" in client.get(reverse("import_campaign")).text
    assert not stranger.memberships.exists()


def test_an_export_does_not_outlive_an_account_that_it_names(played, worker):
    ask(played, "export_campaign")
    worker()
    assert Piece.objects.exists()

    erase_account(user=played.owner.member.account)
    assert not Piece.objects.exists()


def test_only_what_has_expired_is_cleared(played, worker):
    ask(played, "export_campaign")
    worker()
    spend("a limit", most=1, per=timedelta(hours=1))
    models = (Session, Allowance, Job, Piece)

    upkeep.clear_up()
    assert all(model.objects.exists() for model in models)

    Session.objects.update(expire_date=LONG_AGO)
    Allowance.objects.update(until=LONG_AGO)
    Job.objects.update(asked=LONG_AGO)
    upkeep.clear_up()
    assert not any(model.objects.exists() for model in models)


def test_an_export_under_way_does_not_pass_for_one_asked_for_since(played, worker, monkeypatch):
    real, name = background.export, played.owner.member.name

    def meanwhile(*given):
        monkeypatch.undo()
        chunks = list(real(*given))
        erase_account(user=played.owner.member.account)
        ask(played, "export_campaign")
        return chunks

    ask(played, "export_campaign")
    monkeypatch.setattr(background, "export", meanwhile)
    worker()

    file = streamed(visit(played.organiser, "download_export", played.campaign_id))
    assert f'"{name}"' not in gzip.decompress(file).decode()


def test_one_who_has_asked_for_a_lot_waits_behind_one_who_has_not(played):
    ask(played)
    ask(played, "export_campaign")
    visit(played.rival, "fairness", played.campaign_id)

    order = [task.args_kwargs["args"][0].split()[0] for task in DBTaskResult.objects.ready()]
    assert order == ["first_fault", "counted_dice", "exported"]


def test_a_job_names_a_full_disk(played, worker, monkeypatch):
    monkeypatch.setattr(verifying, "verify", lambda *_, **__: Path("/dev/full").write_text("x"))
    address = ask(played)
    worker()

    assert "The disk is full" in look(played, address).text
