"""Filters for the challenges that are not over."""

from django.db.models import Exists, OuterRef, Q

from campaign.models import Fighter, Side

NO_BATTLE = Q(battle=None) | Q(battle__called_off=True) | Q(battle__void=True)
CAPTIVES = Fighter.objects.filter(
    warband=OuterRef("challenger"), captor=OuterRef("rival"), since__lt=OuterRef("made")
)
WAITING = Q(
    NO_BATTLE,
    Q(rescue=False) | Exists(CAPTIVES),
    state__in=("open", "accepted"),
    challenger__disbanded=False,
    rival__disbanded=False,
)
"""Matches the challenges that wait for an answer, or for their battle."""

YET_TO_ROLL = Side.objects.filter(battle=OuterRef("battle"), report_confirmed=False, finished=False)
BEING_FOUGHT = Q(~NO_BATTLE, Q(battle__over=False) | Exists(YET_TO_ROLL))
"""Matches those whose result a player could still change, deny or call off."""
