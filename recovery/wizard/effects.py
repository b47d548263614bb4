"""Writes a rule's effects to the game's rows, and says in words what each one changed.

A battle's step knows its fighter as they were mustered, and they may have changed since. So what it
counts is added to what is there today, and what it moves must still be there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.text import capfirst, get_text_list

from campaign.journal import EntryDraft
from campaign.models import Fighter, Line
from campaign.services.belongings import give_condition, remove_item
from campaign.services.status import change_status, is_hired, retire_if_due, tell_of_dying
from recovery.history.tales import CAPTURED_BY
from recovery.wizard.board import Board
from recovery.wizard.planning import Task
from recovery.wizard.warband_effects import write_to_warband
from rulesets.core import effects
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.ruleset import Ruleset

HURT_SINCE = "Hurt again since, and that recovery stands"


def write_effects(
    entry: EntryDraft,
    board: Board,
    task: Task,
    then: values.Fighter,
    found: Sequence[effects.Effect],
) -> Iterator[str]:
    """`then` is the fighter as the step knew them before these effects."""
    rosters, fighter = board.rosters, task.fighter
    was = rosters.fighter(fighter) if fighter else then
    for effect in _still_to_happen(board, task, found):
        match effect:
            case effects.Note(text):
                yield text
            case effects.Lose():
                yield from _lose(entry, board, task, effect)
                then = effects.apply(effect, then)
            case _ if isinstance(effect, effects.OnWarband):
                yield from write_to_warband(entry, board, task.warband, effect)
            case effects.Track(of=int(key)):
                yield from change(entry, board, rosters.fighters[key], effect)
            case effects.Become() if fighter:
                yield from _become(entry, board, fighter, then, effect)
            case _ if fighter:
                today = rosters.fighter(fighter)
                yield from change(entry, board, fighter, _as_of(board, effect, then, today))
                then = effects.apply(effect, then)
    if fighter:
        yield from retire_if_due(entry, rosters, fighter, was)
        tell_of_dying(entry, rosters, fighter, was)


def _still_to_happen(
    board: Board, task: Task, found: Sequence[effects.Effect]
) -> Sequence[effects.Effect]:
    """One who has been hurt in a later battle is left in the state that it put them in.

    Where a new wound starts recovery afresh, that goes for conditions too.
    """
    side, game = board.side_of(task.warband), board.game
    rest = [
        replace(each, values={k: v for k, v in each.values.items() if k in game.counts})
        if isinstance(each, effects.Track)
        else each
        for each in found
        if not (game.report.live and isinstance(each, effects.Gain | effects.Track))
    ]
    if not side or rest == list(found):
        return found
    if not Line.objects.filter(fighter=task.fighter, side__gt=side.pk, resolved=True).exists():
        return found
    said = not game.report.live or (task.step and HURT_SINCE in task.step.notes)
    return rest if said else [effects.Note(HURT_SINCE), *rest]


def _as_of(
    board: Board, effect: effects.Effect, then: values.Fighter, today: values.Fighter
) -> effects.Effect:
    game, battle = board.game, board.battle.key if board.battle else None
    match effect:
        case effects.Track(tracks):
            counted = tracks.keys() & game.counts.keys()
            changes = {name: (tracks[name] or 0) - then.tracks.get(name, 0) for name in counted}
            return replace(
                effect, values={**tracks, **game.add_counts(today.tracks, changes, battle)}
            )
        case effects.Promote() if today.type != then.type:
            return effects.Track({})
    return effect


def _lose(entry: EntryDraft, board: Board, task: Task, loss: effects.Lose) -> Iterator[str]:
    rosters, fighter = board.rosters, task.fighter
    if item := rosters.owned_by(task.warband).get(loss.item):
        before = fighter and rosters.fighter(fighter)
        remove_item(entry, rosters, item.key, loss.how)
        yield f"{item.name} is {loss.how}"
        if fighter and before:
            yield from _changes(board.game, before, rosters.fighter(fighter))


def change(
    entry: EntryDraft, board: Board, fighter: Fighter, effect: effects.Effect
) -> Iterator[str]:
    """Any effect on a fighter as they are today, short of a change of status."""
    rosters, game = board.rosters, board.game
    before = rosters.fighter(fighter)
    after = effects.apply(effect, before)
    entry.set(fighter, type=after.type, experience=after.experience, tracks=after.tracks)
    match effect:
        case effects.Gain(condition):
            give_condition(entry, rosters, fighter, condition)
            changes = _changes(game, before, after)
            said_by_those = changes and game.kind_of(condition).group == "advance"
            label, states = game.label(condition), game.allies.states if game.allies else ()
            named = f"Is now {label.lower()}" if label.lower() in states else label
            yield from changes if said_by_those else [named, *changes]
        case effects.Track(say=say) if say:
            yield say
        case effects.Experience():
            by = after.experience - before.experience
            yield f"{'Loses' if by < 0 else 'Gains'} {abs(by)} experience (now {after.experience})"
        case effects.Promote(type_):
            yield f"Becomes a {type_}"
        case effects.Bench(reason):
            bench(entry, board, fighter, reason)
            yield f"Misses this {game.words.battle}"


def _become(
    entry: EntryDraft, board: Board, fighter: Fighter, then: values.Fighter, effect: effects.Become
) -> Iterator[str]:
    rosters, status, kit = board.rosters, effect.status, effect.kit
    captor = rosters.known[effect.captor] if effect.captor else None
    if captor and captor.disbanded:
        yield f"Goes free, as {captor} has disbanded"
        return
    if captor and fighter.captor:
        yield f"Stays with {fighter.captor}, who hold them now"
        return
    if kit is effects.Kit.STASHED and is_hired(rosters.rules, fighter):
        kit = effects.Kit.KEPT
    holder = fighter.captor or fighter.warband
    moved = [item for item in rosters.items(fighter) if not board.game.is_permanent(item)]
    if kit is effects.Kit.LOST:
        # What they had then is lost, whoever in the warband has it now. Anything since is saved.
        owned = rosters.owned_by(fighter.warband)
        moved = [owned[item.key] for item in then.items if item.key in owned]
        for item in moved:
            remove_item(entry, rosters, item.key, "lost")
    rest = effects.Kit.STASHED if kit is effects.Kit.LOST else kit
    change_status(entry, rosters, fighter, status, kit=rest, captor=captor)
    if status != Status.ACTIVE:
        yield f"{CAPTURED_BY} {captor}" if captor else board.game.statuses[status].absence
    if moved and kit is not effects.Kit.KEPT:
        is_, goes = ("is", "goes") if len(moved) == 1 else ("are", "go")
        where = f"{is_} lost" if kit is effects.Kit.LOST else f"{goes} into the stash of {holder}"
        yield f"Their {get_text_list([item.name for item in moved], 'and')} {where}"


def _changes(game: Ruleset, before: values.Fighter, after: values.Fighter) -> list[str]:
    return list(map(capfirst, game.changes(before, after)))


def bench(entry: EntryDraft, board: Board, fighter: Fighter, reason: str) -> None:
    if side := board.side_of(fighter.warband):
        state = {"benched": True, "barred": reason, "facts": {}, "casualty": False}
        for line in board.lines_of(side, fighter):
            entry.set(line, **state)
            return
        board.lines.append(entry.create(Line, side=side, fighter=fighter, **state))
