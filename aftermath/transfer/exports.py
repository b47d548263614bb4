"""A campaign as a file that any site can import."""

from collections.abc import Iterator

from aftermath.transfer.journals import campaign_lines
from aftermath.transfer.packing import EXPORT, pack
from campaign.models import Campaign
from campaign.schema.files import ExportedCampaign, ExportedMember


def export(campaign: Campaign) -> Iterator[bytes]:
    """The campaign up to the head that it was read with. It needs no transaction."""
    return pack(EXPORT, campaign_lines(campaign, ExportedCampaign, ExportedMember, tokens=False))
