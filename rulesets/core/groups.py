"""Groups: a row for each man, all with one profile, experience, list of advances and kit."""

from collections.abc import Iterable, Sequence
from string import digits

from rulesets.core.fighters import Fighter, Warband


def groups_among(fighters: Iterable[Fighter]) -> dict[int, list[Fighter]]:
    """The men of each group, by the group's number."""
    found: dict[int, list[Fighter]] = {}
    for fighter in fighters:
        if fighter.group:
            found.setdefault(fighter.group, []).append(fighter)
    return found


def next_group(fighters: Iterable[Fighter]) -> int:
    """The number for a new group in a warband that has ever had these fighters."""
    return max((fighter.group or 0 for fighter in fighters), default=0) + 1


def stem_of(name: str) -> str:
    """A man's name without his number: "The Watch 2" is one of "The Watch"."""
    stem = name.rstrip(digits)
    return stem.rstrip() if stem.endswith(" ") and stem.strip() else name


def named_together(fighters: Sequence[Fighter]) -> str:
    """What to call one fighter, or several at once: "The Watch ×3"."""
    if len(fighters) == 1:
        return fighters[0].name
    stems = {stem_of(fighter.name) for fighter in fighters}
    if len(stems) == 1:
        return f"{stems.pop()} ×{len(fighters)}"
    return ", ".join(fighter.name for fighter in fighters)


def is_like(man: Fighter, other: Fighter) -> bool:
    """True if two fighters are alike in all that the men of a group share."""

    def shared(fighter: Fighter) -> tuple[object, ...]:
        kit = sorted(item.row_id for item in fighter.items)
        return fighter.type, fighter.base, fighter.experience, fighter.conditions, kit

    return shared(man) == shared(other)


def in_units(fighters: Iterable[Fighter]) -> list[list[Fighter]]:
    """Each single fighter alone and each group's men together, in the order of their first."""
    units: dict[int, list[Fighter]] = {}
    for fighter in fighters:
        units.setdefault(-fighter.group if fighter.group else fighter.key, []).append(fighter)
    return list(units.values())


def unit_of(warband: Warband, fighter: Fighter) -> list[Fighter]:
    """The men of a fighter's group who are with the warband, or else the fighter alone."""
    return groups_among(warband.present).get(fighter.group or 0, [fighter])
