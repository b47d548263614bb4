"""What a campaign needs when it was stored by an earlier release."""

from campaign.models import Campaign
from campaign.services.campaigns import tell_of_new_rules
from campaign.services.leaving import mend_if_abandoned
from recovery.wizard.mustering import muster_open_battles


def bring_all_up_to_date() -> None:
    """After an upgrade or a restore."""
    for campaign in Campaign.objects.all():
        muster_open_battles(campaign)
        mend_if_abandoned(campaign)
        tell_of_new_rules(campaign)
