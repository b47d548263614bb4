"""The casualties who still have rolls coming."""

from typing import cast

from django.db.models import QuerySet
from django.utils.functional import SimpleLazyObject

from campaign.models import Campaign, Line, Side, Warband, key_of
from rulesets.core.features import Today


def casualties() -> QuerySet[Line]:
    """The casualties of every side that has joined a battle and not finished its recovery."""
    return Line.objects.filter(
        casualty=True,
        side__state=Side.State.JOINED,
        side__finished=False,
        side__battle__called_off=False,
    )


def unresolved() -> QuerySet[Line]:
    return casualties().filter(resolved=False)


def today_for(campaign: Campaign, warband: Warband, loaded: list[Line] | None = None) -> Today:
    """The date and rules for panels. Casualties that are not `loaded` are read if the game asks."""

    def still_to_roll() -> set[int]:
        lines = unresolved().filter(side__warband=warband) if loaded is None else loaded
        return {key_of(line.fighter_id) for line in lines if not line.resolved}

    return Today(campaign.day, campaign.rules, cast(set[int], SimpleLazyObject(still_to_roll)))
