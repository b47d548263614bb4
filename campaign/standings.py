"""How a campaign's warbands compare, in a fixed number of queries."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, F, Sum

from campaign.models import Campaign, Fighter, Item, Side, Warband
from rulesets.fighters import ON_THE_BOOKS, Status


@dataclass(frozen=True)
class Standing:
    warband: Warband
    rating: int
    won: int
    lost: int
    dead: int
    captives: int


def standings(campaign: Campaign) -> list[Standing]:
    tally: Counter[tuple[int | None, str]] = Counter()
    fighters = Fighter.objects.filter(campaign=campaign).values_list("warband", "status", "captor")
    for warband, status, captor, count, worth in fighters.annotate(
        Count("pk"), worth=Sum(F("cost") + F("experience"))
    ):
        tally[warband, status] += count
        tally[captor, "captives"] += count
        tally[warband, "rating"] += worth if status in ON_THE_BOOKS else 0
    carried = Item.objects.filter(campaign=campaign, gone="", fighter__status__in=ON_THE_BOOKS)
    for warband, worth in carried.values_list("warband").annotate(Sum("cost")):
        tally[warband, "rating"] += worth
    played = Side.objects.filter(campaign=campaign, fixed=True)
    for warband, result, count in played.values_list("warband", "result").annotate(Count("pk")):
        tally[warband, result] += count
    warbands = Warband.objects.filter(campaign=campaign, outside=False).select_related("owner")
    parts = ("rating", Side.Result.WON, Side.Result.LOST, Status.DEAD, "captives")
    found = [Standing(each, *(tally[each.pk, part] for part in parts)) for each in warbands]
    return sorted(found, key=lambda each: (-each.rating, -each.won, each.warband.pk))
