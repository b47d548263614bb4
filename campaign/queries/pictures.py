"""Finds a campaign's pictures, and how much room they take."""

from django.db.models import QuerySet, Sum

from campaign.models import Campaign, Picture
from campaign.queries.cache import cached

QUOTA = 8 * 2**20
"""Bytes of pictures in a campaign. With its journal, they must fit in an uploaded export."""


def pictures_of(campaign: Campaign) -> QuerySet[Picture]:
    return Picture.objects.filter(campaign=campaign)


def room_used(campaign: Campaign) -> int:
    return pictures_of(campaign).aggregate(used=Sum("size"))["used"] or 0


def digests(campaign: Campaign) -> dict[int, str]:
    """Each picture's digest, by the id of its fighter or warband."""
    # A picture changes in a write with no entry, or in a void. Both stamp the whole campaign.
    stamp = campaign.pk, 0, campaign.whole_stamp
    return cached(
        "pictures", stamp, lambda: dict(pictures_of(campaign).values_list("pk", "digest"))
    )
