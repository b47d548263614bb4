"""The only writer of a campaign's rows. A plain queryset is not guarded as the models' own are."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Model, QuerySet

from campaign.journal.columns import columns, model_of, row_of
from campaign.journal.reading import BATCH
from campaign.models import Campaign, id_of
from campaign.schema.entries import Change, Create, Payment
from campaign.schema.kinds import DEFAULTS


def insert(rows: Sequence[Model]) -> None:
    """Insert rows, which must all be of one model."""
    if rows:
        plain: QuerySet[Model] = QuerySet(type(rows[0]))
        plain.bulk_create(rows, batch_size=BATCH)


def update(model: type[Model], pk: int, **values: Any) -> None:
    QuerySet(model).filter(pk=pk).update(**values)


def blank_campaign() -> Campaign:
    """Insert a campaign as it is before its first entry."""
    campaign = Campaign(**DEFAULTS["campaign"])
    insert([campaign])
    return campaign


def apply(campaign_id: int, change: Change) -> Any:
    """Carry out one change. Returns the row that it creates, if it creates one."""
    if isinstance(change, Create):
        row = row_of(campaign_id, change.kind, change.key, change.values)
        insert([row])
        return row
    model = model_of(change.kind)
    row_id = id_of(campaign_id, change.key) if change.key else campaign_id
    if isinstance(change, Payment):
        update(model, row_id, credits=F("credits") + change.amount)
    else:
        update(model, row_id, **columns(model, campaign_id, change.values))
    return None
