"""The casualties who still have rolls coming."""

from django.db.models import QuerySet

from campaign.models import Line, Side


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
