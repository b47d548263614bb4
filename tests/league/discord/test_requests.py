"""Every kind of request reaches the inbox, the desk and Discord by the same road."""

import re
from zlib import crc32

import pytest
from django.core.cache import caches

from aftermath.pages.inbox import badge
from campaign.models import Post, Warband
from campaign.services.gifts import call_off_gift, propose_gift
from league.desk import desk_of
from league.requests import KINDS, Request, request_kind
from recovery.corrections.amending import amend, answer_request
from tests.cast import client_for
from tests.moves import DEAD, OUT, RECOVERS, capture, offer, waiting
from tests.page_text import text_of, visit
from tests.recovery.corrections.test_amending import latest


@pytest.fixture
def dares():
    @request_kind("dare", Warband.objects.filter(name="Rats"), "owner")
    def describe(ids):
        for warband in Warband.objects.filter(pk__in=ids):
            yield Request(warband.pk, f"{warband} is dared to fight", warband.get_absolute_url())

    caches["campaigns"].clear()
    yield
    del KINDS["dare"]
    caches["campaigns"].clear()


def desk(group):
    return text_of(visit(group.organiser, "desk", group.campaign_id))


def posted_after_a_while(discord, clock):
    at_once = discord.heard()
    clock(minutes=31)
    return at_once + discord.heard()


def test_a_new_kind_is_in_the_inbox_on_the_desk_and_on_discord(linked, discord, clock, dares):
    home = client_for(linked.owner).get("/")
    assert "1 waiting" in home.text
    assert "Rats is dared to fight The Sump" in text_of(home)
    assert waiting(linked.rival) == []
    assert f"{linked.owner.member} Rats is dared to fight Since 4 Mar" in desk(linked)
    assert posted_after_a_while(discord, clock) == [
        f"It is your move, {linked.owner.member}. Rats is dared to fight."
    ]


def test_the_badge_finds_every_kind_in_one_query(gangs, dares, django_assert_num_queries):
    gangs.battle(Tam=OUT)
    propose_gift(actor=gangs.rival, giver=gangs.theirs, to=gangs.ours, credits=5)
    account = gangs.owner.member.account_id
    with django_assert_num_queries(2):  # The other is for the player's seats.
        assert int(re.search(r"(\d+) waiting", badge(account))[1]) >= 3


def test_a_gift_waits_until_it_is_answered(linked, discord, clock):
    gift = propose_gift(actor=linked.owner, giver=linked.ours, to=linked.theirs, credits=30)
    words = "Rats wants to give 30 credits to Crows"
    assert (waiting(linked.rival), waiting(linked.rival, "notice")) == ([words], [])
    assert posted_after_a_while(discord, clock) == [
        f"It is your move, {linked.rival.member}. {words}."
    ]
    clock(days=2)
    assert f"{words} Since 4 Mar" in desk(linked)
    call_off_gift(actor=linked.rival, gift=gift)
    assert (waiting(linked.rival), desk_of(linked.campaign).debts) == ([], {})


def test_an_amendment_waits_until_it_is_answered(linked, discord, clock):
    linked.battle(Tam=OUT)
    linked.roll("Tam", *DEAD)
    amend(actor=linked.owner, roll=(roll := latest(linked)), faces=RECOVERS)
    words = "Rats asks to amend a roll for Tam"
    assert roll.amend_url in client_for(linked.rival).get("/").text
    assert f"It is your move, {linked.rival.member}. {words}." in posted_after_a_while(
        discord, clock
    )
    clock(days=2)
    assert f"{words} Since 4 Mar" in desk(linked)
    answer_request(actor=linked.rival, roll=roll, agree=False)
    assert words not in desk(linked)


def test_subjects_are_those_that_earlier_releases_stored(linked, discord):
    """A post whose subject changed would be sent again after an upgrade."""
    capture(linked, "Tam")
    price = offer(linked, linked.theirs, 5)
    linked.battle(Wick=OUT)
    discord.heard()
    stored = set(Post.objects.values_list("subject", flat=True))
    for about, words in (
        (f"offer:{price.pk}", "Rats has an offer from Crows to answer"),
        (f"side:{linked.side(linked.ours).pk}", "Roll for Rats v Crows"),
    ):
        text = f"It is your move, {linked.owner.member}. {words}."
        assert f"{about}:{crc32(text.encode())}" in stored
