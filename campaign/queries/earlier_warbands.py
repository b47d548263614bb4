"""A warband as it stood before some entries, worked out by reversing their changes in memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet

from campaign.journal.columns import columns, kind_of
from campaign.journal.net_changes import Pairs, values_before
from campaign.models import Condition, Fighter, Item, Territory, Warband, id_of
from campaign.queries.roster_rows import condition_value, fighter_value, item_value, warband_value
from rulesets.core import fighters as values

Changes = dict[tuple[str, int], Pairs]


def warband_before(warband: Warband, changes: Changes) -> values.Warband | None:
    """`changes` are the net changes since then. None if it had not been founded."""
    conditions, items = defaultdict(list), defaultdict(list)
    for condition in _before(Condition.with_void.filter(fighter__warband=warband), changes):
        if not condition.lifted:
            conditions[condition.fighter_id].append(condition_value(condition))
    for item in _owned_before(Item, warband, changes):
        if not item.gone:
            items[item.fighter_id].append(item_value(item))
    fighters = [
        fighter_value(row, conditions[row.pk], items[row.pk])
        for row in _owned_before(Fighter, warband, changes)
    ]
    territories = [row for row in _owned_before(Territory, warband, changes) if not row.lost]
    for row in _before(Warband.with_void.filter(pk=warband.pk), changes):
        return warband_value(row, fighters, items[None], territories)
    return None


def _owned_before(model: Any, warband: Warband, changes: Changes) -> Iterator[Any]:
    parted_with = [
        id_of(warband.campaign_id, key)
        for (kind, key), pairs in changes.items()
        if kind == kind_of(model) and values_before(pairs).get("warband") == warband.key
    ]
    rows = _before(model.with_void.filter(Q(warband=warband) | Q(pk__in=parted_with)), changes)
    return (row for row in rows if row.warband_id == warband.pk)


def _before(rows: QuerySet[Any], changes: Changes) -> Iterator[Any]:
    for row in rows.order_by("pk"):
        before = values_before(changes.get((kind_of(rows.model), row.key), {}))
        for name, value in columns(rows.model, row.campaign_id, before).items():
            setattr(row, name, value)
        if not row.void:
            yield row
