"""Growing a campaign from what was really played in it."""

from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any

from msgspec.structs import asdict, replace

from benchmarks.seeding.bulk import appending
from campaign.journal.columns import model_of, row_of
from campaign.journal.fold import Fold
from campaign.journal.reading import entries_of, within
from campaign.journal.unsaved import Unsaved
from campaign.models import Campaign, Entry, Roll
from campaign.schema.entries import Body, Change, Create, Update, read

# Fields that hold an entry's number or a row's key. A finished step's are never read again.
NUMBERS = {"since", "acquired", "moved", "began", "taken", "kept_from", "voids", "kept"}
KEYS = {"warband", "fighter", "battle", "step", "line", "target", "fit", "before"}
STRETCH = 3000


@dataclass(frozen=True)
class Shift:
    """Moves a season's entries and rows along. What stood before the season stays where it is."""

    first_number: int
    first_key: int
    numbers: int
    keys: int

    def body(self, body: Body) -> Body:
        shifted: Body = self._attributes(body)
        return replace(
            shifted,
            changes=list(map(self._change, body.changes)),
            roll=body.roll and self._attributes(body.roll),
            touches=[touch._replace(key=self._key(touch.key)) for touch in body.touches],
            relies=[reliance._replace(key=self._key(reliance.key)) for reliance in body.relies],
        )

    def _change(self, change: Change) -> Change:
        change = replace(change, key=self._key(change.key))
        if isinstance(change, Create):
            change.values = self._fields(change.kind, change.values)
        elif isinstance(change, Update):
            change.pairs = self._fields(change.kind, change.pairs)
        return change

    def _fields(self, kind: str, values: dict[str, Any]) -> dict[str, Any]:
        moved = dict(values)
        for name, value in values.items():
            related = model_of(kind)._meta.get_field(name).related_model
            if related is Entry or name in NUMBERS:
                moved[name] = self._number(value)
            elif related or name in KEYS:
                moved[name] = self._key(value)
        return moved

    def _attributes(self, part: Any) -> Any:
        values = asdict(part)
        return replace(
            part,
            **{name: self._number(values[name]) for name in NUMBERS & values.keys()},
            **{name: self._key(values[name]) for name in KEYS & values.keys()},
        )

    def _number(self, value: Any) -> Any:
        return _moved(value, self.first_number, self.numbers)

    def _key(self, value: Any) -> Any:
        return _moved(value, self.first_key, self.keys)


def _moved(value: Any, first: int, by: int) -> Any:
    if isinstance(value, list | tuple):
        return [_moved(item, first, by) for item in value]
    if isinstance(value, dict):
        return {str(_moved(int(key), first, by)): item for key, item in value.items()}
    return value + by if isinstance(value, int) and value >= first else value


def repeat_season(campaign: Campaign, *, played_to: int, entries: int) -> None:
    """Copy the season, with new fighters and battles each time, until there are enough entries.

    The season runs from the first hire to the journal's end. The last copy stops at `played_to`,
    before everyone retires.
    """
    texts = entries_of(campaign.pk).order_by("pk").values_list("body", flat=True)
    bodies, fold = list(map(read, texts)), Fold()
    for body in bodies:
        fold.add(body)
    first = next(body for body in bodies if body.action == "hire")
    season = bodies[first.number - 1 :]
    earlier_rows = Unsaved(campaign.pk)
    with appending(campaign) as journal:
        first_key, last_key = first.fighter or 0, campaign.last_key
        copies = max(1, ceil((entries - played_to) / len(season)))
        for copy in range(1, copies + 1):
            shift = Shift(
                first.number, first_key, copy * len(season), copy * (last_key - first_key + 1)
            )
            for body in season if copy < copies else bodies[first.number - 1 : played_to]:
                moved = shift.body(body)
                for change in moved.changes:
                    if isinstance(change, Create) and change.kind == "battle":
                        change.values["date"] = journal.at.date().isoformat()
                    if change.key < first_key:
                        earlier_rows.add(change)
                fold.add(journal.append(moved))
        earlier_rows.save()
        for key, folded in fold.rows.items():
            kind, values = folded.kind, folded.given()
            if key > last_key:
                journal.save(row_of(campaign.pk, kind, key, values))
        campaign.last_key = max(fold.rows)


def repeat_rolls(campaign: Campaign, *, rolls: int) -> None:
    """Lengthen the journal by repeating its rolls without effects, so no game row changes.

    Rolls repeat stretch by stretch, so that an old fighter or battle is still found only far back.
    """
    originals = Roll.objects.filter(within(campaign.pk))
    left = originals.count()
    wanted = rolls - left
    texts = iter(list(originals.order_by("pk").values_list("entry__body", flat=True)))
    with appending(campaign) as journal:
        while stretch := list(map(read, islice(texts, STRETCH))):
            for body in stretch:
                body.roll, body.changes = body.roll and replace(body.roll, kept_from=None), []
            count = wanted * len(stretch) // left
            journal.repeat(stretch, count)
            wanted, left = wanted - count, left - len(stretch)
