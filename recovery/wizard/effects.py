"""Writes a rule's effects to the game's rows, and says in words what each one changed."""

from collections.abc import Iterator

from campaign.journal import EntryDraft
from campaign.models import Fighter, Line, Warband
from campaign.services.belongings import give_condition, remove_item, stash_item
from campaign.services.status import change_status
from recovery.wizard.board import Board
from rulesets.core import effects
from rulesets.core import fighters as values
from rulesets.core.fighters import Status
from rulesets.core.ruleset import Ruleset


def write(
    entry: EntryDraft,
    board: Board,
    warband: Warband,
    fighter: Fighter | None,
    effect: effects.Effect,
) -> Iterator[str]:
    rosters = board.rosters
    match effect:
        case effects.Note(text):
            yield text
        case effects.Pay(amount, fine):
            before = warband.credits
            entry.pay(warband, max(amount, -before) if fine else amount)
            money = board.game.words.money
            yield f"{warband.credits - before:+} {money} ({before} to {warband.credits})"
        case effects.Use(key, gone):
            if gone:
                remove_item(entry, rosters, key, gone)
            else:
                stash_item(entry, rosters, key)
        case effects.Track(of=int(key)):
            yield from _change(entry, board, rosters.fighters[key], effect)
        case _ if fighter:
            yield from _change(entry, board, fighter, effect)


def _change(
    entry: EntryDraft, board: Board, fighter: Fighter, effect: effects.Effect
) -> Iterator[str]:
    rosters, game = board.rosters, board.game
    before = rosters.fighter(fighter)
    after = effects.apply(effect, before)
    captor = rosters.known[after.captor] if after.captor else None
    if captor and captor.disbanded:
        yield f"Goes free, as {captor} has disbanded"
        return
    entry.set(fighter, type=after.type, experience=after.experience, tracks=after.tracks)
    match effect:
        case effects.Gain(condition):
            give_condition(entry, rosters, fighter, condition)
            unnamed = game.kind_of(condition).asks and not condition.about
            yield game.label(condition) + (" (to be named)" if unnamed else "")
            yield from _characteristics(game, before, after)
        case effects.Track(say=say) if say:
            yield say
        case effects.Experience():
            yield f"Experience {before.experience} to {after.experience}"
        case effects.Promote(type_):
            yield f"Now a {type_}"
        case effects.Become(status, kit):
            carried = ", ".join(item.name for item in before.items)
            holder = fighter.captor or fighter.warband
            change_status(entry, rosters, fighter, status, kit=kit, captor=captor)
            if status != Status.ACTIVE:
                yield f"Captured by {captor}" if captor else game.statuses[status].absence
            if carried and kit is not effects.Kit.KEPT:
                yield (
                    f"{carried} lost"
                    if kit is effects.Kit.LOST
                    else f"{carried} to the stash of {holder}"
                )
        case effects.Bench(reason):
            bench(entry, board, fighter, reason)
            yield f"Misses this {game.words.battle}"


def _characteristics(game: Ruleset, before: values.Fighter, after: values.Fighter) -> Iterator[str]:
    was = game.profile(before)
    for name, value in game.profile(after).items():
        if value != was[name]:
            yield f"{game.stats[name].label} {was[name]} to {value}"


def bench(entry: EntryDraft, board: Board, fighter: Fighter, reason: str) -> None:
    if side := board.side_of(fighter.warband):
        state = {"benched": True, "barred": reason, "facts": {}, "casualty": False}
        for line in board.lines_of(side, fighter):
            entry.set(line, **state)
            return
        board.lines.append(entry.create(Line, side=side, fighter=fighter, **state))
