"""Which fighters and warbands have pictures, and how much room those take."""

from django.db.models import Q, QuerySet, Sum

from campaign.models import Campaign, Fighter, Picture, Warband
from campaign.queries.cache import cached

QUOTA = 8 * 2**20
"""For each campaign. With its journal, that is as much as an upload of its export may be."""


def pictures_of(campaign: Campaign) -> QuerySet[Picture]:
    """Leaving out those whose fighter or warband has been voided."""
    fighters, warbands = (each.objects.filter(campaign=campaign) for each in (Fighter, Warband))
    standing = Q(pk__in=fighters.values("pk")) | Q(pk__in=warbands.values("pk"))
    return Picture.objects.filter(standing, campaign=campaign)


def room_used(campaign: Campaign) -> int:
    return pictures_of(campaign).aggregate(used=Sum("size"))["used"] or 0


def digests(campaign: Campaign) -> dict[int, str]:
    """By id. A picture changes only in a write that has no entry."""
    stamp = campaign.pk, campaign.quiet_revision, campaign.battles_stamp[2]
    rows = Picture.objects.filter(campaign=campaign).values_list("pk", "digest")
    return cached("pictures", stamp, lambda: dict(rows))
