"""Seeded state machines for each game, through the real services.

Each is also run with a fault planted, to show that it can fail.
"""

import os
from contextlib import suppress
from dataclasses import replace

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from campaign.errors import Refused
from campaign.models import Entry, Fighter, Item, Side
from campaign.services import equipment, territories
from campaign.services.fighters import Recruit, dismiss, edit_fighter, hire
from campaign.services.house_rules import change_tables
from recovery.battles import calendar, opening, reports, taking_part
from recovery.battles.disbanding import disband
from recovery.battles.missed import add_to_muster
from recovery.captives import captors
from recovery.corrections import amending, correcting
from recovery.corrections.preview import Unconfirmed
from recovery.models import Step
from recovery.wizard import difference, musters, situation
from rulesets.house.table_data import write_table
from tests.cast import GRIM, again
from tests.moves import buy, correct, spend_all, standing_rolls, state, void
from tests.recovery.machines.strategies import FACTS, NAMES, reports_of
from tests.recovery.machines.table import OURS, THEIRS, Table
from tests.soundness import assert_sound_and_portable

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("ruleset", FACTS)]

EXAMPLES = int(os.environ.get("AFTERMATH_TEST_EXAMPLES", "8"))
SIDES = st.sampled_from(["ours", "theirs"])
SEEDS = st.integers(0, 10**6)


def run(machine, ruleset, steps):
    options = settings(
        max_examples=EXAMPLES,
        stateful_step_count=steps,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: machine(ruleset), settings=options)


class Evening(RuleBasedStateMachine):
    """`table` has a reported battle, and life goes on around it."""

    def __init__(self, ruleset):
        super().__init__()
        self.ruleset, self.table, self.hired = ruleset, None, 0
        self.start = transaction.savepoint()

    def teardown(self):
        try:
            if self.table:
                self.at_the_end()
        finally:
            transaction.savepoint_rollback(self.start)

    def at_the_end(self):
        assert_sound_and_portable(self.table.campaign)

    def begin(self, data):
        self.seed, self.winner = data.draw(SEEDS), data.draw(st.integers(0, 2))
        self.lines = data.draw(reports_of(self.ruleset))
        self.table = self.twin()

    def twin(self):
        table = Table(self.ruleset, self.seed)
        table.report(self.lines, self.winner)
        return table

    def recruit(self, side):
        self.hired += 1
        warband = getattr(self.table, side)
        kind = next(each for each in self.table.game.types.values() if each.usual)
        recruit = Recruit(f"New {self.hired}", kind.name, kind.stats or GRIM, 40, cost=300)
        return hire(actor=self.table.organiser, warband=warband, recruits=[recruit], pay=False)[0]

    def shop(self, name):
        table = self.table
        buy(
            table,
            table[name].warband,
            "Cannon",
            200,
            on=name,
            modifiers=dict.fromkeys(table.game.stats, 2),
        )

    def edit(self, name):
        changes = dict.fromkeys(self.table.game.stats, 9)
        changes |= {"experience": 30} if self.table.game.advancement else {}
        edit_fighter(actor=self.table.organiser, fighter=self.table[name], changes=changes)

    def turn_the_tables(self):
        tables = {
            id_: write_table(each) for id_, each in self.table.campaign.rules.game.tables.items()
        }
        for data in tables.values():
            results = [row["result"] for row in data["rows"]]
            for row, result in zip(data["rows"], reversed(results), strict=True):
                row["result"] = result
        change_tables(
            actor=self.table.organiser, tables={k: v for k, v in tables.items() if v["rows"]}
        )


class SettledFromThen(Evening):
    """Whatever is done meanwhile, and whoever rolls first, the battle comes to the same."""

    @initialize(data=st.data())
    def open(self, data):
        self.begin(data)

    @rule(side=SIDES, answers=st.integers(1, 4))
    def roll(self, side, answers):
        for _ in range(answers):
            self.table.step(self.table.side(getattr(self.table, side)))

    @rule(side=SIDES)
    def hire(self, side):
        self.recruit(side)

    @rule(name=NAMES, how=st.sampled_from(["shop", "edit"]))
    def change_a_fighter(self, name, how):
        with suppress(Refused):
            getattr(self, how)(name)

    @rule()
    def change_the_tables(self):
        self.turn_the_tables()

    @precondition(lambda self: self.table.game.territories)
    @rule()
    def trade_territories(self):
        table = self.table
        for territory in table.ours.territories.filter(lost=False)[:1]:
            territories.give_up_territory(actor=table.owner, territory=territory, to=table.theirs)

    def at_the_end(self):
        self.table.play_out()
        (quiet := self.twin()).play_out()
        assert self.table.outcomes() == quiet.outcomes()
        super().at_the_end()


