"""Voiding entries by appending their inverses."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from campaign.errors import Refused
from campaign.journal.columns import columns, kind_of
from campaign.journal.entry_draft import AnyRow, EntryDraft
from campaign.journal.purses import cover, in_words
from campaign.journal.reading import BATCH, batches, within
from campaign.journal.undoing import Undoing
from campaign.models import Campaign, Entry, Fighter, Picture, Side, Void, Warband, id_of, key_of
from campaign.schema.entries import Change, Create, Payment, Update
from campaign.schema.values import SPAN

FINAL = {
    "campaign": "The campaign's own entries cannot be voided. Change its settings instead.",
    "member": "Changes of membership cannot be voided. Use the members page instead.",
    "round": "A round cannot be voided. Change its fixtures, or end it, instead.",
    "season": "The end of a season cannot be voided. Reopen the campaign instead.",
    "rewind": "A rewind cannot be voided. Enter the same things again instead.",
}
FOLLOWERS = {
    "muster": "A muster goes only with its battle. Call that off, or void its opening.",
    "difference": "That follows from the report and the dice. Correct or void those instead.",
}
"""These go along with other entries, but cannot be voided by themselves."""

NEWS = {"status", "tracks"}
"""What news of a fighter rests on."""
MOST_VOIDED, FARTHEST_BACK = 10_000, 50_000
"""In entries. Every later one has to be read, and other writers wait meanwhile."""


@dataclass(frozen=True)
class Rewind:
    entries: list[Entry]
    changes: list[Change]
    kept: list[int]
    """The numbers of the rolls and choices that will be used again."""
    notes: list[str]
    """What it does to the purses of its battle."""

    def write(self, entry: EntryDraft) -> None:
        for change in self.changes:
            entry.change(change)
            if (
                isinstance(change, Update)
                and change.kind == "fighter"
                and NEWS & change.pairs.keys()
            ):
                entry.retract(
                    Fighter(id=id_of(self.entries[0].campaign_id, change.key)).get_absolute_url()
                )
        depicted = (each for each in self.changes if each.kind in ("fighter", "warband"))
        gone = [each.key for each in depicted if isinstance(each, Update) and "void" in each.pairs]
        Picture.objects.filter(
            pk__in=[id_of(self.entries[0].campaign_id, k) for k in gone]
        ).delete()
        entry.body.voids, entry.body.kept = [each.number for each in self.entries], self.kept
        entry.body.text = ". ".join([entry.body.text, *self.notes])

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
    campaign: Campaign, targets: Collection[int], *, afresh: Callable[[Entry, int], bool]
) -> Rewind:
    """What voiding the entries with these numbers comes to. It only reads.

    A voided answer stands if its question is asked again, unless `afresh` says otherwise. That is
    given its entry, and the key of its step.
    """
    if campaign.head - min(targets, default=campaign.head) > FARTHEST_BACK:
        raise Refused(f"That is over {FARTHEST_BACK:,} entries ago. Put it right with a ruling.")
    undoing, doomed = Undoing(campaign), []
    for entry in _standing(campaign.pk, min(targets) - 1) if targets else ():
        if entry.number in targets and (why_not := (FINAL | FOLLOWERS).get(entry.action)):
            raise Refused(why_not)
        if entry.action in FINAL:
            continue
        if entry.number in targets or undoing.takes_along(entry.data):
            undoing.void(entry.data)
            doomed.append(entry)
        else:
            undoing.keep(entry.data)
        if len(doomed) > MOST_VOIDED:
            raise Refused(f"That would void over {MOST_VOIDED:,} entries. Void later ones first.")
    if not doomed:
        raise Refused("That has already been voided.")
    kept = [
        entry.number
        for entry in doomed
        for change in entry.data.changes
        if isinstance(change, Create)
        and change.kind == "answer"
        and not afresh(entry, change.values["step"])
    ]
    refunds, notes = _refunds(campaign, undoing, doomed)
    return Rewind(doomed, [*undoing.changes(), *refunds], kept, notes)


def _standing(campaign_id: int, after: int) -> Iterator[Entry]:
    void = set(Void.objects.filter(within(campaign_id, after)).values_list("pk", flat=True))
    return (
        entry for batch in batches(campaign_id, after) for entry in batch if entry.pk not in void
    )


def _refunds(
    campaign: Campaign, undoing: Undoing, doomed: list[Entry]
) -> tuple[list[Change], list[str]]:
    """In a battle a purse gives what it has, and a ransom's payer gets back no more than that."""
    owed, money = Counter(undoing.purses), campaign.game.words.money
    for each in Side.with_void.filter(pk__in=[id_of(campaign.pk, k) for k in undoing.shortfalls]):
        owed[key_of(each.warband_id)] += undoing.shortfalls[each.key]
    in_battle = Side.objects.filter(battle=doomed[0].battle_id or 0).select_related("warband")
    sides = {side.warband.key: side for side in in_battle}
    ransoms: Counter[int] = Counter()
    for change in (c for each in doomed if each.action == "ransom" for c in each.data.changes):
        if isinstance(change, Payment):
            ransoms[change.key] -= change.amount
    changes: list[Change] = []
    notes: list[str] = []
    unpaid = 0
    for key in sorted(owed, key=lambda key: ransoms[key]):
        withheld = min(unpaid, max(ransoms[key], 0))
        unpaid, amount = unpaid - withheld, owed[key] - withheld
        if not (side := sides.get(key)):
            changes += [_refund(campaign, key, amount, doomed)] if amount else []
            continue
        paid, shortfall = cover(side, amount)
        if lacks := min(max(paid - amount, 0), max(-ransoms[key], 0)):
            unpaid, shortfall = unpaid + lacks, shortfall - lacks
            notes.append(f"{side.warband} gives back what it has, {lacks} less than the ransom")
        purse = side.warband.credits
        notes += [f"The purse of {side} goes from {purse} to {purse + paid}"] if paid else []
        notes += in_words(side, shortfall, money)
        changes += [Payment("warband", key, paid)] if paid else []
        if shortfall != side.shortfall:
            changes.append(Update("side", side.key, {"shortfall": (side.shortfall, shortfall)}))
    return changes, notes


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
