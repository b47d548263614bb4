"""Finds who fought in which battle, and who the reports say took down whom."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from campaign.models import Campaign, Entry, Fighter, Line, Side, Warband, id_of, key_of
from campaign.queries.roster_rows import Rosters
from rulesets.core.fighters import Status
from rulesets.core.ruleset import Ruleset


class Takedown(NamedTuple):
    by: int
    """The key of a fighter, or of an enemy with no roster."""
    victim: Line
    fatal: bool


def fielded(sides: QuerySet[Side]) -> set[tuple[int, int]]:
    """The key of each fighter who took the field, with the id of their side."""
    lines = Line.objects.filter(side__in=sides).values_list("fighter", "side", "benched")
    reported = {(key_of(fighter), side): benched for fighter, side, benched in lines}
    mustered = sides.values_list("pk", "muster__fit")
    fit = ((key, side) for side, keys in mustered for key in keys or ())
    return {pair for pair in (*fit, *reported) if not reported.get(pair)}


def _attacker_fields(game: Ruleset) -> list[str]:
    return [name for name, field in game.report.fields.items() if field.kind == "attacker"]


def culprits(rosters: Rosters, lines: Iterable[Line]) -> dict[int, str]:
    """The name of whoever took each casualty down, by the key of the casualty's line."""
    asked = _attacker_fields(rosters.game)
    blamed = {
        line.key: line.facts[name]
        for line in lines
        for name in asked
        if line.casualty and name in line.facts
    }
    known: dict[int, Fighter | Warband] = {**rosters.fighters, **rosters.known}
    if others := [id_of(rosters.campaign.pk, key) for key in blamed.values() if key not in known]:
        for model in (Fighter, Warband):
            known |= {row.key: row for row in model.objects.filter(pk__in=others)}
    return {line: known[key].name for line, key in blamed.items() if key in known}


def takedowns(campaign: Campaign, sides: QuerySet[Side]) -> list[Takedown]:
    """The takedowns that these sides suffered, where the report names an attacker."""
    if not (asked := _attacker_fields(campaign.game)):
        return []
    blamed = Line.objects.filter(side__in=sides, casualty=True, facts__has_any_keys=asked)
    if not (lines := list(blamed.select_related("fighter__warband", "side").order_by("pk"))):
        return []
    deaths = {
        line: id_of(campaign.pk, line.fighter.since)
        for line in lines
        if line.fighter.status == Status.DEAD
    }
    died_in = dict(Entry.objects.filter(pk__in=deaths.values()).values_list("pk", "battle"))
    return [
        Takedown(line.facts[name], line, died_in.get(deaths.get(line, 0)) == line.side.battle_id)
        for line in lines
        for name in asked
        if name in line.facts
    ]
