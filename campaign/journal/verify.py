"""Checking a campaign: its chain of hashes, its rolls, and its rows against its journal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import Q

from campaign.errors import BrokenError
from campaign.journal.columns import model_of, record_of, values_of
from campaign.journal.fold import Fold
from campaign.journal.reading import BATCH, Progress, batches, ignore_progress, snapshot, within
from campaign.models import Campaign, Entry, Roll, Void, id_of, key_of
from campaign.schema.entries import UNREADABLE, seal
from campaign.schema.kinds import KINDS

CHAIN_SHARE = 0.8
"""The share of the time that checking the chain takes. The rest goes on comparing the rows."""


@dataclass(frozen=True, order=True)
class Fault:
    number: int
    problem: str

    def __str__(self) -> str:
        return f"Entry {self.number}: {self.problem}."


def verify(
    campaign: Campaign, receipts: Sequence[str] = (), progress: Progress = ignore_progress
) -> Fault | None:
    """The first entry that fails, if any does. Each receipt is as `read_receipt` gives it."""
    with snapshot():
        campaign = Campaign.objects.get(pk=campaign.pk)
        fold = Fold()
        return (
            next(_chain_faults(campaign, fold, progress), None)
            or min(receipt_faults(campaign, receipts), default=None)
            or min(_row_faults(campaign, fold), default=None)
        )


def _chain_faults(campaign: Campaign, fold: Fold, progress: Progress) -> Iterator[Fault]:
    number, previous = 0, ""
    voids: list[Void] = []
    for batch in batches(campaign.pk):
        progress(CHAIN_SHARE * number / max(campaign.head, 1))
        rolls = Roll.objects.filter(pk__gte=batch[0].pk, pk__lte=batch[-1].pk).in_bulk()
        for entry in batch:
            number += 1
            try:
                voids += _check_entry(campaign, entry, number, previous, rolls.get(entry.pk), fold)
            except BrokenError as error:
                yield Fault(number, str(error))
            except UNREADABLE:
                yield Fault(number, "its body cannot be read")
            previous = entry.hash
    if (number, previous) != (campaign.head, campaign.head_hash):
        yield Fault(min(number, campaign.head) + 1, "the journal does not end where it should")
    marked = Void.objects.filter(within(campaign.pk))
    for entry_id, *_ in sorted(set(map(_columns, marked)) ^ set(map(_columns, voids))):
        yield Fault(key_of(entry_id), "whether it is void disagrees with the journal")


def _check_entry(
    campaign: Campaign, entry: Entry, number: int, previous: str, roll: Roll | None, fold: Fold
) -> list[Void]:
    """Check an entry's hash, columns and roll, and fold it in. Returns the voids it implies."""
    if entry.number != number:
        raise BrokenError("it is missing")
    if seal(previous, entry.body) != entry.hash:
        raise BrokenError("its hash does not match, so it has been altered")
    body = entry.data
    expected, expected_roll, voids = record_of(campaign.pk, body, entry.body, entry.hash)
    expected.token = entry.token
    if _columns(expected) != _columns(entry):
        raise BrokenError("its columns disagree with its body")
    if (roll and _columns(roll)) != (expected_roll and _columns(expected_roll)):
        raise BrokenError("its roll has been altered or removed")
    fold.add(body)
    return voids


def _columns(row: models.Model) -> tuple[Any, ...]:
    return tuple(getattr(row, field.attname) for field in row._meta.concrete_fields)


def receipt_faults(campaign: Campaign, receipts: Sequence[str]) -> Iterator[Fault]:
    for receipt in receipts:
        number = int(receipt.partition("-")[0])
        entry = Entry.objects.filter(pk=id_of(campaign.pk, number)).first()
        if entry is None:
            yield Fault(number, "the receipt names it, but the journal does not reach it")
        elif entry.receipt != receipt:
            yield Fault(
                number,
                "it does not match the receipt: it was rewritten, or that is another campaign's",
            )


def _row_faults(campaign: Campaign, fold: Fold) -> Iterator[Fault]:
    """Compare the campaign's rows with what its journal says that they should be."""
    for kind in KINDS:
        own = (
            Q(pk=campaign.pk) if kind == "campaign" else within(campaign.pk) & Q(campaign=campaign)
        )
        for row in model_of(kind)._base_manager.filter(own).iterator(BATCH):
            folded = fold.rows.pop(row.key, None)
            if folded is None or folded.kind != kind:
                yield Fault(campaign.head, f"no entry up to this one creates the {kind} “{row}”")
                continue
            values = folded.values()
            for name, found in values_of(row).items():
                if found != (expected := values.get(name)):
                    problem = f"it leaves “{row}” with {name} {expected}, but the site has {found}"
                    yield Fault(folded.last_change, problem)
    for missing in fold.rows.values():
        yield Fault(missing.last_change, f"its {missing.kind} is missing from the site")