class Corrected(Evening):
    """A correction gives what the right report would have, or else only what its preview says."""

    @initialize(data=st.data())
    def play(self, data):
        self.begin(data)
        self.table.play_out()
        self.quiet = True

    @precondition(lambda self: self.quiet)
    @rule(name=NAMES, data=st.data())
    def correct_a_line(self, name, data):
        table, facts = self.table, data.draw(FACTS[self.ruleset])
        was, before = table.facts_of(name), self.comparable(table)
        with suppress(Refused):
            correct(table, name, facts)
            table.play_out()
            self.lines = {**self.lines, name: facts}
            self.assert_as_reported()
            if data.draw(st.booleans()):
                correct(table, name, was)
                table.play_out()
                self.lines[name] = was
                self.assert_same(self.comparable(table), before)

    @precondition(lambda self: self.quiet)
    @rule(winner=st.integers(0, 2))
    def correct_the_result(self, winner):
        table = self.table
        winners = [each.key for each in [table.ours, table.theirs][winner : winner + 1]]
        with suppress(Refused):
            correcting.correct_result(
                actor=table.organiser, battle=table.latest, winners=winners, reason="A typo"
            )
            table.play_out()
            self.winner = winner
            self.assert_as_reported()

    @rule(side=SIDES, name=NAMES, other=NAMES, data=st.data())
    def move_on_and_correct(self, side, name, other, data):
        table, facts, self.quiet = self.table, data.draw(FACTS[self.ruleset]), False
        self.recruit(side)
        self.turn_the_tables()
        with suppress(Refused):
            self.shop(other)
        spend_all(table, getattr(table, side))
        before = state(table)
        try:
            correct(table, name, facts, seen="")
        except Unconfirmed as preview:
            assert state(table) == before
            correct(table, name, facts, seen=preview.digest)
            self.assert_only(before, state(table), " ".join(preview.changes))
            table.play_out()
        except Refused:
            assert state(table) == before

    def assert_only(self, before, after, said):
        for name, purse in after["purses"].items():
            assert (purse != before["purses"][name]) == (f"The purse of {name} goes" in said)
            assert purse == before["purses"][name] or f"to {purse} " in said
        for name, (*now, _) in after["fighters"].items():
            assert now == list(before["fighters"][name][:-1]) or name in said
        for key in {
            each[0]
            for each in set(map(repr_key, before["conditions"]))
            ^ set(map(repr_key, after["conditions"]))
        }:
            assert (
                Fighter.objects.get(campaign=self.table.campaign_id, pk__endswith=f"{key:09}").name
                in said
            )
        for was, now in zip(before["items"], after["items"], strict=True):
            assert was == now or was[0] in said

    def assert_as_reported(self):
        (right := self.twin()).play_out()
        self.assert_same(self.comparable(self.table), self.comparable(right))

    @staticmethod
    def comparable(table):
        items = Item.objects.filter(campaign=table.campaign_id)
        return {
            "fighters": table.results(),
            "purses": state(table)["purses"],
            "items": sorted(
                (each.kind or each.name, str(each.warband), str(each.fighter), each.gone)
                for each in items
            ),
        }

    def assert_same(self, got, wanted):
        """One advance too many stays, so whoever has one to spare is compared without advances."""
        for name in (*OURS, *THEIRS):
            spare = any(
                each["fighters"][name][-1].get("advances_carried") for each in (got, wanted)
            )
            assert (
                got["fighters"][name][: 3 if spare else 5]
                == wanted["fighters"][name][: 3 if spare else 5]
            )
        assert (got["purses"], got["items"]) == (wanted["purses"], wanted["items"])


def repr_key(condition):
    return condition[0], repr(condition)


