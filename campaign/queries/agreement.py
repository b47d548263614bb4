"""Tells a battle's agreed result from one that is only one player's word."""

from collections.abc import Sequence
from enum import StrEnum

from django.db.models import Q, QuerySet

from campaign.models import Campaign, Side


class Doubt(StrEnum):
    PROVISIONAL = "provisional"
    """A side that was named has not joined."""
    DISPUTED = "disputed"
    """A side says that it did not play, and no organiser has ruled on that."""


def is_unconfirmed(side: Side) -> bool:
    """Tell whether a side's part is in question. One that was ruled out is `finished`."""
    named = side.state in (Side.State.INVITED, Side.State.DECLINED)
    return named and not (side.finished or side.warband.disbanded)


def unconfirmed(campaign: Campaign) -> QuerySet[Side]:
    """The sides whose part in a battle is in question, where that bears on a result."""
    given = Side.objects.filter(~Q(result=""), campaign=campaign)
    return Side.objects.filter(
        campaign=campaign,
        state__in=(Side.State.INVITED, Side.State.DECLINED),
        finished=False,
        warband__disbanded=False,
        battle__called_off=False,
        battle__in=given.values("battle"),
    )


def doubt_of(sides: Sequence[Side]) -> Doubt | None:
    """The doubt over a result, given all the battle's sides, even those that declined."""
    states = {side.state for side in sides if is_unconfirmed(side)}
    if not (states and any(side.result for side in sides)) or sides[0].battle.called_off:
        return None
    return Doubt.DISPUTED if Side.State.DECLINED in states else Doubt.PROVISIONAL
