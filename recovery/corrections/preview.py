"""What a correction would change, in words: it is made, read off, and taken back."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from campaign.errors import Refused
from campaign.journal import Journal
from campaign.models import Entry, Side, id_of
from campaign.services.status import describe
from recovery.wizard.board import Board
from recovery.wizard.loading import reload
from recovery.wizard.musters import outcome_of
from recovery.wizard.planning import tasks_of
from rulesets.core import fighters as values

PLAYED = ("roll", "choice", "step", "swap", "finish", "difference")
"""What playing a battle again does over."""


class Unconfirmed(Refused):
    """Raised in place of a change, until the one who makes it has read what it comes to."""

    def __init__(self, said: list[str], changes: list[str]) -> None:
        super().__init__("Nothing has changed yet. Read what this comes to, and confirm it.")
        self.said, self.changes = said, changes
        self.digest = hashlib.sha256(ascii((said, changes)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Picture:
    warband: values.Warband
    credits: int
    shortfall: int
    due: dict[str, int | None]
    """What is to be rolled, in words, and for whom."""
    done: dict[str, str]
    """What each step came to, by slot."""
    bargains: int


@contextmanager
def previewed(journal: Journal, board: Board, seen: str | None) -> Iterator[list[str]]:
    """`seen` is the digest of the preview that was read. The list ends up with the changes."""
    before, written = {side.pk: _picture(board, side) for side in board.sides}, len(journal.entries)
    changes: list[str] = []
    yield changes
    journal.flush()
    reload(board)
    entries = journal.entries[written:]
    for side in board.sides[: len(before)]:
        changes += _changes(board, before[side.pk], _picture(board, side))
    changes += (f"Also voids: {each}" for each in voided_by(entries) if _goes_further(board, each))
    preview = Unconfirmed([str(each) for each in entries[:1]], changes)
    if seen not in (None, preview.digest):
        raise preview


def voided_by(entries: Iterable[Entry]) -> list[Entry]:
    ids = [id_of(each.campaign_id, number) for each in entries for number in each.data.voids]
    return sorted(Entry.objects.in_bulk(ids).values(), key=lambda each: each.pk)


def _goes_further(board: Board, entry: Entry) -> bool:
    return entry.battle_id != board.sides[0].battle_id or entry.action not in PLAYED


def _picture(board: Board, side: Side) -> Picture:
    tasks = tasks_of(board, side.warband) if side.fixed else []
    return Picture(
        board.rosters.warband(side.warband),
        side.warband.credits,
        side.shortfall,
        {
            f"{task.plan.title}, for {task.fighter or side}": task.fighter.key
            if task.fighter
            else None
            for task in tasks
            if task.due and not task.waits
        },
        {
            step.slot: (
                f"{step}, for {board.fighter_in(step) or side}, "
                f"which said “{'. '.join(step.notes)}”"
            )
            for step in board.steps_after(side)
            if step.done
        },
        sum(len(outcome_of(board, step).bargains) for step in board.steps_after(side)),
    )


def _changes(board: Board, was: Picture, now: Picture) -> Iterator[str]:
    name, money = now.warband.name, board.game.words.money
    yield from (f"Undone: {each}" for slot, each in was.done.items() if slot not in now.done)
    for fighter in now.warband.fighters:
        if (earlier := was.warband.fighter(fighter.key)) and earlier != fighter:
            yield from _of_fighter(board, earlier, fighter, rolling=fighter.key in now.due.values())
    if now.credits != was.credits:
        yield f"The purse of {name} goes from {was.credits} to {now.credits} {money}"
    if now.shortfall > was.shortfall:
        yield f"{name} cannot cover {now.shortfall - was.shortfall} {money} more, which is noted"
    elif now.shortfall < was.shortfall:
        yield f"{was.shortfall - now.shortfall} {money} make up what {name} could not cover before"
    stash = ([item.name for item in each.warband.stash] for each in (was, now))
    yield from _gains_and_losses(f"The stash of {name}", *stash)
    lands = ([land.name for land in each.warband.territories] for each in (was, now))
    yield from _gains_and_losses(name, *lands)
    if now.bargains != was.bargains:
        yield f"Offers to {name} go from {was.bargains} to {now.bargains}. Purchases stand"
    yield from (f"To be rolled: {each}" for each in now.due if each not in was.due)
    yield from (f"No longer to be rolled: {each}" for each in was.due if each not in now.due)


def _of_fighter(
    board: Board, was: values.Fighter, now: values.Fighter, *, rolling: bool
) -> Iterator[str]:
    """The state of one who is still `rolling` is not known yet."""
    game, name = board.game, now.name
    if (now.status, now.captor) != (was.status, was.captor):
        yield f"{name} {describe(game, now.status, board.rosters.known.get(now.captor or 0))}"
    if gained := now.experience - was.experience:
        more = "gains" if gained > 0 else "loses"
        yield f"{name} {more} {abs(gained)} experience, and has {now.experience}"
    if now.type != was.type:
        yield f"{name} is now a {now.type}"
    had, has = (
        [game.spoken(c) for c in each.conditions if game.kind_of(c).group != "record"]
        + [item.name for item in each.items]
        for each in (was, now)
    )
    yield from _gains_and_losses(name, had, has)
    if (state := _state(board, now)) != _state(board, was) and not (now.gone or rolling):
        yield f"{name}: {state or 'fit'} (was {_state(board, was) or 'fit'})"


def _state(board: Board, fighter: values.Fighter) -> str:
    game = board.game
    coming = game.calendar.outlook(fighter) if game.calendar else []
    dates = (f"{each.text} on {board.campaign.date_of(each.day)}" for each in coming)
    unfit = "" if game.statuses[fighter.status].absence else game.unfit(fighter)
    return ", ".join(filter(None, [unfit, *game.tags(fighter), *dates]))


def _gains_and_losses(name: str, had: list[str], has: list[str]) -> Iterator[str]:
    for verb, more, fewer in (("no longer has", had, has), ("now has", has, had)):
        if things := list((Counter(more) - Counter(fewer)).elements()):
            yield f"{name} {verb} {', '.join(things)}"
