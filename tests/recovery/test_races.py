"""Two phones at the same moment, through the views, each on its own thread and connection."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection
from django.urls import reverse

from campaign.journal import writer
from recovery.models import Offer
from tests.cast import again, client_for
from tests.moves import OUT, capture, entries, offer

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def race(monkeypatch):
    """Posts each (actor, url, data). Both have done their reading before either may write."""

    def post(client, url, data):
        try:
            return client.post(url, {**data, "token": uuid4().hex}, follow=True)
        finally:
            connection.close()

    def race(*requests):
        barrier = Barrier(len(requests), timeout=30)
        atomic = writer.transaction.atomic

        class Together:
            @staticmethod
            def atomic():
                barrier.wait()
                return atomic()

        posts = [(client_for(actor), url, data) for actor, url, data in requests]
        with monkeypatch.context() as patch, ThreadPoolExecutor(len(posts)) as pool:
            patch.setattr(writer, "transaction", Together)
            responses = list(pool.map(lambda arguments: post(*arguments), posts))
        assert {response.status_code for response in responses} <= {200, 422}
        return "".join(response.content.decode() for response in responses)

    return race


@pytest.fixture
def price(group):
    capture(group, "Tam")
    return offer(group, group.theirs, 400, final=True)


def reply(actor, price, word):
    return (
        actor,
        reverse("reply", args=[price.captor_id, price.owner_id, price.pk]),
        {"reply": word},
    )


def question(group, actor, place, rule):
    task, run = group.asking(place, rule=rule)
    url = reverse("between_battles" if rule == "sale" else "wizard", args=[place.pk])
    return actor, url, {"slot": task.slot, "position": 0, "question": run.question.key}


def outcome(group):
    return group["Tam"].status, group["Rats"].credits, group["Crows"].credits


RANSOMED = ("active", 100, 900)


def test_accept_against_withdraw(group, price, race):
    pages = race(reply(group.owner, price, "accept"), reply(group.rival, price, "withdraw"))
    winner = again(price).state
    assert outcome(group) == {"accepted": RANSOMED, "withdrawn": ("captured", 500, 500)}[winner]
    assert f"That offer has been {winner}" in pages


def test_accept_against_sell(group, price, race):
    Offer.objects.update(made=price.made - timedelta(days=8))
    actor, url, data = question(group, group.rival, group.theirs, "sale")
    pages = race(reply(group.owner, price, "accept"), (actor, url, {**data, "face": 2}))
    assert outcome(group) in (RANSOMED, ("sold", 500, 510))
    assert "no longer due" in pages or "can no longer be met" in pages


def test_accept_against_spending_the_purse(group, price, race):
    spend = reverse("purse", args=[group.ours.pk]), {"amount": -300, "reason": "Drink"}
    pages = race(reply(group.owner, price, "accept"), (group.owner, *spend))
    assert outcome(group) in (RANSOMED, ("captured", 200, 500))
    assert "and this takes" in pages


def test_two_accepts(group, price, race):
    pages = race(reply(group.owner, price, "accept"), reply(group.organiser, price, "accept"))
    assert (outcome(group), len(entries(group, "ransom"))) == (RANSOMED, 1)
    assert "That offer has been accepted" in pages


def test_two_answers_to_one_question(group, race):
    group.battle(Tam=OUT)
    side = group.side(group.ours)
    pages = race(
        *(question(group, actor, side, "injury") for actor in (group.owner, group.organiser))
    )
    assert len(group.rolls()) == 1
    assert "Here is how it went" in pages
