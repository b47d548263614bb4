"""The casualties who still have rolls coming."""

from django.db.models import QuerySet

from campaign.models import Campaign, Line, Side, Warband


def casualties() -> QuerySet[Line]:
    """Those of every side that is bound to a battle, and has not finished its recovery."""
    return Line.objects.filter(
        casualty=True,
        side__state=Side.State.JOINED,
        side__finished=False,
        side__battle__called_off=False,
    )


def unresolved() -> QuerySet[Line]:
    return casualties().filter(resolved=False)


def awaiting_first_aid(campaign: Campaign, warband: Warband) -> set[int]:
    """The ids of those whose fitness for duty is not known yet, in a game with a calendar."""
    lines = unresolved().filter(side__warband=warband)
    return set(lines.values_list("fighter", flat=True) if campaign.game.calendar else ())
