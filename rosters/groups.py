"""Sorts a roster's fighters into groups, in a game that has them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rosters.roster import ListedFighter, Roster
from rosters.spelling import words
from rulesets.core.groups import stem_of
from rulesets.core.limits import LONGEST_NAME
from rulesets.core.ruleset import Ruleset

PROMOTED = "promoted"
"""What the Group column has for one who has risen out of the ranks."""
RISEN = {PROMOTED, "hero"}


def says_promoted(text: str) -> bool:
    return not RISEN.isdisjoint(words(text))


def numbered(name: str, count: int) -> list[str]:
    """The names of the men whom one row stands for: "The Watch 1", "The Watch 2"."""
    if count == 1:
        return [name]
    return [f"{name[: LONGEST_NAME - 4]} {number}" for number in range(1, count + 1)]


def grouped(roster: Roster, game: Ruleset) -> Roster:
    """The roster with its groups numbered from 1, and their men named. Those unlike are parted."""
    units: list[list[ListedFighter]] = []
    fighters = [_placed(fighter, units, game) for fighter in roster.fighters]
    names = {str(number): iter(_names(men)) for number, men in enumerate(units, 1)}
    named = (replace(man, name=next(names[man.group])) if man.group else man for man in fighters)
    return replace(roster, fighters=tuple(named))


def _placed(man: ListedFighter, units: list[list[ListedFighter]], game: Ruleset) -> ListedFighter:
    kind = game.types.get(man.type or "")
    if kind and not kind.group:
        return replace(man, group="")
    if kind and man.group == "":
        doubt = "One who has skills may have been promoted. If so, tick that below."
        doubts = [doubt] if any(game.kind_of(had).asks for had in man.conditions) else []
        man = replace(man, group=f"alone {len(units)}", doubts=(*man.doubts, *doubts))
    return _in_a_unit(man, units) if man.group else man


def _in_a_unit(man: ListedFighter, units: list[list[ListedFighter]]) -> ListedFighter:
    """Adds a man to the unit of his label and his like, and gives him its number for a label."""
    fellows = [men for men in units if (men[0].group, men[0].type) == (man.group, man.type)]
    unit = next((men for men in fellows if _shared(men[0]) == _shared(man)), [])
    if not unit:
        units.append(unit)
    unit.append(man)
    doubts = man.doubts
    if fellows and len(unit) == 1:
        doubts += (f"Differs from {fellows[0][0].name}, and so starts another group.",)
    number = next(number for number, men in enumerate(units, 1) if men is unit)
    return replace(man, group=str(number), doubts=doubts)


def _shared(man: ListedFighter) -> tuple[object, ...]:
    return man.stats, man.experience, man.conditions, sorted(item.name for item in man.equipment)


def _names(men: Sequence[ListedFighter]) -> list[str]:
    names = [man.name for man in men]
    return numbered(names[0], len(names)) if len(set(names)) == 1 else names


def as_rows(fighters: Sequence[ListedFighter]) -> Iterator[tuple[ListedFighter, int]]:
    """Each fighter with a count of 1, but a group as one row if its men differ only by number."""
    groups: dict[str, list[ListedFighter]] = {}
    for fighter in fighters:
        if fighter.group:
            groups.setdefault(fighter.group, []).append(fighter)
    for fighter in fighters:
        men = groups.get(fighter.group or "", [fighter])
        stem = stem_of(men[0].name)
        if len(men) == 1:
            yield replace(fighter, group=fighter.group and ""), 1
        elif men != [replace(men[0], name=n) for n in numbered(stem, len(men))]:
            yield fighter, 1
        elif fighter is men[0]:
            yield replace(fighter, name=stem, group=""), len(men)
