from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from django.urls import reverse

from campaign.services.rolls import free_roll
from recovery.corrections import voiding
from recovery.forms import filters
from recovery.history.paging import PAGE
from tests.cast import client_for
from tests.page_text import rolls_on, text_of, visit


def on_day(day, hour):
    return patch("django.utils.timezone.now", lambda: datetime(2030, 5, day, hour, tzinfo=UTC))


@pytest.fixture
def played(hurt):
    """Tam dies, Wick recovers but is voided, the organiser rolls for Rook, and a free roll."""
    with on_day(1, 0):
        hurt.roll("Tam", 1, 1)
    with on_day(2, 23):
        hurt.roll("Wick", 4, 4)
        voiding.void(actor=hurt.organiser, subject=hurt.rolls()[-1].entry, reason="Cocked die")
    with on_day(3, 0):
        hurt.roll("Rook", 4, 5, actor=hurt.organiser)
        free_roll(actor=hurt.rival, label="Weather", dice="D6")
    return hurt


def test_each_filter_picks_its_own_rolls(played):
    tam, wick, rook, free = (roll.pk for roll in played.rolls())
    wanted = [
        ({}, [tam, wick, rook, free]),
        ({"player": played.owner.member.pk}, [tam, wick]),
        ({"warband": played.theirs.pk}, [rook]),
        ({"fighter": played["Wick"].pk}, [wick]),
        ({"fighter": played["Ash"].pk}, []),
        ({"battle": played.latest.pk}, [tam, wick, rook]),
        ({"step": "free"}, [free]),
        ({"step": "injury"}, [tam, wick, rook]),
        ({"result": "dEAD"}, [tam]),
        ({"since": "2030-05-02"}, [wick, rook, free]),
        ({"until": "2030-05-02"}, [tam, wick]),
        ({"since": "2030-05-04"}, []),
        ({"until": "2030-04-30"}, []),
        ({"dice": "app"}, [free]),
        ({"dice": "table"}, [tam, wick, rook]),
        ({"behalf": "yes"}, [rook]),
        ({"voided": "yes"}, [wick]),
        ({"voided": "no"}, [tam, rook, free]),
        ({"voided": "no", "warband": played.ours.pk, "step": "injury"}, [tam]),
        ({"voided": "yes", "since": "2030-05-02", "result": "Full Recovery"}, [wick]),
        ({"voided": "yes", "dice": "app"}, []),
    ]
    for query, rolls in wanted:
        page = visit(played.rival, "rolls", played.campaign_id, **query)
        assert (query, rolls_on(page)) == (query, rolls)
        assert "errorlist" not in page.text


def test_it_says_who_rolled_for_whom_and_strikes_out_the_void(played):
    page = visit(played.rival, "rolls", played.campaign_id)

    assert f"{played.organiser.member} on behalf of Crows" in text_of(page)
    assert page.text.count('<div class="voided">') == 1
    assert text_of(page).index("Weather") < text_of(page).index("Tam: Serious injury")


def test_a_step_reads_as_one_story_though_others_rolled_in_between(hurt):
    hurt.roll("Tam", 2, 1)
    hurt.roll("Rook", 4, 4)
    hurt.roll("Tam", 1, 4, 4)
    first, between, *rest = (roll.get_absolute_url() for roll in hurt.rolls())

    page = visit(hurt.owner, "rolls", hurt.campaign_id).text

    places = [page.index(link) for link in (first, *rest, between)]
    assert places == sorted(places)
    assert page.count("Tam: Serious injury") == 1


def test_pages_keep_the_filter_and_give_each_roll_once_in_few_queries(
    hurt, django_assert_max_num_queries
):
    hurt.finish()
    mine = [free_roll(actor=hurt.owner, label="Loot", dice="D6").pk for _ in range(PAGE + 1)]
    client, url = client_for(hurt.rival), reverse("rolls", args=[hurt.campaign_id])

    newest = client.get(url, {"step": "free"})
    older = f"?step=free&before={newest.context['page'].older}"
    with django_assert_max_num_queries(12):
        assert len(rolls_on(client.get(url + older.replace("free", "")))) > 3

    assert older.replace("&", "&amp;") in newest.text
    assert (rolls_on(client.get(url + older)), rolls_on(newest)) == (mine[:1], mine[1:])


def test_a_fighter_too_old_to_be_listed_can_still_be_linked_to(played, monkeypatch):
    monkeypatch.setattr(filters, "RECENT", 2)

    assert ">Tam</option>" not in visit(played.owner, "rolls", played.campaign_id, filter=1).text
    page = visit(played.owner, "rolls", played.campaign_id, filter=1, fighter=played["Tam"].pk)
    assert "selected>Tam (Rats)</option>" in page.text
    assert len(rolls_on(page)) == 1


def test_a_bad_filter_is_explained_and_shows_no_rolls(played):
    bad = [
        {"fighter": "9" * 30},
        {"warband": "²"},
        {"player": "x"},
        {"since": "yesterday"},
        {"until": "9999-12-31"},
        {"before": "9" * 30},
        {"result": "\0"},
        {"result": "x" * 10_000},
    ]
    for query in bad:
        page = visit(played.owner, "rolls", played.campaign_id, **query)
        assert rolls_on(page) == []
        assert "errorlist" in page.text or "no such page" in page.text


def test_another_campaign_stays_out_of_it(played, new_group):
    other = new_group("necromunda")

    assert rolls_on(visit(other.owner, "rolls", other.campaign_id, step="injury")) == []
    page = visit(other.owner, "rolls", other.campaign_id, fighter=played["Tam"].pk)
    assert rolls_on(page) == []
    assert "not in this campaign" in page.text
