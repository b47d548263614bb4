"""Growing a campaign from what was really played in it."""

import json
from dataclasses import dataclass
from itertools import islice
from typing import Any

from benchmarks.seeding.bulk import appending
from campaign.journal import format as stored
from campaign.journal.apply import apply, new_row
from campaign.journal.fold import Fold
from campaign.journal.reading import entries_of, within
from campaign.models import Campaign, Entry, Roll

# Plain numbers that stand for an entry or a row. Those inside a finished step are never read again.
NUMBERS = {"since", "acquired", "moved", "kept_from", "voids", "kept"}
KEYS = {"warband", "fighter", "battle", "step", "line", "target", "fit", "before"}
STRETCH = 3000


@dataclass(frozen=True)
class Shift:
    """Moves a season's entries and rows along. What stood before the season stays where it is."""

    first_number: int
    first_key: int
    numbers: int
    keys: int

    def body(self, body: stored.Body) -> stored.Body:
        moved = self._named(body)
        moved["changes"] = list(map(self._change, body.get("changes", ())))
        if "roll" in body:
            moved["roll"] = self._named(body["roll"])
        for name in {"touches", "relies"} & body.keys():
            subjects = (each.partition(".") for each in body[name])
            moved[name] = [f"{self._key(int(key))}{dot}{rest}" for key, dot, rest in subjects]
        return moved

    def _change(self, change: stored.Change) -> stored.Change:
        operation, kind, key, data = change
        if operation != "add":
            fields, data = stored.fields_of(kind), dict(data)
            for name, value in data.items():
                if (related := fields[name].related_model) is Entry or name in NUMBERS:
                    data[name] = self._number(value)
                elif related or name in KEYS:
                    data[name] = self._key(value)
        return [operation, kind, self._key(key), data]

    def _named(self, values: stored.Body) -> dict[str, Any]:
        return {
            **values,
            **{name: self._number(values[name]) for name in NUMBERS & values.keys()},
            **{name: self._key(values[name]) for name in KEYS & values.keys()},
        }

    def _number(self, value: Any) -> Any:
        return _moved(value, self.first_number, self.numbers)

    def _key(self, value: Any) -> Any:
        return _moved(value, self.first_key, self.keys)


def _moved(value: Any, first: int, by: int) -> Any:
    if isinstance(value, list):
        return [_moved(each, first, by) for each in value]
    if isinstance(value, dict):
        return {str(_moved(int(key), first, by)): each for key, each in value.items()}
    return value + by if isinstance(value, int) and value >= first else value


def repeat_season(campaign: Campaign, *, played_to: int, entries: int) -> None:
    """Copy the season, with new fighters and battles each time, until there are enough entries.

    It runs from the first hire to the journal's end. The last copy stops at `played_to`, before
    everyone retires.
    """
    texts = entries_of(campaign.pk).order_by("pk").values_list("body", flat=True)
    bodies, fold = list(map(json.loads, texts)), Fold()
    for body in bodies:
        fold.add(body)
    first = next(body for body in bodies if body["action"] == "hire")
    season = bodies[first["n"] - 1 :]
    with appending(campaign) as journal:
        first_key, last_key = first["fighter"], campaign.last_key
        copies = max(1, -((played_to - entries) // len(season)))
        for copy in range(1, copies + 1):
            shift = Shift(
                first["n"], first_key, copy * len(season), copy * (last_key - first_key + 1)
            )
            for body in season if copy < copies else bodies[first["n"] - 1 : played_to]:
                moved = shift.body(body)
                for operation, kind, key, data in moved["changes"]:
                    if (operation, kind) == ("create", "battle"):
                        data["date"] = journal.at.date().isoformat()
                    if key < first_key:
                        apply(campaign.pk, [operation, kind, key, data])
                fold.add(journal.append(moved))
        for key, folded in fold.rows.items():
            kind, values = folded.kind, folded.given()
            if key > last_key:
                journal.save(new_row(campaign.pk, kind, key, values))
        campaign.last_key = max(fold.rows)


def repeat_rolls(campaign: Campaign, *, rolls: int) -> None:
    """Lengthen the journal and leave the game's rows alone: its rolls again, without effects.

    They go stretch by stretch, so that an old fighter or battle is still found only far back.
    """
    own = Roll.objects.filter(within(campaign.pk))
    left = own.count()
    wanted = rolls - left
    texts = iter(list(own.order_by("pk").values_list("entry__body", flat=True)))
    with appending(campaign) as journal:
        while stretch := list(map(json.loads, islice(texts, STRETCH))):
            for body in stretch:
                body["roll"].pop("kept_from", None)
                body.pop("changes", None)
            count = wanted * len(stretch) // left
            journal.repeat(stretch, count)
            wanted, left = wanted - count, left - len(stretch)
