"""Whatever is done meanwhile, and whoever rolls first, a battle comes to the same."""

from contextlib import suppress

import pytest
from hypothesis.stateful import initialize, precondition, rule

from campaign.errors import Refused
from campaign.services.fighters import edit_fighter
from campaign.services.territories import give_up_territory
from tests.recovery.machines.evening import DICE, GAMES, NAMES, Evening, run

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("ruleset", GAMES)]


class SettledFromThen(Evening):
    @initialize(dice=DICE)
    def open(self, dice):
        self.begin(dice)
        self.equip_and_edit(dice)  # While nobody has joined, even the casualties can be changed.
        if self.table.game.season:  # Its rolls go by little else that can change.
            self.trade_a_territory()

    @rule(dice=DICE)
    def roll(self, dice):
        side = self.table.side(self.any_warband(dice))
        for _ in range(dice.randint(1, 4)):
            self.table.step(side)

    @rule(dice=DICE)
    def hire(self, dice):
        self.recruit(self.any_warband(dice))
        with suppress(Refused):
            self.join_a_group(dice.choice(NAMES))

    @rule(dice=DICE)
    def equip_and_edit(self, dice):
        table = self.table
        changes = {name: dice.randint(1, 18) for name in table.game.stats}
        changes |= {"experience": dice.randint(0, 60)} if table.game.advancement else {}
        for name in dice.sample(NAMES, 4):
            with suppress(Refused):
                self.shop(name)
                edit_fighter(actor=table.organiser, fighter=table[name], changes=changes)

    @rule()
    def change_the_tables(self):
        self.turn_the_tables()

    @precondition(lambda self: self.table.game.territories)
    @rule()
    def trade_a_territory(self):
        table = self.table
        paying = table.ours.territories.filter(lost=False).exclude(income="0")
        for territory in [land for land in paying if not table.game.territories.is_home(land)][:1]:
            give_up_territory(actor=table.owner, territory=territory, to=table.theirs)

    def at_the_end(self):
        self.table.play_out()
        (quiet := self.twin()).play_out()
        assert self.table.outcomes() == quiet.outcomes()


def test_later_hiring_trading_editing_and_tables_change_nothing(db, ruleset):
    run(SettledFromThen, ruleset, steps=12)


def test_it_notices_steps_that_are_planned_from_today(db, ruleset, monkeypatch):
    monkeypatch.setattr(
        "recovery.wizard.situation.as_played",
        lambda board, side: board.rosters.warband(side.warband),
    )
    with pytest.raises(AssertionError):
        run(SettledFromThen, ruleset, steps=12)
