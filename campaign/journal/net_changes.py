"""The net effect of a run of entries on each row, and restoring a row's earlier values."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from campaign.journal.columns import model_of, values_of
from campaign.journal.entry_draft import EntryDraft
from campaign.models import Campaign, Entry, GameRow, id_of
from campaign.schema.entries import Change, Create, Payment
from campaign.schema.values import Json

Pairs = dict[str, tuple[Any, Any]]
"""Each field's value before and after."""


def pairs_of(change: Change) -> Pairs:
    """The fields that a change alters. A new row counts as one that was void before."""
    if isinstance(change, Payment):
        return {}
    return {"void": (True, False)} if isinstance(change, Create) else change.pairs


def net_changes(entries: Iterable[Entry]) -> dict[tuple[str, int], Pairs]:
    """The fields that these entries left different, by each row's kind and key."""
    found: defaultdict[tuple[str, int], Pairs] = defaultdict(dict)
    for change in (change for entry in entries for change in entry.data.changes):
        pairs = found[change.kind, change.key]
        for name, (before, after) in pairs_of(change).items():
            pairs[name] = pairs.get(name, (before,))[0], after
    changed = {
        row: {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
        for row, pairs in found.items()
    }
    return {row: pairs for row, pairs in changed.items() if pairs}


def net_payments(entries: Iterable[Entry]) -> Counter[int]:
    """The sum that these entries added to each purse, by the warband's key."""
    paid: Counter[int] = Counter()
    for change in (change for entry in entries for change in entry.data.changes):
        if isinstance(change, Payment):
            paid[change.key] += change.amount
    return paid


def net_counts(entries: Iterable[Entry], field: str) -> defaultdict[int, Counter[str]]:
    """What these entries added to a field of counts, such as `counters`, by each row's key."""
    added: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for change in (change for entry in entries for change in entry.data.changes):
        if pair := pairs_of(change).get(field):
            added[change.key].subtract(pair[0])
            added[change.key].update(pair[1])
    return added


def values_before(pairs: Pairs) -> Json:
    return {name: before for name, (before, _) in pairs.items()}


def load_row(campaign_id: int, kind: str, key: int) -> Any:
    """Load a row by its kind and key, even if it is void."""
    return model_of(kind).with_void.get(pk=id_of(campaign_id, key))


def load_rows(campaign_id: int, wanted: Iterable[tuple[str, int]]) -> dict[int, Any]:
    """Load rows by their kinds and keys, in one query for each kind. Returns them by key."""
    ids = defaultdict(set)
    for kind, key in wanted:
        ids[kind].add(id_of(campaign_id, key))
    found = (model_of(kind).with_void.in_bulk(ids[kind]) for kind in ids)
    return {row.key: row for rows in found for row in rows.values()}


def is_as_left(row: GameRow, pairs: Pairs) -> bool:
    """Tell whether the row still has the values that a change gave it."""
    now = values_of(row)
    return all(now[name] == after for name, (_, after) in pairs.items())


def put_back(entry: EntryDraft, row: GameRow | Campaign, pairs: Pairs) -> None:
    """Give the row the values that it had before a change."""
    now = values_of(row)
    entry.update(row, {name: (now[name], before) for name, (before, _) in pairs.items()})
