"""What an effect does to a fighter or their warband, in words."""

from collections.abc import Iterator, Sequence

from django.utils.text import capfirst, get_text_list

from campaign.models import Warband
from campaign.services.status import parted_with
from recovery.history.tales import CAPTURED_BY
from recovery.wizard.board import Board
from rulesets.core import effects
from rulesets.core.fighters import Condition, Fighter, Status
from rulesets.core.ruleset import Ruleset


def notes_for(
    board: Board, warband: Warband, fighter: Fighter, found: Sequence[effects.Effect]
) -> list[str]:
    """A step's notes, from all its effects and the fighter with which it began."""
    notes: list[str] = []
    for effect in found:
        notes += in_words(board, warband, fighter, effect)
        fighter = effects.apply(effect, fighter)
    return notes


def in_words(
    board: Board, warband: Warband, before: Fighter, effect: effects.Effect
) -> Iterator[str]:
    game, after = board.game, effects.apply(effect, before)
    match effect:
        case effects.Note(text) | effects.Track(say=text) | effects.Rework(say=text) if text:
            yield text
        case effects.Gain(condition):
            yield from _gain(game, condition, before, after)
        case effects.Experience():
            by = after.experience - before.experience
            yield f"{'Loses' if by < 0 else 'Gains'} {abs(by)} experience (now {after.experience})"
        case effects.Promote(type_):
            yield f"Becomes a {board.rosters.rules.type_by_id(type_).name}"
        case effects.Bench():
            yield f"Misses this {game.words.battle}"
        case effects.Lose(key, how):
            yield from (f"{item.name} is {how}" for item in before.items if item.key == key)
            yield from map(capfirst, game.changes(before, after))
        case effects.Become():
            yield from _fate(board, warband, before, effect)
        case _:
            yield from _takings(game, effect)


def purse_in_words(change: int, money: str) -> str:
    return f"The purse {'gains' if change > 0 else 'pays out'} {abs(change)} {money}"


def _takings(game: Ruleset, effect: effects.Effect) -> Iterator[str]:
    match effect:
        case effects.Pay(amount) if amount:
            yield purse_in_words(amount, game.words.money)
        case effects.Stow(item):
            yield f"{item.name} goes to the stash"
        case effects.Bargain(name, price):
            cost = f", for {price} {game.words.money}" if price else ", free"
            yield f"On offer: {name}{'' if price is None else cost}"
        case effects.Claim(name, income):
            yield f"Claims {name}, which earns {income}"


def _gain(game: Ruleset, condition: Condition, before: Fighter, after: Fighter) -> list[str]:
    changes = list(map(capfirst, game.changes(before, after)))
    if changes and game.kind_of(condition).group == "advance":
        return changes
    label, states = game.label(condition), game.allies.states if game.allies else ()
    return [f"Is now {label.lower()}" if label.lower() in states else label, *changes]


def _fate(board: Board, warband: Warband, before: Fighter, fate: effects.Become) -> Iterator[str]:
    known = board.rosters.known
    if fate.captor:
        yield f"{CAPTURED_BY} {known[fate.captor]}"
    elif fate.status != Status.ACTIVE:
        yield board.game.statuses[fate.status].absence
    if moved := [item.name for item in parted_with(board.rosters.rules, before, fate.kit)]:
        is_, goes = ("is", "goes") if len(moved) == 1 else ("are", "go")
        stash = f"{goes} into the stash of {known.get(before.captor or 0, warband)}"
        where = f"{is_} lost" if fate.kit is effects.Kit.LOST else stash
        yield f"Their {get_text_list([*moved], 'and')} {where}"
