"""Voiding entries by appending their inverses.

An entry goes along when it writes or relies on a subject that a voided entry wrote. A subject is a
row's existence, the whole of a fighter, item, step or the like, or one field of anything else.
Purses are no subject: their changes commute, and stand in the way only by going below zero.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from campaign.errors import Refused
from campaign.journal.columns import columns, kind_of, model_of
from campaign.journal.entry_draft import AnyRow, EntryDraft
from campaign.journal.reading import BATCH, batches, within
from campaign.models import Campaign, Entry, Void, Warband, id_of
from campaign.schema.entries import Body, Change, Create, Part, Payment, Update
from campaign.schema.values import SPAN

FINAL = {
    "campaign": "The campaign's own entries cannot be voided. Change its settings instead.",
    "member": "Changes of membership cannot be voided. Use the members page instead.",
    "rewind": "A rewind cannot be voided. Enter the same things again instead.",
}
WHOLE = {"fighter", "item", "territory", "line", "step", "deal"}
PARTS: dict[tuple[str, str], str] = {
    ("campaign", "day"): Part.DATE,
    ("side", "state"): Part.JOINING,
    ("side", "fixed"): Part.CONFIRMATION,
    ("battle", "over"): Part.ENDING,
}
"""The fields that entries rely on by name."""
EXISTENCE = ""

Subjects = set[tuple[int, str]]


@dataclass(frozen=True)
class Rewind:
    entries: list[Entry]
    changes: list[Change]
    kept: list[int]
    """The numbers of the rolls whose dice will be used again."""

    def write(self, entry: EntryDraft) -> None:
        for change in self.changes:
            entry.change(change)
        entry.body.voids, entry.body.kept = [each.number for each in self.entries], self.kept

    def leaves(self, model: type[AnyRow]) -> list[AnyRow]:
        """The rows of this model that it changes, as they would be afterwards."""
        campaign_id, kind = self.entries[0].campaign_id, kind_of(model)
        own = [each for each in self.changes if isinstance(each, Update) and each.kind == kind]
        keys = {each.key for each in own}
        # By their range, since there can be more than a query may name.
        found = model.with_void.filter(within(campaign_id, after=min(keys, default=SPAN) - 1))
        rows: dict[int, Any] = {row.key: row for row in found.iterator(BATCH) if row.key in keys}
        for change in own:
            for name, value in columns(model, campaign_id, change.values).items():
                setattr(rows[change.key], name, value)
        return [row for row in rows.values() if not row.void]


def plan_rewind(
    campaign: Campaign, targets: Collection[int], *, reroll: Collection[int] | None
) -> Rewind:
    """What voiding the entries with these numbers comes to. It only reads.

    A voided roll keeps its dice for the same question, unless its step's key is in `reroll`. With
    None, every one is rolled afresh.
    """
    doomed = list(_closure(campaign.pk, set(targets)))
    if not doomed:
        raise Refused("That has already been voided.")
    changes: list[Change] = []
    purses: Counter[int] = Counter()
    for change in (change for each in reversed(doomed) for change in reversed(each.data.changes)):
        if isinstance(change, Payment):
            purses[change.key] -= change.amount
        else:
            changes.append(_inverse(change))
    changes += [_refund(campaign, key, amount, doomed) for key, amount in purses.items() if amount]
    steps = {each.number: roll.step for each in doomed if (roll := each.data.roll)}
    kept = [n for n, step in steps.items() if step and reroll is not None and step not in reroll]
    return Rewind(doomed, changes, kept)


def _standing(campaign_id: int, after: int) -> Iterator[Entry]:
    void = set(Void.objects.filter(within(campaign_id, after)).values_list("pk", flat=True))
    return (
        entry for batch in batches(campaign_id, after) for entry in batch if entry.pk not in void
    )


def _closure(campaign_id: int, targets: set[int]) -> Iterator[Entry]:
    tainted: Subjects = set()
    for entry in _standing(campaign_id, min(targets) - 1) if targets else ():
        if entry.action in FINAL:
            if entry.number in targets:
                raise Refused(FINAL[entry.action])
            continue
        writes, reads = _subjects(entry.data)
        if entry.number in targets or not tainted.isdisjoint(writes | reads):
            tainted |= writes
            yield entry


def _subjects(body: Body) -> tuple[Subjects, Subjects]:
    writes: Subjects = set(body.touches)
    reads: Subjects = set(body.relies)
    for change in body.changes:
        kind, key = change.kind, change.key
        if isinstance(change, Create):
            writes |= {(key, EXISTENCE), (key, Part.WHOLE)}
        else:
            reads.add((key, EXISTENCE))
        for name, value in () if isinstance(change, Payment) else change.values.items():
            if isinstance(change, Update):
                writes.add((key, Part.WHOLE if kind in WHOLE else PARTS.get((kind, name), name)))
            if model_of(kind)._meta.get_field(name).related_model not in (None, Entry):
                reads.add((value, EXISTENCE))
    return writes, reads


def _inverse(change: Create | Update) -> Update:
    if isinstance(change, Create):
        return Update(change.kind, change.key, {"void": (False, True)})
    pairs = {name: (after, before) for name, (before, after) in change.pairs.items()}
    return Update(change.kind, change.key, pairs)


def _refund(campaign: Campaign, key: int, amount: int, doomed: list[Entry]) -> Payment:
    warband = Warband.with_void.get(pk=id_of(campaign.pk, key))
    if warband.credits + amount >= 0:
        return Payment("warband", key, amount)
    going = {each.pk for each in doomed}
    spending = [
        f"{later.number} ({later})"
        for later in _standing(campaign.pk, doomed[0].number)
        if later.pk not in going and later.action not in FINAL
        for change in later.data.changes
        if isinstance(change, Payment) and change.key == key and change.amount < 0
    ]
    raise Refused(
        f"{warband} would have to give back {-amount} {campaign.game.words.money}, and has only "
        f"{warband.credits}. In the way: entry {'; entry '.join(spending[-5:])}. "
        "Void that spending first, or adjust the purse."
    )
