"""Whatever two processes do, a board that either has kept equals one that is freshly loaded."""

from contextlib import suppress
from copy import copy
from functools import partial
from random import Random

import pytest
from django.db import transaction
from hypothesis.stateful import initialize, invariant, rule

from campaign.errors import Refused
from campaign.journal import entry_draft, stamps
from campaign.models import Battle, Side
from campaign.services.warbands import adjust_credits
from recovery.battles import opening, reports
from recovery.wizard import kept_boards
from recovery.wizard.kept_boards import keep_board, take_board
from tests.boards import assert_as_if_fresh
from tests.recovery.machines import test_never_stuck
from tests.recovery.machines.evening import DICE, GAMES, NAMES, any_facts, run

pytestmark = pytest.mark.slow


class TwoProcesses(test_never_stuck.NeverStuck):
    """Eels and Bats play at a second table, and each move falls to one process or the other."""

    def __init__(self, ruleset, monkeypatch, checked):
        super().__init__(ruleset)
        self.processes = [copy(kept_boards.boards) for _ in range(2)]
        self.use, self.checked = partial(monkeypatch.setattr, kept_boards, "boards"), checked
        for boards in self.processes:
            boards.clear()

    @initialize(dice=DICE)
    def open(self, dice):
        self.begin(dice)
        table, actor = self.table, self.table.organiser
        others = [
            table.warband(actor, name, [f"{name} {number}" for number in range(3)])
            for name in ("Eels", "Bats")
        ]
        first, table.latest = table.latest, opening.open_battle(actor=actor, warbands=others)
        reports.record_result(actor=actor, battle=table.latest, winners=[])
        for name in ("Eels 1", "Eels 2", "Bats 1"):
            table.mark(name, **any_facts(self.ruleset, dice))
        table.latest = first
        self.roll(dice)

    @rule(dice=DICE)
    def roll(self, dice):
        for _ in range(dice.randint(1, 4)):
            self.use(dice.choice(self.processes))
            with suppress(Refused):
                self.table.step(self.pick(dice, Side.objects.filter(finished=False)))
            self.boards_are_as_if_fresh()

    @rule(dice=DICE)
    def roll_and_roll_back(self, dice):
        with transaction.atomic():
            self.roll(dice)
            transaction.set_rollback(True)
        self.boards_are_as_if_fresh()
        self.roll(dice)

    @rule(dice=DICE)
    def roll_for_the_opponent(self, dice):
        with suppress(Refused):
            self.table.step(self.table.side(self.table.ours), self.table.rival)

    @rule(dice=DICE)
    def spend(self, dice):
        self.look_at_every_battle()
        fighter = self.table[dice.choice(NAMES)]
        with suppress(Refused):
            adjust_credits(
                actor=self.table.organiser, warband=fighter.warband, amount=5, reason="Found"
            )
            self.boards_are_as_if_fresh()
            self.look_at_every_battle()
            self.shop(fighter.name)

    @rule()
    def look_at_every_battle(self):
        campaign = self.table.campaign
        for boards in self.processes:
            self.use(boards)
            for battle in Battle.objects.filter(campaign=campaign):
                keep_board(take_board(campaign, battle.pk))

    @invariant()
    def boards_are_as_if_fresh(self):
        campaign = self.table.campaign
        for boards in self.processes:
            for kept in boards.values():
                if kept.stamp == campaign.stamp_of(kept.board.keys):
                    assert_as_if_fresh(kept.board.moved_to(campaign))
                    self.checked.append(kept)

    def at_the_end(self):
        """The other machine shows that the battles can be finished."""


@pytest.mark.parametrize("ruleset", GAMES)
def test_a_kept_board_equals_a_fresh_one(db, ruleset, monkeypatch):
    checked = []
    run(partial(TwoProcesses, monkeypatch=monkeypatch, checked=checked), ruleset, steps=10)
    assert len(checked) > 50


def test_it_notices_a_stamp_that_a_payment_leaves_stale(db, monkeypatch):
    def all_but_purses(campaign, row, change):
        if change.kind == "warband":
            stamps.stamp(campaign, campaign.last_key + 1)  # With none, all would be stamped.
        else:
            stamps.stamp_change(campaign, row, change)

    class Spending(TwoProcesses):
        def at_the_end(self):
            self.spend(Random(0))

    monkeypatch.setattr(entry_draft, "stamp_change", all_but_purses)
    with pytest.raises(AssertionError, match="The kept board's sides differ"):
        run(partial(Spending, monkeypatch=monkeypatch, checked=[]), "necromunda", steps=10)
