"""Selects the results of battles that count."""

from django.db.models import Count, Q, QuerySet

from campaign.models import Campaign, Side

PLAYING = ~Q(state=Side.State.DECLINED)
UNOPPOSED = (
    Side.objects.values("battle").annotate(sides=Count("pk", PLAYING)).filter(sides__lt=2)
).values("battle")


def counted(campaign: Campaign) -> QuerySet[Side]:
    """The sides whose results count: all that are given, so nobody hides a loss by not rolling.

    A result drops out if the battle is called off, or the only opponent says that it did not play.
    """
    sides = Side.objects.filter(campaign=campaign)
    declined = sides.filter(state=Side.State.DECLINED).values("battle")
    return sides.filter(PLAYING, ~Q(result=""), battle__called_off=False).exclude(
        battle__in=UNOPPOSED.filter(battle__in=declined)
    )
