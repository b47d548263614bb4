"""Writing the difference that a change makes to the steps that have been played.

The battle is played again in memory, without the change and with it. A step that comes out the same
is left alone, a difference in its amounts is added, and one with another result is voided. Its dice
and choices are kept for when it is played again.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from campaign.journal import EntryDraft, Journal
from campaign.journal.purses import settle_up
from campaign.models import Fighter, Side, key_of
from recovery.models import Step
from recovery.wizard.board import Board
from recovery.wizard.effects import change
from recovery.wizard.loading import reload
from recovery.wizard.musters import as_played, muster_of, outcome_of
from recovery.wizard.playing_again import as_far_as_the_fate, go_through, play_again
from recovery.wizard.rewinding import rewind
from recovery.wizard.situation import situation_of
from rulesets.core import fighters as values
from rulesets.core.effects import EARNED, Experience, Promote, Track
from rulesets.core.outcomes import Outcome
from rulesets.core.situation import Start

CORRECTED = "Corrected to"


@dataclass(frozen=True)
class Before:
    starts: dict[int, Start]
    ended: set[int]
    """The keys of the steps that were done, and had their outcomes on record."""
    then: values.Warband
    today: values.Warband


class Compared(NamedTuple):
    starts: dict[int, Start]
    differing: list[Step]
    """Those with another result."""
    amounts: list[tuple[Step, Outcome]]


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
    for side in (side for side in before if side in board.sides):
        was = before[side]
        _write(journal, board, side, was)
        _catch_up(journal, board, side, was)


def _write(journal: Journal, board: Board, side: Side, before: Before) -> None:
    while differing := (compared := _compare(board, side, before)).differing:
        _void(journal, board, side, differing, compared.starts)
    for step, outcome in compared.amounts:
        _amend(journal, board, side, step, outcome)
    for step in board.steps_after(side):
        if not step.done and key_of(step.fighter_id) in situation_of(board, side.warband).left:
            _close(journal, board, side, step)


def _void(
    journal: Journal, board: Board, side: Side, steps: list[Step], starts: dict[int, Start]
) -> None:
    """A capture that stands is left, and so is any ransom. The step goes on from there."""
    cuts = {
        step.key: cut
        for step in steps
        if step.key in starts and outcome_of(board, step).status
        if (cut := as_far_as_the_fate(board, step, starts[step.key]))
    }
    targets = {cuts[step.key][0] if step.key in cuts else key_of(step.opened_id) for step in steps}
    names = "; ".join(f"{board.fighter_in(step) or side}: {step}" for step in steps)
    text = f"Voided what now comes out differently, keeping its dice: {names}"
    rewind(journal, targets, text, battle=side.battle)
    reload(board)
    for step in board.steps_after(side):
        if step.key in cuts:
            _amend(journal, board, side, step, cuts[step.key][1], snapshot=starts[step.key])
    reload(board)


def _close(journal: Journal, board: Board, side: Side, step: Step) -> None:
    fighter, note = board.fighter_in(step), "Rolls no more, having left since"
    with _entry(journal, side, fighter, f"{fighter}, {step}: {note.lower()}") as entry:
        entry.set(step, done=True, chooser=None, notes=[*step.notes, note])
        if line := board.line_of(step):
            entry.set(line, resolved=True)


def _entry(
    journal: Journal, side: Side, fighter: Fighter | None, text: str = ""
) -> AbstractContextManager[EntryDraft]:
    return journal.entry(
        "difference",
        text,
        warband=side.warband,
        fighter=fighter,
        battle=side.battle,
        automatic=True,
    )


def _compare(board: Board, side: Side, before: Before) -> Compared:
    differing, amounts = [], []

    def judge(step: Step, start: Start) -> Outcome | None:
        outcome, was = outcome_of(board, step), before.starts.get(step.key, start)
        if not step.done:
            # One that a void has reopened goes on from its snapshot, which may be out of date.
            if start != step.start and (start != was or step.key in before.ended):
                differing.append(step)
                return None
            return outcome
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

    starts = go_through(board, side, judge)
    dropped = before.starts.keys() - starts.keys()
    differing += (step for step in board.steps_after(side) if step.key in dropped)
    return Compared(starts, differing, amounts)


def _amend(
    journal: Journal, board: Board, side: Side, step: Step, outcome: Outcome, **more: Start
) -> None:
    was, fighter, money = outcome_of(board, step), board.fighter_in(step), board.game.words.money
    with _entry(journal, side, fighter) as entry:
        said = list(_amend_fighter(entry, board, side, fighter, was, outcome)) if fighter else []
        if credits := outcome.credits - was.credits:
            said += [f"{credits:+} {money}", *settle_up(entry, side, credits, money)]
        said += _bargains(was, outcome)
        note = ", ".join(said or outcome.working) or "it goes on as the report now stands"
        notes = _corrected(board, step, outcome)
        entry.set(step, outcome=outcome, memo=outcome.memo, notes=notes, **more)
        entry.body.text = f"{fighter or side}, {step}: {note}"
    board.worked.outcomes[step.key] = outcome


def _bargains(was: Outcome, now: Outcome) -> list[str]:
    more = len(now.bargains) - len(was.bargains)
    return [f"{abs(more)} {'more' if more > 0 else 'fewer'} on offer"] if more else []


def _corrected(board: Board, step: Step, outcome: Outcome) -> list[str]:
    """Its notes, ending with what it comes to now, however often it has been corrected."""
    totals = {
        "experience": outcome.experience,
        board.game.words.money: outcome.credits,
        "on offer": len(outcome.bargains),
    }
    said = [
        f"{each:+} {name}"
        for name, each in (totals | outcome.counts).items()
        if each and name != EARNED
    ]
    notes = [note for note in step.notes if not note.startswith(CORRECTED)]
    total = f"{CORRECTED} {', '.join(said) or 'nothing'} in all"
    return [*notes, ". ".join([total, *outcome.working])] if step.done else notes


def _amend_fighter(
    entry: EntryDraft, board: Board, side: Side, fighter: Fighter, was: Outcome, now: Outcome
) -> Iterator[str]:
    gained, counts = now.experience - was.experience, now.counts_since(was)
    tracks = board.game.add_counts(fighter.tracks, counts, side.battle.key)
    for effect in (Experience(gained, earns_advances=False), Track(tracks)):
        list(change(entry, board, fighter, effect))
    changes = {"experience": gained, **counts}
    yield from (f"{each:+} {name}" for name, each in changes.items() if each and name != EARNED)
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
            with _entry(journal, side, row) as entry:
                entry.body.text = f"{row}: {', '.join(change(entry, board, row, effect))}"
    if side.finished:
        rating = max(0, side.rating_after + game.rating(after) - game.rating(before.then))
        text = f"The rating of {side} after the {game.words.battle} is now {rating}"
        with _entry(journal, side, None, text) as entry:
            entry.set(side, rating_after=rating)
