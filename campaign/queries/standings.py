"""How a campaign's warbands compare, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count

from campaign.models import Campaign, Fighter, Item, Side, Warband
from campaign.queries.cache import cached
from rulesets.core import fighters as values
from rulesets.core.fighters import ON_THE_BOOKS, Status


@dataclass(frozen=True)
class Standing:
    warband: Warband
    rating: int
    won: int
    lost: int
    dead: int
    captives: int


def standings(campaign: Campaign) -> list[Standing]:
    return cached("standings", campaign.stamp, lambda: _standings(campaign))


def _standings(campaign: Campaign) -> list[Standing]:
    dead = Fighter.objects.filter(campaign=campaign, status=Status.DEAD).values_list(
        "warband", "status"
    )
    played = Side.objects.filter(campaign=campaign, fixed=True).values_list("warband", "result")
    tally: Counter[tuple[int | None, str]] = Counter()
    for rows in (dead, played):
        tally.update(
            {(warband, part): count for warband, part, count in rows.annotate(Count("pk"))}
        )
    members = defaultdict(list)
    for warband, captor, fighter in _on_the_books(campaign):
        members[warband].append(fighter)
        tally[captor, Status.CAPTURED] += 1
    parts = (Side.Result.WON, Side.Result.LOST, Status.DEAD, Status.CAPTURED)
    found = [
        Standing(
            each,
            campaign.game.rating(values.Warband(fighters=tuple(members[each.pk]))),
            *(tally[each.pk, part] for part in parts),
        )
        for each in Warband.objects.filter(campaign=campaign, outside=False).select_related("owner")
    ]
    return sorted(found, key=lambda each: (-each.rating, -each.won, each.warband.pk))


def _on_the_books(campaign: Campaign) -> Iterator[tuple[int, int | None, values.Fighter]]:
    """Each fighter's warband and captor, and as much of them as `Game.rating` may look at."""
    fighters = Fighter.objects.filter(campaign=campaign, status__in=ON_THE_BOOKS)
    rows = list(fighters.values_list("pk", "warband", "captor", "type", "cost", "experience"))
    carried = defaultdict(list)
    items = Item.objects.filter(fighter__in=fighters, gone="")
    for fighter, name, cost in items.values_list("fighter", "name", "cost"):
        carried[fighter].append(values.Item(0, name, cost))
    for pk, warband, captor, type_, cost, experience in rows:
        yield (
            warband,
            captor,
            values.Fighter(type=type_, cost=cost, experience=experience, items=tuple(carried[pk])),
        )
