import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.services.hiring import Recruit, hire
from recovery.battles import opening, reports
from recovery.corrections.deleting import delete_battle
from recovery.models import MarkerTap
from recovery.tabletop import marking
from recovery.wizard import kept_boards
from recovery.wizard.kept_boards import keep_board, take_board
from tests.boards import assert_as_if_fresh
from tests.cast import client_for
from tests.forms import mark_url, question_on, says, tap
from tests.moves import buy
from tests.recovery.tabletop.play import card, lit, send, stats, words

ENDINGS = {
    "a result": lambda group: reports.record_result(
        actor=group.rival, battle=group.latest, winners=[]
    ),
    "calling off": lambda group: opening.call_off(actor=group.rival, battle=group.latest),
    "deleting": lambda group: delete_battle(
        actor=group.organiser, battle=group.latest, reason="A slip"
    ),
}


def test_a_marker_shows_to_both_players_and_stays_out_of_the_journal(group):
    group.battle(briefed=True)
    head = group.campaign.head
    for marker in ("pinned=+", "broken=+", "pinned=+", "broken=-"):
        send(group, "Tam", marker=marker)
    kept_boards.boards.clear()
    assert lit(card(group, "Tam", group.rival)) == ["Pinned"]
    assert group.campaign.head == head


def test_each_flesh_wound_lowers_ws_and_bs_for_the_game_alone(group):
    group.battle(briefed=True)
    seen = []
    for sign in "++++-":
        send(group, "Tam", marker=f"flesh_wounds={sign}")
        seen.append(tuple(stats(card(group, "Tam"))[name] for name in ("WS", "BS", "S")))
    assert seen == [(2, 2, 3), (1, 1, 3), (0, 0, 3), (0, 0, 3), (0, 0, 3)]
    assert group.stats("Tam")["ws"] == 3


def test_wounds_are_counted_down_for_those_who_have_several(group):
    ox = Recruit("Ox", "Ganger", {"w": 2}, experience=21)
    hire(actor=group.owner, warband=group.ours, recruits=[ox], pay=False, reason="A veteran")
    group.battle(briefed=True)
    assert "Wounds left" not in words(card(group, "Tam"))
    for sign in "+++-":
        send(group, "Ox", marker=f"wounds={sign}")
    assert "Wounds left 1" in words(card(group, "Ox"))
    assert stats(card(group, "Ox"))["W"] == 1


def test_each_gun_runs_out_of_ammo_by_itself(group):
    for name in ("Lasgun", "Laspistol", "Knife"):
        buy(group, group.ours, name, on="Tam")
    group.battle(briefed=True)
    lasgun, pistol = card(group, "Tam").css(".ammo button")
    assert words(lasgun) == "Lasgun: no ammo"
    send(group, "Tam", marker=pistol.attrs["value"])
    assert lit(card(group, "Tam")) == ["Laspistol: no ammo"]


@pytest.mark.parametrize("forgotten", [True, False])
def test_a_tap_that_is_sent_again_counts_once(group, forgotten):
    group.battle(briefed=True)
    for token in "aba":
        send(group, "Tam", marker="flesh_wounds=+", token=token)
        if forgotten:
            kept_boards.boards.clear()
    assert stats(card(group, "Tam"))["WS"] == 1


@pytest.mark.parametrize("ending", ENDINGS)
def test_markers_go_with_the_game(group, ending):
    group.battle(briefed=True)
    send(group, "Tam", marker="pinned=+")
    ENDINGS[ending](group)
    assert not MarkerTap.objects.exists()


def test_a_marker_that_arrives_after_the_game_is_no_error_and_leaves_nothing(group):
    group.battle(briefed=True)
    ENDINGS["a result"](group)
    assert send(group, "Tam", marker="pinned=+").status_code == 200
    assert not MarkerTap.objects.exists()


@pytest.mark.parametrize("marker", ["on_fire=+", "pinned=7", "wounds=+", "ammo:1=+", "x" * 200])
def test_an_unknown_marker_is_refused(group, marker):
    group.battle(briefed=True)
    assert "Tam has no such marker" in says(send(group, "Tam", marker=marker))


def test_a_game_takes_only_so_many_taps(group, monkeypatch):
    monkeypatch.setattr(marking, "MOST_TAPS", 2)
    group.battle(briefed=True)
    statuses = [send(group, "Tam", marker="pinned=+").status_code for _ in range(3)]
    assert statuses == [200, 200, 422]


def test_a_marker_outdates_only_its_own_battle(group):
    others = [group.warband(group.organiser, name, [f"{name} 1"]) for name in ("Eels", "Bats")]
    elsewhere = take_board(group.campaign, group.battle(*others).pk).keys
    battle = group.battle(briefed=True)
    before = group.campaign
    keep_board(board := take_board(before, battle.pk))
    send(group, "Tam", marker="pinned=+")
    assert group.campaign.stamp_of(elsewhere) == before.stamp_of(elsewhere)
    assert group.campaign.stamp_of(board.keys) != before.stamp_of(board.keys)
    assert_as_if_fresh(kept_boards.boards[battle.pk].board)


def test_a_marker_takes_no_more_queries_than_a_roll(group):
    def queries(url, data):
        with CaptureQueriesContext(connection) as made:
            assert tap(client, url, data).status_code == 200
        return len(made)

    client = client_for(group.owner)
    group.battle(briefed=True, Tam={"state": "out"}, Wick={"state": "out"})
    url = mark_url(group, "Pip") + "?play"
    *_, marker = (queries(url, {"marker": "pinned=+", "token": token}) for token in "ab")
    ENDINGS["a result"](group)
    group.roll("Tam", 4, 4)
    url = group.side(group.ours).get_absolute_url()
    assert marker <= queries(url, {**question_on(client, url), "face": [4, 4]})
