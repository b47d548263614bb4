"""A correction gives what the right report would have, or else only what its preview says."""

from contextlib import suppress

import pytest
from hypothesis.stateful import initialize, precondition, rule

from campaign.errors import Refused
from campaign.models import Fighter, Item
from recovery.corrections.correcting import correct_result
from recovery.corrections.preview import Unconfirmed
from recovery.wizard.difference import Compared
from tests.moves import correct, spend_all, standing_rolls, state, void
from tests.recovery.machines.evening import DICE, GAMES, NAMES, Evening, any_facts, run

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("ruleset", GAMES)]


def holdings(table):
    """Implants of one kind are alike, so they go by that."""
    items = Item.objects.filter(campaign=table.campaign_id).select_related("warband", "fighter")
    return {
        "fighters": table.results(),
        "purses": state(table)["purses"],
        "items": sorted((i.kind or i.name, str(i.warband), str(i.fighter), i.gone) for i in items),
    }


def assert_same(got, wanted):
    """One advance too many stays, so whoever has one to spare is compared without conditions."""
    for name in NAMES:
        ours, theirs = got["fighters"][name], wanted["fighters"][name]
        spare = any(each[-1].get("advances_carried") for each in (ours, theirs))
        assert (name, ours[: 3 if spare else None]) == (name, theirs[: 3 if spare else None])
    assert (got["purses"], got["items"]) == (wanted["purses"], wanted["items"])


class Corrected(Evening):
    @initialize(dice=DICE)
    def play(self, dice):
        self.begin(dice)
        self.table.play_out()
        self.nothing_since = True

    @precondition(lambda self: self.nothing_since)
    @rule(dice=DICE)
    def correct_a_line(self, dice):
        table, name, facts = self.table, dice.choice(NAMES), any_facts(self.ruleset, dice)
        was, before = table.facts_of(name), holdings(table)
        try:
            correct(table, name, facts)
        except Refused:
            return
        self.lines[name] = facts
        self.assert_as_if_reported_so()
        if dice.random() < 0.5:
            correct(table, name, was)
            table.play_out()
            self.lines[name] = was
            assert_same(holdings(table), before)

    @precondition(lambda self: self.nothing_since and self.table.game.advancement)
    @rule(dice=DICE)
    def correct_the_result(self, dice):
        table, self.winner = self.table, (self.winner + dice.randint(1, 2)) % 3
        winners = [each.key for each in [table.ours, table.theirs][self.winner : self.winner + 1]]
        correct_result(actor=table.organiser, battle=table.latest, winners=winners, reason="A typo")
        self.assert_as_if_reported_so()

    @precondition(lambda self: self.nothing_since)
    @rule(dice=DICE)
    def void_a_die_and_roll_the_same(self, dice):
        before, rolls = holdings(self.table), standing_rolls(self.table)
        for roll in dice.sample(rolls, bool(rolls)):
            void(self.table, roll.entry, fresh_dice=dice.random() < 0.5)
            self.table.play_out()
        assert_same(holdings(self.table), before)

    def assert_as_if_reported_so(self):
        self.table.play_out()
        (right := self.twin()).play_out()
        assert_same(holdings(self.table), holdings(right))

    @rule(dice=DICE)
    def move_on_and_then_correct(self, dice):
        table, self.nothing_since = self.table, False
        self.recruit(self.any_warband(dice))
        self.turn_the_tables()
        with suppress(Refused):
            self.shop(dice.choice(NAMES))
        spend_all(table, self.any_warband(dice))
        name, facts, before = dice.choice(NAMES), any_facts(self.ruleset, dice), state(table)
        with pytest.raises(Refused) as first_try:
            correct(table, name, facts, seen="")
        assert state(table) == before
        if isinstance(preview := first_try.value, Unconfirmed):
            correct(table, name, facts, seen=preview.digest)
            self.assert_only(" ".join(preview.changes), before, state(table))
            table.play_out()

    def assert_only(self, said, before, after):
        for name, purse in after["purses"].items():
            was = before["purses"][name]
            assert (purse != was) == (f"The purse of {name} goes from {was} to {purse}" in said)
        for fighter in Fighter.objects.filter(campaign=self.table.campaign_id):
            was, now = (
                (
                    each["fighters"][fighter.name][:-1],
                    sorted(c[1:3] for c in each["conditions"] if c[0] == fighter.key),
                )
                for each in (before, after)
            )
            assert was == now or fighter.name in said
        for was, now in zip(before["items"], after["items"], strict=True):
            assert was == now or was[0] in said


def test_a_correction_changes_only_what_was_wrong(db, ruleset):
    run(Corrected, ruleset, steps=4)


def test_it_notices_a_correction_that_leaves_the_steps_alone(db, ruleset, monkeypatch):
    monkeypatch.setattr("recovery.wizard.difference._compare", lambda *_: Compared({}, [], []))
    with pytest.raises(AssertionError):
        run(Corrected, ruleset, steps=4, examples=60)
