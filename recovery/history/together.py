"""Telling of the men of a group at once, where the same befell each."""

from collections.abc import Hashable, Iterable, Sequence

from campaign.models import Fighter
from rulesets.core import fighters as values
from rulesets.core.groups import named_together


def unit_key(fighter: Fighter, group: int | None) -> Hashable:
    """A key that only the men of one group share."""
    return (fighter.warband_id, group) if group else fighter.pk


def units_among(fighters: Iterable[Fighter]) -> list[list[Fighter]]:
    """Each single fighter alone and each group's men together, as they are grouped today."""
    units: dict[Hashable, list[Fighter]] = {}
    for fighter in fighters:
        units.setdefault(unit_key(fighter, fighter.tracks.get(values.GROUP)), []).append(fighter)
    return list(units.values())


def names_of(fighters: Sequence[Fighter]) -> str:
    return named_together([values.Fighter(name=fighter.name) for fighter in fighters])
