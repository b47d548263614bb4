"""What a write has yet to save. It is saved in bulk, just before any query could miss it."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db.models import Model

from campaign.giving_way import give_way
from campaign.journal.columns import columns, model_of, row_of
from campaign.journal.rows import add_credits, insert, update_many
from campaign.models import id_of
from campaign.schema.entries import Change, Create, Payment
from campaign.schema.values import Json

Row = tuple[str, int]
"""A row's kind and key."""


class Unsaved:
    def __init__(self, campaign_id: int) -> None:
        self._campaign_id = campaign_id
        self.records: list[Model] = []
        """Entries, rolls and voids."""
        self._created: dict[Row, Json] = {}
        self._changed: defaultdict[Row, Json] = defaultdict(dict)
        self._paid: defaultdict[Row, int] = defaultdict(int)

    def add(self, change: Change) -> None:
        """Merge a change with the others to its row."""
        give_way()
        row = change.kind, change.key
        if isinstance(change, Payment):
            self._paid[row] += change.amount
        elif isinstance(change, Create):
            self._created[row] = dict(change.values)
        else:
            (self._created if row in self._created else self._changed)[row].update(change.values)

    def save_first(self, execute: Callable[..., Any], *query: Any) -> Any:
        """Wrap the connection's queries, so that each sees all that was written before it."""
        self.save()
        return execute(*query)

    def save(self) -> None:
        records, created, changed, paid = self.records, self._created, self._changed, self._paid
        self.records, self._created = [], {}
        self._changed, self._paid = defaultdict(dict), defaultdict(int)
        self._update(changed)
        new = defaultdict(list)
        for (kind, key), given in created.items():
            records.append(row_of(self._campaign_id, kind, key, given))
        for row in records:
            new[type(row)].append(row)
        for rows in new.values():
            insert(rows)
        add_credits([amount, id_of(self._campaign_id, key)] for (_, key), amount in paid.items())

    def _update(self, changed: dict[Row, Json]) -> None:
        """Save changes. A voided row gives up its place in a unique index before any takes it."""
        alike, campaign_id = defaultdict(list), self._campaign_id
        for (kind, key), values in changed.items():
            new = columns(model_of(kind), campaign_id, values)
            row_id = id_of(campaign_id, key) if key else campaign_id
            alike[not new.get("void"), kind, tuple(new)].append([*new.values(), row_id])
        for (_, kind, names), rows in sorted(alike.items()):
            update_many(model_of(kind), names, rows)
