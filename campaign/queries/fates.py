"""Deaths, captures and homecomings, as the journal has them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from campaign.models import Battle, Entry, Fighter, Warband, id_of
from campaign.schema.entries import Payment, Update
from rulesets.core.fighters import Status

CHANGES_A_STATUS = '"status":['
"""Spares reading the many entries that change none."""
CORRECTIONS = ("rewind", "difference", "refund")
"""These actions only bring today into line with a battle, and are no events of their own."""


@dataclass(frozen=True)
class Fate:
    """One change to a fighter's status."""

    entry: Entry
    fighter: Fighter
    was: str
    status: str
    captor: Warband | None
    """Who took them, or who had held them."""

    @property
    def is_death(self) -> bool:
        """One that no ruling has overturned."""
        return self.status == Status.DEAD and self.fighter.since == self.entry.number

    @property
    def ransom(self) -> int | None:
        """What the captor was paid to let them go, with any others of the same deal."""
        if not (self.entry.action == "ransom" and self.status == Status.ACTIVE and self.captor):
            return None
        paid = (each for each in self.entry.data.changes if isinstance(each, Payment))
        return sum(each.amount for each in paid if each.key == self.captor.key)


def fates_in(entries: QuerySet[Entry]) -> list[Fate]:
    """Those that stand, in the order of the journal."""
    standing = entries.filter(void=None, body__contains=CHANGES_A_STATUS)
    standing = standing.exclude(action__in=CORRECTIONS)
    found = [
        (entry, id_of(entry.campaign_id, change.key), change.pairs)
        for entry in standing.order_by("pk")
        for change in entry.data.changes
        if isinstance(change, Update) and change.kind == "fighter" and "status" in change.pairs
    ]
    if not found:
        return []
    fighters = Fighter.with_void.select_related("warband").in_bulk([pk for _, pk, _ in found])
    warbands = {each.key: each for each in Warband.objects.filter(campaign=found[0][0].campaign_id)}
    fates = []
    for entry, pk, pairs in found:
        (was, status), (holder, taker) = pairs["status"], pairs.get("captor", (None, None))
        fates.append(Fate(entry, fighters[pk], was, status, warbands.get(taker or holder)))
    return fates


def fallen(campaign_id: int, most: int | None = None) -> list[tuple[Fighter, Battle | None]]:
    dead = Fighter.objects.filter(campaign=campaign_id, status=Status.DEAD).order_by("-since")
    shown = ("campaign", "name", "type", "since", "warband__name", "warband__colour")
    return with_last_battles(dead.select_related("warband").only(*shown)[:most])


def with_last_battles(dead: Iterable[Fighter]) -> list[tuple[Fighter, Battle | None]]:
    """The latest death first, each with any battle that it came of."""
    deaths = {each: id_of(each.campaign_id, each.since) for each in dead}
    if not deaths:
        return []
    entries = Entry.objects.filter(pk__in=deaths.values()).select_related("battle")
    battles = {each.pk: each.battle for each in entries.only("battle__title", "battle__date")}
    return [(each, battles.get(deaths[each])) for each in sorted(deaths, key=lambda e: -e.since)]
