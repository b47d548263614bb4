"""Who fought in which battle, and who the reports say took down whom."""

from typing import NamedTuple

from django.db.models import QuerySet

from campaign.models import Campaign, Entry, Line, Side, id_of, key_of
from rulesets.core.fighters import Status


class Takedown(NamedTuple):
    by: int
    """The key of a fighter, or of an enemy with no roster."""
    victim: Line
    fatal: bool


def fielded(sides: QuerySet[Side]) -> set[tuple[int, int]]:
    """The key of each fighter who took the field, with the id of their side."""
    lines = Line.objects.filter(side__in=sides).values_list("fighter", "side", "benched")
    reported = {(key_of(fighter), side): benched for fighter, side, benched in lines}
    fit = (
        (key, side)
        for side, mustered, confirmed in sides.values_list("pk", "muster__fit", "fit")
        for key in mustered or confirmed
    )
    return {each for each in (*fit, *reported) if not reported.get(each)}


def takedowns(campaign: Campaign, sides: QuerySet[Side]) -> list[Takedown]:
    """Of the casualties of these sides."""
    asked = [name for name, each in campaign.game.report.fields.items() if each.kind == "attacker"]
    if not asked:
        return []
    blamed = Line.objects.filter(side__in=sides, casualty=True, facts__has_any_keys=asked)
    lines = list(blamed.select_related("fighter__warband", "side").order_by("pk"))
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
