"""A warband as it stood before some entries, worked out by reversing their changes in memory."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from campaign.journal.columns import columns, kind_of
from campaign.journal.net_changes import Pairs, values_before
from campaign.models import Condition, Fighter, Item, Territory, Warband, id_of
from campaign.queries.roster_rows import condition_value, fighter_value, item_value, warband_value
from rulesets.core import fighters as values

Changes = dict[tuple[str, int], Pairs]


def warband_before(
    warband: Warband, changes: Changes, fighter_ids: Collection[int] | None = None
) -> values.Warband | None:
    """The warband as it was before these net changes, or None if it had not been founded.

    With `fighter_ids`, it has only those of its fighters.
    """
    rules, wanted = warband.campaign.rules, Fighter.with_void.filter(warband=warband)
    if fighter_ids is not None:
        wanted = wanted.filter(pk__in=fighter_ids)
    conditions, items = defaultdict(list), defaultdict(list)
    for condition in _before(Condition.with_void.filter(fighter__in=wanted), changes):
        if not condition.lifted:
            conditions[condition.fighter_id].append(condition_value(condition))
    for item in _owned_before(Item, warband, changes, Q(gone="")):
        if not item.gone:
            items[item.fighter_id].append(item_value(item))
    fighters = [
        fighter_value(rules, row, conditions[row.pk], items[row.pk])
        for row in _before(wanted, changes)
    ]
    territories = [
        row for row in _owned_before(Territory, warband, changes, Q(lost=False)) if not row.lost
    ]
    for row in _before(Warband.with_void.filter(pk=warband.pk), changes):
        return warband_value(rules, row, fighters, items[None], territories)
    return None


def _owned_before(model: Any, warband: Warband, changes: Changes, today: Q) -> Iterator[Any]:
    """The rows that a warband owned before the changes. `today` selects those it owns now."""
    changed = [id_of(warband.campaign_id, key) for kind, key in changes if kind == kind_of(model)]
    rows = _before(model.with_void.filter(Q(today, warband=warband) | Q(pk__in=changed)), changes)
    return (row for row in rows if row.warband_id == warband.pk)


def _before(rows: QuerySet[Any], changes: Changes) -> Iterator[Any]:
    """Yield the rows that existed before the changes, with the values that they had then."""
    for row in rows.order_by("pk"):
        before = values_before(changes.get((kind_of(rows.model), row.key), {}))
        for name, value in columns(rows.model, row.campaign_id, before).items():
            setattr(row, name, value)
        if not row.void:
            yield row
