import json

import icepool
import pytest
from django.urls import reverse

from campaign.services.hiring import Recruit, hire
from recovery.battles import reports
from recovery.corrections.deleting import delete_battle
from recovery.tabletop.rout import roll_rout_test
from rulesets.necromunda.markers import BOTTLE_TEST
from tests.cast import client_for
from tests.dice import fix_dice
from tests.forms import says, tap
from tests.moves import refused, standing_rolls, void
from tests.recovery.tabletop.play import screen, words


@pytest.fixture
def eight(group):
    """Rats have eight fighters. Ash leads with Ld 8, and Sage has Ld 9."""
    recruits = [Recruit(name, "Ganger", experience=21) for name in ("Bo", "Cy", "Di")]
    recruits.append(Recruit("Sage", "Ganger", {"ld": 9}, experience=21))
    hire(actor=group.owner, warband=group.ours, recruits=recruits, pay=False, reason="Veterans")
    group.battle(briefed=True)
    return group


def line(group):
    return words(screen(group).css_first("[data-rout-line]"))


def roll(group, actor=None):
    roll_rout_test(actor=actor or group.owner, side=group.side(group.ours))


def test_the_line_follows_the_casualties_and_then_the_leader(eight):
    seen = [line(eight)]
    for name, state in {"Tam": "down", "Wick": "out", "Ash": "down", "Sage": "out"}.items():
        eight.mark(name, state=state)
        seen.append(line(eight))
    assert seen == [
        "0 of 8 down: Bottle test at 2",
        "1 of 8 down: Bottle test at 2",
        "2 of 8 down: Bottle test, Ld 8",
        "3 of 8 down: Bottle test, Ld 9",
        "4 of 8 down: Bottle test, Ld 7",
    ]


def test_the_share_is_of_the_crew_and_is_rounded_up(eight):
    eight.mark("Bo", benched=True)
    assert line(eight) == "0 of 7 down: Bottle test at 2"
    for name in ("Cy", "Di", "Sage"):
        eight.mark(name, benched=True)
    assert line(eight) == "0 of 4 down: Bottle test at 1"


def test_the_page_is_sent_every_line_and_the_order_of_testers(eight):
    sent = json.loads(screen(eight).css_first("[data-rout]").attrs["data-rout"])
    assert [due for _, due in sent["lines"]] == [False] * 2 + [True] * 6 + [False]
    assert sent["lines"][8][0] == "8 of 8 down: nobody is left"
    assert sent["testers"][:2] == [
        [f"play-{eight['Ash'].pk}", "Bottle test, Ld 8", False],
        [f"play-{eight['Sage'].pk}", "Bottle test, Ld 9", False],
    ]


def test_the_share_is_a_setting(new_group):
    half, never = (new_group("necromunda", {"rout_share": share}) for share in (50, 0))
    for group in (half, never):
        group.battle(briefed=True)
    assert line(half) == "0 of 4 down: Bottle test at 2"
    assert screen(never).css("[data-rout]") == []


@pytest.mark.parametrize(
    ("faces", "shown"), [("4 4", "Passed"), ("4 5", "Failed: Rats bottle out")]
)
def test_the_roll_is_on_the_record_and_counts_once(eight, monkeypatch, faces, shown):
    eight.mark("Tam", state="out")
    eight.mark("Wick", state="down")
    fix_dice(monkeypatch, faces + "11")
    url = reverse("rout_test", args=[eight.side(eight.ours).pk]) + "?play"
    for _ in range(2):
        assert shown in says(tap(client_for(eight.owner), url, {"token": "a"}))
    (rolled,) = standing_rolls(eight)
    assert (rolled.purpose, rolled.battle) == ("Bottle test, Ld 8", eight.latest)
    assert "Passed" in says(client_for(eight.rival).get(rolled.get_absolute_url()))


@pytest.mark.parametrize("value", [0, 1, 2, 7, 11, 12, 13])
def test_the_odds_are_those_of_2d6(value):
    chances = {
        row.result: row.chance for row in BOTTLE_TEST.roll("A test", value, standing=3).odds()
    }
    assert chances.get("passed", 0) == (2 @ icepool.d6).probability("<=", value)


def test_it_is_rolled_only_when_due_by_its_own_player_and_during_the_game(group):
    group.battle(briefed=True)
    with refused(group, "No test is due"):
        roll(group)
    group.mark("Tam", state="out")
    with refused(group, "That is for Rats"):
        roll(group, group.rival)
    reports.record_result(actor=group.rival, battle=group.latest, winners=[])
    with refused(group, "is over"):
        roll(group)


def test_a_test_can_be_voided_and_goes_with_its_battle(group):
    group.battle(briefed=True, Tam={"state": "out"})
    roll(group)
    void(group, group.rolls()[0].entry)
    assert screen(group).css(".thrown-test") == []
    roll(group)
    reports.record_result(actor=group.rival, battle=group.latest, winners=[])
    group.finish()
    delete_battle(actor=group.organiser, battle=group.latest, reason="A slip")
    assert standing_rolls(group) == []
