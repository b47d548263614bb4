"""How a campaign's warbands compare, in a fixed number of queries."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, QuerySet, Sum

from campaign.models import Campaign, Fighter, Item, Side, Warband
from campaign.prepared import prepared
from rulesets.core.fighters import ON_THE_BOOKS, Status


@dataclass(frozen=True)
class Standing:
    warband: Warband
    rating: int
    won: int
    lost: int
    dead: int
    captives: int


@prepared
def _fighters(campaign_id: int) -> QuerySet[Fighter, tuple[Any, ...]]:
    fighters = Fighter.objects.filter(campaign=campaign_id)
    groups = fighters.values_list("warband", "status", "captor")
    return groups.annotate(Count("pk"), worth=Sum(F("cost") + F("experience")))


@prepared
def _carried(campaign_id: int) -> QuerySet[Item, tuple[Any, ...]]:
    items = Item.objects.filter(
        gone="", fighter__campaign=campaign_id, fighter__status__in=ON_THE_BOOKS
    )
    return items.values_list("warband").annotate(Sum("cost"))


@prepared
def _results(campaign_id: int) -> QuerySet[Side, tuple[Any, ...]]:
    played = Side.objects.filter(campaign=campaign_id, fixed=True)
    return played.values_list("warband", "result").annotate(Count("pk"))


@prepared
def _warbands(campaign_id: int) -> QuerySet[Warband]:
    return Warband.objects.filter(campaign=campaign_id, outside=False).select_related("owner")


def standings(campaign: Campaign) -> list[Standing]:
    tally: Counter[tuple[int | None, str]] = Counter()
    for warband, status, captor, count, worth in _fighters(campaign.pk):
        tally[warband, status] += count
        tally[captor, "captives"] += count
        tally[warband, "rating"] += worth if status in ON_THE_BOOKS else 0
    for warband, worth in _carried(campaign.pk):
        tally[warband, "rating"] += worth
    for warband, result, count in _results(campaign.pk):
        tally[warband, result] += count
    parts = ("rating", Side.Result.WON, Side.Result.LOST, Status.DEAD, "captives")
    found = [
        Standing(each, *(tally[each.pk, part] for part in parts)) for each in _warbands(campaign.pk)
    ]
    return sorted(found, key=lambda each: (-each.rating, -each.won, each.warband.pk))
