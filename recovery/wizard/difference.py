"""Writing the difference that a change makes to the steps that have been played.

The battle is played again in memory, without the change and with it. A step that comes out the same
is left alone, a difference in its amounts is added, and one with another result is voided. Its dice
and choices are kept for when it is played again.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from campaign.journal import EntryDraft, Journal
from campaign.journal.purses import settle_up
from campaign.models import Fighter, Side, key_of
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.effects import change
from recovery.wizard.loading import reload
from recovery.wizard.musters import as_played, muster_of, outcome_of
from recovery.wizard.playing_again import go_through, play_again
from recovery.wizard.rewinding import rewind
from rulesets.core import fighters as values
from rulesets.core.effects import Experience, Promote
from rulesets.core.outcomes import Outcome
from rulesets.core.situation import Start


@dataclass(frozen=True)
class Before:
    starts: dict[int, Start]
    ended: set[int]
    """The keys of the steps that were done, and had their outcomes on record."""
    then: values.Warband
    today: values.Warband


@contextmanager
def with_the_difference(journal: Journal, board: Board, sides: Sequence[Side]) -> Iterator[None]:
    """Around a change that may bear on these sides' steps. Keep the board up to date inside it."""
    before = {
        side: Before(
            go_through(board, side, lambda step, _: outcome_of(board, step)),
            {
                step.key
                for step in board.steps_after(side)
                if step.done and step.outcome is not None
            },
            as_played(board, side),
            board.rosters.warband(side.warband),
        )
        for side in sides
        if side.state == Side.State.JOINED and not side.warband.disbanded
    }
    yield
    for side, was in before.items():
        _write(journal, board, side, was)
        _catch_up(journal, board, side, was)


def _write(journal: Journal, board: Board, side: Side, before: Before) -> None:
    while True:
        differing, amounts = _compare(board, side, before)
        if not differing:
            break
        names = "; ".join(f"{board.fighter_in(step) or side}: {step}" for step in differing)
        text = f"Voided what now comes out differently, keeping its dice: {names}"
        rewind(journal, {key_of(step.opened_id) for step in differing}, text, battle=side.battle)
        reload(board)
    for step, outcome in amounts:
        _amend(journal, board, side, step, outcome)


def _compare(
    board: Board, side: Side, before: Before
) -> tuple[list[Step], list[tuple[Step, Outcome]]]:
    """The steps with another result, and those with other amounts."""
    differing, amounts = [], []

    def judge(step: Step, start: Start) -> Outcome | None:
        outcome, was = outcome_of(board, step), before.starts.get(step.key, start)
        if not step.done:
            # One that a void has reopened goes on from its snapshot, which may be out of date.
            stale = start != (step.start if step.key in before.ended else was)
            differing.extend([step] * stale)
            return None if stale else outcome
        if start == was:
            return outcome
        old, new = play_again(board, side, step, was), play_again(board, side, step, start)
        if new and old == new:
            return outcome
        if new is None or new.results != (old or outcome).results:
            differing.append(step)
            return None
        amounts.append((step, amended := outcome.amended(old or outcome, new)))
        return amended

    planned = go_through(board, side, judge)
    dropped = before.starts.keys() - planned.keys()
    return differing + [step for step in board.steps_after(side) if step.key in dropped], amounts


def _amend(journal: Journal, board: Board, side: Side, step: Step, outcome: Outcome) -> None:
    was, fighter, money = outcome_of(board, step), board.fighter_in(step), board.game.words.money
    with journal.entry(
        "difference", warband=side.warband, fighter=fighter, battle=side.battle, automatic=True
    ) as entry:
        said: list[str] = []
        if fighter and not board.rosters.fighter(fighter).gone:
            said += _amend_fighter(entry, board, side, fighter, was, outcome)
        if credits := outcome.credits - was.credits:
            said += [f"{credits:+} {money}", *settle_up(entry, side, credits, money)]
        note = ", ".join(said) or "no change, as they have left"
        entry.set(step, outcome=outcome, notes=[*step.notes, f"Corrected: {note}"])
        entry.body.text = f"{fighter or side}, {step}: {note}"
    board.worked.outcomes[step.key] = outcome


def _amend_fighter(
    entry: EntryDraft, board: Board, side: Side, fighter: Fighter, was: Outcome, now: Outcome
) -> Iterator[str]:
    earned = now.earned - was.earned
    if gained := now.experience - was.experience:
        yield f"{gained:+} experience"
    for effect in (Experience(earned), Experience(gained - earned, earns_advances=False)):
        list(change(entry, board, fighter, effect))
    mustered = muster_of(board, side).warband.fighter(fighter.key)
    if mustered and now.type != was.type and fighter.type == (was.type or mustered.type):
        yield from change(entry, board, fighter, Promote(now.type or mustered.type))


def _catch_up(journal: Journal, board: Board, side: Side, before: Before) -> None:
    """What the change means for fighters who have moved on since, and for the side's rating."""
    game, after = board.game, as_played(board, side)
    for was, now in zip(before.then.fighters, after.fighters, strict=False):
        row, earlier = board.rosters.fighters.get(now.key), before.today.fighter(now.key)
        if not (game.advancement and row and earlier) or was == now:
            continue
        today = board.rosters.fighter(row)
        for effect in () if today.gone else game.advancement.catch_up((was, now), (earlier, today)):
            with journal.entry(
                "difference", warband=side.warband, fighter=row, battle=side.battle, automatic=True
            ) as entry:
                entry.body.text = f"{row}: {', '.join(change(entry, board, row, effect))}"
    if side.finished:
        rating = max(0, side.rating_after + game.rating(after) - game.rating(before.then))
        text = f"The rating of {side} after the {game.words.battle} is now {rating}"
        with journal.entry(
            "difference", text, warband=side.warband, battle=side.battle, automatic=True
        ) as entry:
            entry.set(side, rating_after=rating)
