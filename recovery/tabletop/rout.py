"""Where a side's rout test stands, and rolling it. At most, failing it marks the report."""

from dataclasses import dataclass
from typing import NamedTuple

from campaign.errors import Refused
from campaign.journal import Actor, writing
from campaign.models import Fighter, Roll, Side, key_of
from campaign.services.rolls import ROUT, audit, in_words
from recovery.wizard.board import Board
from recovery.wizard.markers import is_being_played, markers_of
from recovery.wizard.musters import muster_of
from recovery.wizard.report_lines import open_report
from recovery.wizard.situation import who_fought
from rulesets.core.dice import throw
from rulesets.core.tabletop import FAILED, RoutTest


class Tester(NamedTuple):
    """A fighter on whose characteristic the test could be taken."""

    fighter: Fighter
    value: int
    words: str
    """Such as "Bottle test, Ld 8"."""


@dataclass(frozen=True)
class Rout:
    test: RoutTest
    due_at: int
    testers: list[Tester]
    """The whole crew, in the order in which they would take the test: the leader, then the best."""
    lost: set[int]
    """The keys of the crew's fighters who count as lost."""

    @property
    def tester(self) -> Tester | None:
        return next((one for one in self.testers if one.fighter.key not in self.lost), None)

    def is_due(self, lost: int) -> bool:
        return self.due_at <= lost < len(self.testers)

    def line(self, lost: int) -> str:
        """The line for a number of lost fighters. If the test is due, a tester's words follow."""
        count = f"{lost} of {len(self.testers)} {self.test.lost_word}"
        if lost < self.due_at:
            return f"{count}: {self.test.name} at {self.due_at}"
        return f"{count}: " if self.is_due(lost) else f"{count}: nobody is left"

    @property
    def due(self) -> bool:
        return self.is_due(len(self.lost))

    @property
    def words(self) -> str:
        return self.line(len(self.lost)) + (self.tester.words if self.due and self.tester else "")


def rout_of(board: Board, side: Side) -> Rout | None:
    """Where the side's rout test stands, or None if the campaign has no such test."""
    test = board.game.rout_test
    taps = markers_of(board).taps if test and test.not_while else 0
    return board.remember(("rout", side.pk, taps), lambda: _rout(board, side))


def _rout(board: Board, side: Side) -> Rout | None:
    game, test, crew = board.game, board.game.rout_test, who_fought(board, side)
    if not (test and (due_at := test.due_at(len(crew), board.campaign.rules))):
        return None
    leader = game.leader_among(muster_of(board, side).warband, crew)
    testers = []
    for fighter in board.rosters.fighters_of(side.warband):
        if fighter.key in crew:
            value = game.profile(board.rosters.fighter(fighter))[test.stat]
            testers.append(Tester(fighter, value, test.words(game.stats[test.stat], value)))

    def order(tester: Tester) -> tuple[bool, bool, int]:
        key = tester.fighter.key
        unable = any(markers_of(board).of(key).get(name) for name in test.not_while)
        return unable, key != leader, -tester.value

    testers.sort(key=order)
    lost = {key_of(line.fighter_id) for line in board.lines_of(side) if test.is_lost(line.facts)}
    return Rout(test, due_at, testers, lost)


def latest_rout_rolls(board: Board) -> dict[int | None, Roll]:
    """Each warband's latest rout test in the battle, by the warband's id."""
    if board.cache.rout_rolls is None:
        rolls = Roll.objects.filter(battle=board.battle, rule=ROUT, entry__void=None)
        board.cache.rout_rolls = {roll.warband_id: roll for roll in rolls.order_by("pk")}
    return board.cache.rout_rolls


def roll_rout_test(*, actor: Actor, side: Side) -> Board:
    with writing(actor) as journal:
        board = open_report(journal, side.battle_id)
        side = board.side(side)
        journal.may.roll_for(side.warband, board.sides).require()
        if not is_being_played(side.battle):
            raise Refused(f"The {board.game.words.battle} is over, so no test was rolled.")
        rout = rout_of(board, side)
        if not (rout and rout.due and (tester := rout.tester)):
            raise Refused(f"No test is due for {side}.")
        question = rout.test.roll(tester.words, tester.value, len(rout.testers) - len(rout.lost))
        row = audit(question, throw(question.sides), by_app=True)
        row.rule = row.question = ROUT
        row.changed = [f"{side} {rout.test.on_failing}"] if row.result == FAILED.id else []
        text = ". ".join([f"{side} {in_words(row)}", *row.changed])
        with journal.entry("roll", text, warband=side.warband, battle=side.battle) as entry:
            entry.body.roll = row
            if row.result == FAILED.id and rout.test.sets:
                entry.set(side, facts={**side.facts, rout.test.sets: True})
        board.cache.rout_rolls = None
    return board
