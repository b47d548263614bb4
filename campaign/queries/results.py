"""Which results of battles count."""

from django.db.models import Count, Q, QuerySet

from campaign.models import Campaign, Side

PLAYING = ~Q(state=Side.State.DECLINED)
UNOPPOSED = (
    Side.objects.values("battle").annotate(sides=Count("pk", PLAYING)).filter(sides__lt=2)
).values("battle")


def counted(campaign: Campaign) -> QuerySet[Side]:
    """A result counts once it is given, so that nobody keeps a loss off the table by not rolling.

    It drops out if the battle is called off, or the only opponent says that it did not play.
    """
    sides = Side.objects.filter(campaign=campaign)
    declined = sides.filter(state=Side.State.DECLINED).values("battle")
    return sides.filter(PLAYING, ~Q(result=""), battle__called_off=False).exclude(
        battle__in=UNOPPOSED.filter(battle__in=declined)
    )
