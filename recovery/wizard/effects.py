"""Writes a rule's effects to today's rows, and says in words what each one changed.

A battle's step knows its fighter as they were mustered, and they may have changed since. So what it
counts is added to what is there today, what it moves must still be there, and what later play has
overtaken is left alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from campaign.journal import EntryDraft
from campaign.models import Condition, Fighter, Line, Warband
from campaign.services.belongings import give_condition, remove_item, restore_condition
from campaign.services.reviving import revive
from campaign.services.status import change_status, move_kit, notify_if_dying, retire_if_due
from recovery.captives.deals import take_out_of_deal
from recovery.history.narrator import Narrator
from recovery.wizard.board import Board
from recovery.wizard.later_play import note_overtaken, overtaken_tracks
from recovery.wizard.planning import Task
from recovery.wizard.warband_effects import write_to_warband
from rulesets.core import effects
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Facts
from rulesets.core.game import EXPERIENCE, RECORDS
from rulesets.core.notes import Note, Topic


def write_effects(
    entry: EntryDraft,
    board: Board,
    task: Task,
    then: values.Fighter,
    found: Sequence[effects.Effect],
    earlier: Sequence[effects.Effect],
) -> Iterator[Note]:
    """Write a step's new effects, yielding a note of what each changed.

    `then` is the fighter as the step knew them after its `earlier` effects, and before these.
    """
    rosters, fighter = board.rosters, task.fighter
    was = rosters.fighter(fighter) if fighter else then
    for position, effect in enumerate(found):
        match effect:
            case Note():
                yield effect
            case effects.Remember():
                pass  # A memo is stored with its step.
            case effects.ToOthers():
                yield from _write_to_others(entry, board, task.warband, effect)
            case effects.OnWarband():
                before = [*earlier, *found[:position]]
                yield from write_to_warband(entry, board, task, effect, before)
            case _:
                yield from _write_to_one(entry, board, task.warband, fighter, then, effect)
        then = effects.apply(effect, then)
    if fighter:
        retired = retire_if_due(entry, rosters, fighter, was)
        yield from (Note(text, Topic.STATUS, about=values.Status.RETIRED) for text in retired)
        notify_if_dying(entry, rosters, fighter, was)


def _write_to_others(
    entry: EntryDraft, board: Board, warband: Warband, sent: effects.ToOthers
) -> list[Note]:
    """Write an effect to each fighter that it was sent to, and tell it once."""
    rows = board.rosters.fighters
    said = [
        list(_write_to_one(entry, board, warband, rows[then.key], then, sent.effect))
        for then in sent.fighters
        if then.key in rows
    ]
    return sent.with_names(said[0] if said else ())


def _write_to_one(
    entry: EntryDraft,
    board: Board,
    warband: Warband,
    fighter: Fighter | None,
    then: values.Fighter,
    effect: effects.Effect,
) -> Iterator[Note]:
    match effect:
        case effects.Lose():
            yield from _lose_item(entry, board, warband, fighter, effect)
        case _ if fighter is None:
            raise TypeError(f"A step with no fighter cannot apply {effect}.")
        case effects.Become():
            yield from _write_fate(entry, board, fighter, then, effect)
        case effects.Revive(with_kit):
            yield Note(revive(entry, board.rosters, fighter, with_kit=with_kit))
        case _:
            yield from write_to_fighter(entry, board, fighter, then, effect)


def write_to_fighter(
    entry: EntryDraft, board: Board, fighter: Fighter, then: values.Fighter, effect: effects.Effect
) -> Iterator[Note]:
    """Write any effect on a fighter, short of a change of status, and yield its notes."""
    game, today = board.game, board.rosters.fighter(fighter)
    moved_on = board.corrected or _progress(today) != _progress(then)
    match effect:
        case effects.Gain(condition):
            is_record = game.kind_of(condition).group == "record"
            if is_record and moved_on and RECORDS in overtaken_tracks(board, fighter):
                note_overtaken(entry, fighter)
            elif is_record or not _restore_voided_condition(entry, board, fighter, condition):
                give_condition(entry, board.rosters, fighter, condition)
        case effects.Track(tracks):
            counted = tracks.keys() & game.counts.keys()
            sums = {name: (tracks[name] or 0) - then.tracks.get(name, 0) for name in counted}
            others = {name: value for name, value in tracks.items() if name not in counted}
            adjust_tracks(entry, board, fighter, sums, others, moved_on=moved_on)
        case effects.Experience(earns_advances=earns):
            gained = effects.apply(effect, then).experience - then.experience
            sums = {EXPERIENCE: gained, effects.EARNED: gained * earns}
            adjust_tracks(entry, board, fighter, sums, moved_on=False)
        case effects.Promote(type_):
            if today.type != then.type:
                return
            entry.set(fighter, type=type_)
        case effects.Bench(reason):
            bench(entry, board, fighter, reason)
        case effects.Revalue(by):
            entry.set(fighter, cost=max(fighter.cost + by, 0))
        case _:
            raise TypeError(f"Nothing writes {effect} to a fighter.")
    yield from Narrator(board.rosters, fighter.warband).notes(today, effect)


def _progress(fighter: values.Fighter) -> tuple[Facts, int]:
    """The parts of a fighter that show whether they have changed since a step saw them."""
    return fighter.tracks, len(fighter.conditions)


def adjust_tracks(
    entry: EntryDraft,
    board: Board,
    fighter: Fighter,
    sums: Mapping[str, int],
    tracks: Facts | None = None,
    *,
    moved_on: bool = True,
) -> None:
    """Add `sums` to a fighter's experience and counts, and set `tracks`, unless overtaken.

    `moved_on` is false when the fighter is known not to have changed since, which saves looking.
    """
    sums = {name: amount for name, amount in sums.items() if amount}
    tracks = {name: to for name, to in (tracks or {}).items() if to != fighter.tracks.get(name)}
    for name in board.game.battle_marks:
        if board.battle and fighter.tracks.get(name, 0) > board.battle.key:
            tracks.pop(name, None)
    overtaken = overtaken_tracks(board, fighter) if moved_on else set()
    if not overtaken.isdisjoint({*sums, *tracks}):
        note_overtaken(entry, fighter)
    changed = {name: to for name, to in tracks.items() if name not in overtaken}
    changed |= board.game.add_counts(
        {**fighter.tracks, EXPERIENCE: fighter.experience},
        {name: amount for name, amount in sums.items() if name not in overtaken},
        board.battle.key if board.battle else None,
    )
    experience = changed.pop(EXPERIENCE, fighter.experience) or 0
    after = effects.apply(effects.Track(changed), values.Fighter(tracks=fighter.tracks))
    entry.set(fighter, experience=experience, tracks=after.tracks)


def _restore_voided_condition(
    entry: EntryDraft, board: Board, fighter: Fighter, condition: values.Condition
) -> bool:
    """Restore a like condition that a correction voided, and return whether there was one.

    A result that comes out again is the same one, with any name or ruling that it had since.
    """
    if not board.corrected:
        return False
    alike = Condition.with_void.filter(
        void=True,
        fighter=fighter,
        cause__battle=board.battle,
        name=condition.name,
        target=condition.target,
    )
    for row in alike.exclude(cause__action="ruling").order_by("pk"):
        if row.modifiers == condition.modifiers and condition.about in ("", row.about):
            restore_condition(entry, board.rosters, row)
            return True
    return False


def _lose_item(
    entry: EntryDraft, board: Board, warband: Warband, fighter: Fighter | None, loss: effects.Lose
) -> Iterator[Note]:
    """Remove a lost item if the warband still owns it, and yield the notes."""
    rosters = board.rosters
    if item := rosters.owned_by(warband).get(loss.item):
        before = rosters.fighter(fighter) if fighter else values.Fighter()
        remove_item(entry, rosters, item.key, loss.how)
        if item in before.items:
            yield from Narrator(rosters, warband).notes(before, loss)
        else:
            yield Note(f"{item.name} is {loss.how}")


def _write_fate(
    entry: EntryDraft, board: Board, fighter: Fighter, then: values.Fighter, fate: effects.Become
) -> Iterator[Note]:
    """Write a fighter's death, capture or other change of status, and move their kit."""
    rosters, today = board.rosters, board.rosters.fighter(fighter)
    captor = rosters.known[fate.captor] if fate.captor else None
    if captor and captor.disbanded:
        yield Note(f"Goes free, as {captor} has disbanded")
        return
    if captor and fighter.captor and not board.corrected:
        yield Note(f"Stays with {fighter.captor}, who hold them now")
        return
    if today.gone and not then.gone:
        if not captor:
            note_overtaken(entry, fighter)
        yield from Narrator(board.rosters, fighter.warband).notes(then, fate)
        return
    holder = rosters.known.get(then.captor or 0, fighter.warband)
    kit, items = fate.kit, today.items
    if kit is effects.Kit.LOST and not board.corrected:
        # What they had then is lost, whoever in the warband has it now. Anything since is saved.
        owned = rosters.owned_by(fighter.warband)
        kit = effects.Kit.STASHED
        items = tuple(owned[item.key] for item in then.items if item.key in owned)
        for item in items:
            remove_item(entry, rosters, item.key, "lost")
    move_kit(entry, rosters, fighter, kit, fighter.warband if holder.disbanded else holder)
    # In a corrected battle, `captures.py` decides who is held once the swaps are known.
    if not (board.corrected and fate.status in ON_THE_BOOKS):
        if board.corrected and fighter.captor:
            entry.details += take_out_of_deal(entry, fighter)
        change_status(entry, rosters, fighter, fate.status, captor=captor)
    yield from Narrator(board.rosters, fighter.warband).notes(replace(then, items=items), fate)


def bench(entry: EntryDraft, board: Board, fighter: Fighter, reason: str) -> None:
    """Put in the battle's report that the fighter may take no part, and why."""
    if side := board.side_of(fighter.warband):
        state = {"benched": True, "barred": reason, "facts": {}, "casualty": False}
        for line in board.lines_of(side, fighter):
            entry.set(line, **state)
            return
        board.lines.append(entry.create(Line, side=side, fighter=fighter, **state))
