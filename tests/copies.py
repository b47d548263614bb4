"""Copies of a campaign's rows, which are much quicker to make than the campaign was."""

import secrets
from copy import deepcopy

from django.db import transaction

from campaign.journal.columns import model_of
from campaign.journal.rows import insert, unguarded, update
from campaign.models import Campaign, Entry, GameRow, Member, Notice, id_of, key_of
from campaign.schema.kinds import KINDS

MODELS = [Entry, *(model_of(kind) for kind in KINDS if kind != "campaign")]


class Original:
    """A campaign that has no rolls, as it stood when this was made."""

    def __init__(self, campaign_id):
        self.campaign = Campaign.objects.get(pk=campaign_id)
        self.rows = [
            list(model._base_manager.filter(campaign=campaign_id).order_by("pk"))
            for model in MODELS
        ]
        self.notices = list(Notice.objects.filter(member__campaign=campaign_id).order_by("pk"))

    @transaction.atomic
    def copy_for(self, users):
        """Returns the copy's id. `users` take the members' seats, in order."""
        campaign = deepcopy(self.campaign)
        campaign.pk, campaign.rules_version_id = None, None
        campaign.invitation = secrets.token_urlsafe(16)
        unguarded(Campaign).bulk_create([campaign])
        seats = iter(users)
        for rows in self.rows:
            insert([_moved(row, campaign.pk, seats) for row in rows])
        Notice.objects.bulk_create(_moved(row, campaign.pk, seats) for row in self.notices)
        version = id_of(campaign.pk, key_of(self.campaign.rules_version_id))
        update(Campaign, campaign.pk, rules_version=version)
        return campaign.pk


def _moved(original, campaign_id, seats):
    row = deepcopy(original)
    row.pk = None if isinstance(row, Notice) else id_of(campaign_id, key_of(row.pk))
    row.campaign_id = campaign_id
    for field in row._meta.concrete_fields:
        target = getattr(row, field.attname)
        if field.is_relation and target and issubclass(field.related_model, GameRow | Entry):
            setattr(row, field.attname, id_of(campaign_id, key_of(target)))
    if isinstance(row, Member):
        row.account = next(seats)
        row.name = row.account.username
    return row
