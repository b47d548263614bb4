"""Which writes leave a battle's board in memory."""

import pytest
from django.db import transaction

from campaign.services.rolls import free_roll
from recovery.wizard import kept_boards
from recovery.wizard.kept_boards import keep_board, take_board
from tests.boards import assert_as_if_fresh
from tests.moves import OUT, afflict, buy, correct


@pytest.fixture
def tables(group, third):
    """Rats and Crows have fought, and so have Eels and Bats, whose battle is the latest."""
    first = group.battle(Tam=OUT, Wick=OUT)
    actor, eels = third(group)
    group.battle(eels, group.warband(actor, "Bats", ["Flit", "Fang"], "Cawdor"), Gill=OUT)
    return group, first


def outlives(group, battle, write):
    keep_board(board := take_board(group.campaign, battle.pk))
    write()
    assert_as_if_fresh(after := take_board(group.campaign, battle.pk))
    return after is board


def test_a_board_outlives_its_own_rolls_and_another_tables_play(tables):
    group, first = tables
    assert outlives(group, first, lambda: group.roll("Gill", 1, 1))
    assert outlives(group, first, lambda: buy(group, group["Bats"], "Knife", 5))
    assert outlives(group, first, lambda: free_roll(actor=group.owner, label="Loot", dice="D6"))
    group.latest = first
    assert outlives(group, first, lambda: group.roll("Tam", 6, 1))


def test_a_board_is_dropped_by_any_other_write_to_its_rows(tables):
    group, first = tables
    group.latest = first
    group.roll("Tam", 2, 2)
    assert not outlives(group, first, lambda: buy(group, group.theirs, "Knife", 5))
    assert not outlives(group, first, lambda: afflict(group, "Rook", "chest_wound"))
    assert not outlives(group, first, lambda: correct(group, "Tam", {"state": "down"}))


def test_a_board_is_dropped_by_a_rollback(tables):
    group, first = tables
    group.latest = first

    def roll_back():
        with transaction.atomic():
            group.roll("Tam", 1, 1)
            transaction.set_rollback(True)

    assert not outlives(group, first, roll_back)


def test_a_board_is_one_requests_alone_until_it_is_handed_back(tables):
    group, first = tables
    keep_board(take_board(group.campaign, first.pk))
    assert take_board(group.campaign, first.pk) is not take_board(group.campaign, first.pk)


def test_a_board_that_is_handed_back_late_does_not_replace_a_newer_one(tables):
    group, first = tables
    group.latest, held = first, take_board(group.campaign, first.pk)
    group.roll("Tam", 4, 4)
    keep_board(held)
    assert kept_boards.boards[first.pk].board is not held


def test_the_boards_that_a_process_keeps_are_bounded(tables, monkeypatch):
    group, first = tables
    keep_board(take_board(group.campaign, first.pk))
    room = kept_boards.boards[first.pk].rows
    small = type(kept_boards.boards)(room, kept_boards.boards.getsizeof)
    monkeypatch.setattr(kept_boards, "boards", small)
    for battle in (first, group.latest):
        keep_board(take_board(group.campaign, battle.pk))
    assert list(small) == [group.latest.pk]
