"""After any actions, someone can finish every open battle, and the campaign can be moved."""

from contextlib import suppress

import pytest
from hypothesis.stateful import initialize, precondition, rule

from campaign.errors import Refused
from campaign.models import Entry, Side
from campaign.services.equipment import sell
from campaign.services.fighters import dismiss
from recovery.battles import calendar, opening, reports, taking_part
from recovery.battles.disbanding import disband
from recovery.battles.missed import add_to_muster
from recovery.captives.captors import release
from recovery.corrections.amending import amend
from recovery.models import Step
from tests.cast import again
from tests.moves import correct, spend_all, standing_rolls, void
from tests.recovery.machines.evening import DICE, GAMES, NAMES, Evening, any_facts, run

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("ruleset", GAMES)]


class NeverStuck(Evening):
    """Any move may be refused."""

    @initialize(dice=DICE)
    def open(self, dice):
        self.begin(dice)
        self.roll(dice)

    def pick(self, dice, rows):
        if not (rows := list(rows.filter(campaign=self.table.campaign_id).order_by("pk"))):
            raise Refused("There is none.")
        return dice.choice(rows[-12:])

    @rule(dice=DICE)
    def roll(self, dice):
        with suppress(Refused):
            side = self.pick(dice, Side.objects.filter(finished=False))
            for _ in range(dice.randint(1, 10)):
                self.table.step(side)

    @precondition(lambda self: self.table.game.until_next_battle)
    @rule(dice=DICE)
    def go_to_town(self, dice):
        """Take some of what is on offer. The last step may be left half done."""
        with suppress(Refused):
            self.table.play_out(side := self.pick(dice, Side.objects.filter(state="joined")))
            for _ in range(dice.randint(1, 6)):
                if not self.table.step(side):
                    self.table.take_an_offer(side, dice)
        with suppress(Refused):
            self.join_a_group(dice.choice(NAMES))

    @rule(dice=DICE)
    def change_a_report(self, dice):
        table, name, facts = self.table, dice.choice(NAMES), any_facts(self.ruleset, dice)
        with suppress(Refused):
            table.latest = self.pick(dice, Side.objects.filter(warband=table[name].warband)).battle
            if dice.random() < 0.6:
                correct(table, name, facts, fresh_dice=dice.random() < 0.2)
            else:
                table.mark(name, **facts)
        self.roll(dice)

    @rule(dice=DICE)
    def void_something(self, dice):
        standing = Entry.objects.filter(battle__isnull=False, void=None).exclude(action="battle")
        with suppress(Refused):
            void(self.table, self.pick(dice, standing), fresh_dice=dice.random() < 0.3)
        self.roll(dice)

    @rule(dice=DICE)
    def amend_a_die(self, dice):
        self.roll(dice)
        for roll in standing_rolls(self.table)[-1:]:
            with suppress(Refused):
                faces = [dice.randint(1, roll.sides) for _ in roll.faces]
                amend(actor=self.table.organiser, roll=roll, faces=faces)

    @rule(dice=DICE)
    def play_another(self, dice):
        table, opener = self.table, self.any_warband(dice)
        actor, warbands = table.player_of(opener), [table.ours, table.theirs]
        with suppress(Refused):
            for side in opener.sides.filter(finished=False, state="joined"):
                table.play_out(side)
            briefed = dice.random() < 0.3
            table.latest = opening.open_battle(actor=actor, warbands=warbands, briefed=briefed)
            reports.record_result(
                actor=actor,
                battle=table.latest,
                winners=[dice.choice(warbands).key],
                skip_briefing=True,
            )
            for name in dice.sample(NAMES, 4):
                with suppress(Refused):
                    table.mark(name, actor, **any_facts(self.ruleset, dice))
        self.roll(dice)

    @rule(dice=DICE)
    def change_who_was_there(self, dice):
        actor = self.table.organiser
        with suppress(Refused):
            side = self.pick(dice, Side.objects.filter(report_confirmed=False))
            if dice.random() < 0.3:
                add_to_muster(actor=actor, side=side, key=self.recruit(side.warband).key)
            elif side.state == Side.State.INVITED:
                taking_part.decline_battle(actor=actor, side=side)
            else:
                taking_part.join_battle(actor=actor, side=side)

    @rule(dice=DICE)
    def live(self, dice):
        table, actor = self.table, self.table.organiser
        fighter = table[dice.choice(NAMES)]
        stash = fighter.warband.items.filter(gone="", fighter=None)
        moves = [
            lambda: dismiss(actor=actor, fighter=fighter),
            lambda: [sell(actor=actor, item=item, price=5) for item in stash],
            lambda: release(actor=actor, captive=fighter),
            lambda: spend_all(table, fighter.warband),
            lambda: calendar.move_date(actor=actor, to=table.campaign.day + 28),
            lambda: table.step(fighter.warband, actor),
        ]
        moves += [lambda: disband(actor=actor, warband=fighter.warband)] * (dice.random() < 0.2)
        for move in dice.sample(moves, 3):
            with suppress(Refused):
                move()

    def at_the_end(self):
        table, actor, why = self.table, self.table.organiser, {}
        unfinished = Side.objects.filter(
            campaign=table.campaign_id, finished=False, state__in=("joined", "invited")
        )
        for _ in range(unfinished.count() + 2):
            for side in unfinished.order_by("pk"):
                try:
                    if not side.battle.over:
                        reports.record_result(
                            actor=actor, battle=side.battle, winners=[], skip_briefing=True
                        )
                    table.play_out(side, actor=actor)
                except Refused as refusal:
                    why[side] = str(refusal)
            for warband in (table.ours, table.theirs):
                while not again(warband).disbanded and table.step(warband, actor):
                    pass
        in_town = Step.objects.filter(campaign=table.campaign_id, done=False, side__finished=True)
        for step in in_town:
            while table.step(step.side, actor):
                pass
        assert not {side: why.get(side) for side in unfinished.all()}, "stuck"
        assert not Step.objects.filter(campaign=table.campaign_id, done=False).exists()


def test_every_open_battle_can_be_finished_and_the_campaign_moved(db, ruleset):
    run(NeverStuck, ruleset, steps=15)


def test_it_notices_a_step_that_waits_for_ever(db, ruleset, monkeypatch):
    monkeypatch.setattr(
        "recovery.wizard.planning.Task.waits", property(lambda _: "Wait", lambda *_: None)
    )
    with pytest.raises(AssertionError, match="stuck"):
        run(NeverStuck, ruleset, steps=15)
