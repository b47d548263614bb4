"""A campaign's rows at one moment, read straight from its tables, to judge a correction by."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from campaign.models import Condition, Fighter, Item, Side, Territory, Void, Warband
from recovery.models import Step

BOOKKEEPING = ("overdrawn", "fresh_experience")


class Person(NamedTuple):
    status: str
    captor: str | None
    type: str
    experience: int
    tracks: dict
    conditions: list
    items: list


@dataclass(frozen=True)
class Snapshot:
    fighters: dict[str, Person]
    purses: dict[str, int]
    counters: dict[str, dict]
    leaders: dict[str, str]
    stashes: dict[str, list]
    territories: list
    voided: set
    """The number and battle of each void entry."""
    unfinished: set
    """The battle and the id of each open step, and of each side that has not finished."""


def snapshot(campaign_id):
    def rows(model, *columns, **filters):
        found = model.objects.filter(campaign=campaign_id, **filters)
        return found.order_by("pk").values_list(*columns)

    conditions, items = defaultdict(list), defaultdict(list)
    for bearer, *parts in rows(Condition, "fighter", "name", "about", "day", lifted=False):
        conditions[bearer].append(tuple(parts))
    for owner, bearer, name, kind in rows(Item, "warband", "fighter", "name", "kind", gone=""):
        items[bearer or owner].append(kind or name)  # Implants of one kind are alike.
    columns = ("pk", "name", "status", "captor__name", "type", "experience", "tracks")
    warbands = list(rows(Warband, "pk", "name", "credits", outside=False))
    return Snapshot(
        {
            name: Person(
                *state,
                {track: value for track, value in tracks.items() if track not in BOOKKEEPING},
                sorted(conditions[pk]),
                sorted(items[pk]),
            )
            for pk, name, *state, tracks in rows(Fighter, *columns)
        },
        {name: credits for _, name, credits in warbands},
        dict(rows(Warband, "name", "counters", outside=False)),
        dict(rows(Warband, "name", "leader__name", outside=False)),
        {name: sorted(items[pk]) for pk, name, _ in warbands},
        list(rows(Territory, "name", "warband__name", "labourers", lost=False)),
        set(Void.objects.filter(entry__campaign=campaign_id).values_list("pk", "entry__battle")),
        {
            *rows(Step, "side__battle", "pk", done=False),
            *rows(Side, "battle", "pk", finished=False, state="joined"),
        },
    )
