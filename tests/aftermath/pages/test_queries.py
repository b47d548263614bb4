"""A page's queries do not grow with what is on it."""

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.services.hiring import Recruit, hire
from campaign.services.rolls import free_roll
from recovery.wizard import kept_boards
from rulesets.core.fighters import Condition, Item
from tests.cast import client_for
from tests.forms import question_on, tap

OUT = {"state": "out"}


def count(request, *, cold=True):
    caches["campaigns"].clear()
    if cold:
        kept_boards.boards.clear()
    with CaptureQueriesContext(connection) as queries:
        assert request().status_code == 200
    return sum("SAVEPOINT" not in query["sql"] for query in queries)


def grow(group):
    for warband in (group.ours, group.theirs):
        recruits = [
            Recruit(
                f"{warband} {n}",
                "Ganger",
                experience=30,
                equipment=[Item(0, "Gun", 5)],
                conditions=[Condition("chest_wound")],
            )
            for n in range(26)
        ]
        hire(actor=group.player_of(warband), warband=warband, recruits=recruits, pay=False)
    for _ in range(20):
        free_roll(actor=group.owner, label="Loot", dice="D6")


def play(group, *names):
    group.battle(**dict.fromkeys(names, OUT))
    for name in names:
        group.roll(name, 2, 2)
    group.finish()


@pytest.mark.parametrize(("page", "most"), [("campaign", 13), ("ours", 14)])
def test_the_campaign_and_warband_pages(group, page, most):
    client, url = client_for(group.owner), getattr(group, page).get_absolute_url()
    play(group, "Tam")
    small = count(lambda: client.get(url))
    grow(group)
    play(group, "Tam", "Rats 1", "Rats 2", "Crows 3")
    assert count(lambda: client.get(url)) == small <= most


def test_the_wizard_and_a_roll(group):
    client = client_for(group.owner)

    def measure(*names):
        group.battle(**dict.fromkeys(names, OUT))
        url = group.side(group.ours).get_absolute_url()
        for name in names[:-2]:
            group.roll(name, 2, 2)
        shown, asked = count(lambda: client.get(url)), question_on(client, url)
        rolled = count(lambda: tap(client, url, {**asked, "face": [2, 2]}), cold=False)
        group.roll(names[-1], 4, 4)
        group.finish()
        return shown, rolled

    small = measure("Ash", "Tam", "Wick")
    grow(group)
    assert measure("Ash", *(f"Rats {n}" for n in range(12))) == small
    assert small[1] <= 14