class NeverStuck(Evening):
    """After any actions, someone can finish every open battle."""

    @initialize(data=st.data())
    def open(self, data):
        self.begin(data)

    def pick(self, data, rows):
        rows = list(rows.filter(campaign=self.table.campaign_id).order_by("pk"))
        if not rows:
            raise Refused("There is none.")
        return rows[data.draw(st.integers(0, 200)) % len(rows)]

    @rule(data=st.data(), answers=st.integers(1, 8))
    def roll(self, data, answers):
        with suppress(Refused):
            side = self.pick(data, Side.objects.filter(finished=False, warband__outside=False))
            for _ in range(answers):
                self.table.step(side)

    @rule(data=st.data(), name=NAMES, as_organiser=st.booleans())
    def change_a_report(self, data, name, as_organiser):
        table, facts = self.table, data.draw(FACTS[self.ruleset])
        with suppress(Refused):
            table.latest = self.pick(data, Side.objects.filter(warband=table[name].warband)).battle
            correct(table, name, facts) if as_organiser else table.mark(name, **facts)

    @rule(data=st.data(), fresh_dice=st.booleans())
    def void_something(self, data, fresh_dice):
        with suppress(Refused):
            entry = self.pick(
                data, Entry.objects.filter(battle__isnull=False, void=None).exclude(action="battle")
            )
            void(self.table, entry, fresh_dice=fresh_dice)

    @rule(face=st.integers(1, 6))
    def amend(self, face):
        for roll in standing_rolls(self.table)[-1:]:
            with suppress(Refused):
                amending.amend(
                    actor=self.table.organiser, roll=roll, faces=[face] * len(roll.faces)
                )

    @rule(data=st.data(), side=SIDES, briefed=st.booleans())
    def play_again(self, data, side, briefed):
        table = self.table
        actor = table.player_of(getattr(table, side))
        with suppress(Refused):
            if data.draw(st.booleans()):
                table.play_out(
                    self.pick(
                        data, Side.objects.filter(finished=False, warband=getattr(table, side))
                    )
                )
            battle = opening.open_battle(
                actor=actor, warbands=[table.ours, table.theirs], briefed=briefed
            )
            reports.record_result(
                actor=actor, battle=battle, winners=[table.ours.key], skip_briefing=True
            )

    @rule(data=st.data(), how=st.sampled_from(["decline_battle", "join_battle", "add"]))
    def change_who_was_there(self, data, how):
        table = self.table
        with suppress(Refused):
            side = self.pick(data, Side.objects.filter(fixed=False))
            if how == "add":
                missed = self.recruit("ours" if side.warband == table.ours else "theirs")
                add_to_muster(actor=table.organiser, side=side, key=missed.key)
            else:
                getattr(taking_part, how)(actor=table.organiser, side=side)

    @rule(
        name=NAMES, how=st.sampled_from(["dismiss", "sell", "release", "spend", "wait", "disband"])
    )
    def live(self, name, how):
        table, actor = self.table, self.table.organiser
        fighter = table[name]
        actions = {
            "dismiss": lambda: dismiss(actor=actor, fighter=fighter),
            "sell": lambda: [
                equipment.sell(actor=actor, item=item, price=5)
                for item in fighter.warband.items.filter(gone="", fighter=None)
            ],
            "release": lambda: captors.release(actor=actor, captive=fighter),
            "spend": lambda: spend_all(table, fighter.warband),
            "wait": lambda: calendar.move_date(actor=actor, to=table.campaign.day + 28),
            "disband": lambda: disband(actor=actor, warband=fighter.warband),
        }
        with suppress(Refused):
            actions[how]()

    def at_the_end(self):
        table, actor = self.table, self.table.organiser
        unfinished = Side.objects.filter(
            campaign=table.campaign_id, finished=False, state__in=("joined", "invited")
        )
        for _ in range(unfinished.count() + 2):
            # Those that are bound come first, as joining another has to wait for them.
            for side in unfinished.order_by("-state", "pk"):
                with suppress(Refused):
                    if not side.battle.over:
                        reports.record_result(
                            actor=actor, battle=side.battle, winners=[], skip_briefing=True
                        )
                    table.play_out(side, actor=actor)
            for warband in (table.ours, table.theirs):
                while not again(warband).disbanded and table.step(warband, actor):
                    pass
        for side in unfinished.all():
            with pytest.raises(Refused) as why:
                table.play_out(side, actor=actor)
            raise AssertionError(f"{side} is stuck: {why.value}")
        assert not Step.objects.filter(campaign=table.campaign_id, done=False).exists()
        super().at_the_end()


def test_a_battle_comes_to_the_same_whatever_is_done_meanwhile(db, ruleset):
    run(SettledFromThen, ruleset, steps=12)


def test_it_would_notice_steps_that_were_planned_from_today(db, ruleset, monkeypatch):
    def today(board, side):
        return replace(recorded(board, side), warband=board.rosters.warband(side.warband))

    recorded = musters.muster_of
    monkeypatch.setattr(situation, "as_played", lambda board, side: today(board, side).warband)
    with pytest.raises(AssertionError):
        run(SettledFromThen, ruleset, steps=12)


def test_a_correction_changes_only_what_was_wrong(db, ruleset):
    run(Corrected, ruleset, steps=4)


def test_it_would_notice_a_correction_that_left_the_steps_alone(db, ruleset, monkeypatch):
    monkeypatch.setattr(difference, "_compare", lambda *_: ([], []))
    with pytest.raises(AssertionError):
        run(Corrected, ruleset, steps=4)


def test_every_open_battle_can_be_finished_and_the_campaign_moved(db, ruleset):
    run(NeverStuck, ruleset, steps=20)


def test_it_would_notice_a_step_that_was_left_open(db, ruleset, monkeypatch):
    monkeypatch.setattr("recovery.wizard.answering.settle", lambda *_, **__: None)
    with pytest.raises(AssertionError, match="is stuck"):
        run(NeverStuck, ruleset, steps=20)
