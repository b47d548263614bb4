"""A campaign as a file that any site can import."""

from collections.abc import Iterator

from aftermath.transfer.journals import campaign_lines
from aftermath.transfer.packing import EXPORT, pack
from campaign.models import Campaign, Member


def export(campaign: Campaign) -> Iterator[bytes]:
    """The campaign up to the head that it was read with. It needs no transaction."""
    members = Member.with_void.filter(campaign=campaign).order_by("pk")
    outside = {
        "head": campaign.head,
        "head_hash": campaign.head_hash,
        "members": {member.key: {"name": member.name} for member in members},
    }
    yield from pack(EXPORT, campaign_lines(campaign, outside, tokens=False))
