"""What is pushed to a screen is what a reload would show its member."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from cachetools import LRUCache
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from aftermath.live import drawing
from aftermath.live.screens import Screen
from aftermath.live.watcher import update
from campaign.journal import Actor
from campaign.services.handing_over import hand_over
from campaign.services.members import join
from campaign.views.live import Reach, Ticket
from recovery.battles import taking_part
from recovery.corrections.deleting import delete_battle
from recovery.wizard import kept_boards
from tests.cast import UserFactory, client_for
from tests.moves import OUT, buy, correct, offer

TOKENS = re.compile(r'(name="(?:csrfmiddlewaretoken|token)" value=")\w+')


class OpenPage(Screen):
    """A screen that takes each event at once."""

    def __init__(self, actor, path):
        member, self.client = actor.member, client_for(actor)
        stream = (
            LexborHTMLParser(self.client.get(path).text).css_first("#live").attrs["data-stream"]
        )
        source, keys, stamp = Ticket.read(
            member.campaign, *parse_qs(urlsplit(stream).query)["page"]
        )
        user, session = member.account, self.client.session.session_key
        account = (member.pk, user.pk, session, user.password)
        super().__init__(*account, source, Reach(keys), stamp, _loop=None)
        self.html, self.events = self.reloaded(), []

    def send(self, event):
        self.events.append(event)
        self.html = event["html"] and TOKENS.sub(r"\1", event["html"])

    def reloaded(self):
        response = self.client.get(self.source, headers={"HX-Request": "true"})
        return TOKENS.sub(r"\1", response.text) if response.status_code == 200 else None


def onlooker(group):
    return Actor(join(user=UserFactory(), invitation=group.campaign.invitation))


def pages_of(group):
    battle, wizard = group.latest.get_absolute_url(), group.side(group.ours).get_absolute_url()
    return battle, wizard, f"{battle}table/"


@pytest.mark.slow
def test_every_screen_shows_what_a_reload_would_all_evening(group, third, monkeypatch):
    eel, eels = third(group)
    bats = group.warband(eel, "Bats", ["Flit", "Fang"], "Cawdor")
    other, battle = group.battle(eels, bats, Gill=OUT), group.battle(Tam=OUT, Rook=OUT)
    talks = reverse("talks", args=[group.theirs.pk, group.ours.pk])
    own = [reverse(name, args=[group.ours.pk]) for name in ("buy", "hire", "captives")]
    everyone = [onlooker(group), group.owner, eel, group.organiser, group.rival]
    screens = [OpenPage(actor, path) for actor in everyone for path in pages_of(group)]
    screens += [OpenPage(group.owner, path) for path in (talks, *own)]
    screens += [OpenPage(group.rival, talks)]

    def at_the_other_table():
        group.latest = other
        group.roll("Gill", 1, 1)
        group.latest = battle

    for move in (
        lambda: group.mark("Wick", **OUT),
        lambda: taking_part.set_proxy(actor=group.owner, side=group.side(group.ours), allowed=True),
        lambda: group.roll("Tam", 6, 1),
        at_the_other_table,
        lambda: buy(group, group.ours, "Knife", 5),
        lambda: group.roll("Rook", 2, 2),
        lambda: group.roll("Wick", 4, 4),
        lambda: offer(group, group.theirs, 77),
        lambda: group.finish(group.theirs),
        lambda: correct(group, "Rook", {"state": "down"}),
        lambda: hand_over(actor=group.organiser, warband=group.ours, member=eel.member),
        lambda: group.finish(group.ours),
        lambda: delete_battle(actor=group.organiser, battle=battle, reason="A slip"),
    ):
        move()
        update(group.campaign_id, screens)
        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(kept_boards, "boards", LRUCache(10_000))
            caches["default"].clear()
            for screen in screens:
                assert screen.html == screen.reloaded(), screen.source


def test_nobody_is_pushed_anothers_controls_or_talks(group):
    group.battle(Tam=OUT)
    battle, wizard, _ = pages_of(group)
    watchers = [group.owner, onlooker(group), group.rival, onlooker(group)]
    battles, wizards = ([OpenPage(who, path) for who in watchers] for path in (battle, wizard))
    group.roll("Tam", 6, 1)
    group.finish(group.theirs)
    offer(group, group.theirs, 77)
    update(group.campaign_id, [*battles, *wizards])
    assert ["77 credits" in screen.html for screen in battles] == [True, False, True, False]
    assert ["Roll the rest" in screen.html for screen in wizards] == [True, False, False, False]


def test_a_roll_is_drawn_once_for_each_page_and_role(group):
    group.battle(Tam=OUT, Wick=OUT, Pip=OUT)

    def queries(screens, name):
        group.roll(name, 4, 4)
        with CaptureQueriesContext(connection) as made:
            update(group.campaign_id, screens)
        assert all(name in screen.html for screen in screens)
        return len(made), len({id(screen.events[-1]["html"]) for screen in screens})

    few, many = (
        [OpenPage(onlooker(group), path) for path in pages_of(group) for _ in range(count)]
        for count in (1, 4)
    )
    queries(few, "Pip")
    assert queries(many, "Tam") == (found := queries(few, "Wick"))
    assert found[1] == 3


def test_a_roll_at_another_table_is_not_drawn(group, third):
    group.battle(Tam=OUT)
    actor, eels = third(group)
    pages = pages_of(group)
    group.battle(eels, group.warband(actor, "Bats", ["Flit", "Fang"], "Cawdor"), Gill=OUT)
    screens = [OpenPage(group.owner, path) for path in pages]
    group.roll("Gill", 1, 1)
    update(group.campaign_id, screens)
    assert [screen.events for screen in screens] == [[], [], []]


def test_a_members_pages_that_are_too_slow_to_push_are_told_to_ask(group, monkeypatch):
    group.battle(Tam=OUT, Wick=OUT)
    screens = [OpenPage(group.owner, path) for path in pages_of(group)]
    screens.append(OpenPage(group.rival, pages_of(group)[0]))
    monkeypatch.setattr(drawing, "SECONDS_FOR_A_MEMBER", 0)
    for name, pushed in (
        ("Tam", [True, False, False, True]),
        ("Wick", [False, True, False, False]),
    ):
        group.roll(name, 4, 4)
        update(group.campaign_id, screens)
        assert [bool(screen.html) for screen in screens] == pushed


def test_a_stream_draws_only_a_page_that_the_site_gave_out_in_that_campaign(group, new_group):
    address, client = reverse("live", args=[group.campaign_id]), client_for(group.owner)
    elsewhere = Ticket(group.ours.get_absolute_url(), None, "").signed(
        new_group("grimdark").campaign
    )
    for ticket in ("", "/accounts/", elsewhere):
        assert client.get(address, {"page": ticket}).status_code == 404
