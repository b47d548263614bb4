"""What a campaign needs when it was stored by an earlier release."""

from django_tasks_db.models import DBTaskResult

from aftermath.version_1.filling_in import fill_in
from campaign.models import Campaign
from campaign.services.campaigns import tell_of_new_rules
from campaign.services.leaving import mend_if_abandoned
from league.discord import delivery


def bring_all_up_to_date() -> None:
    """Give every campaign what this release needs, after an upgrade or a restore."""
    # Earlier releases queued Discord's task under another name. The worker queues it afresh.
    DBTaskResult.objects.filter(queue_name=delivery.QUEUE).delete()
    for campaign in Campaign.objects.all():
        fill_in(campaign.pk)
        mend_if_abandoned(campaign)
        tell_of_new_rules(campaign)
