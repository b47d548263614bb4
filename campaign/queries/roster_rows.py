"""Warbands in memory: loaded in a few queries, and shown to the rules as plain values."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from campaign.journal import Draft
from campaign.models import Condition, Fighter, Item, Territory, Warband, key_of
from campaign.prepared import prepared
from rulesets.core import fighters as values
from rulesets.core.ruleset import Ruleset


@prepared
def _fighters(warbands: list[int]) -> QuerySet[Fighter]:
    return Fighter.objects.filter(Q(warband__in=warbands) | Q(captor__in=warbands)).order_by("pk")


@prepared
def _conditions(warbands: list[int]) -> QuerySet[Condition]:
    theirs = Q(fighter__warband__in=warbands) | Q(fighter__captor__in=warbands)
    return Condition.objects.filter(theirs).order_by("pk")


@prepared
def _items(warbands: list[int], captives: list[int]) -> QuerySet[Item]:
    held = Q(warband__in=warbands) | Q(fighter__in=captives)
    return Item.objects.filter(held, gone="").order_by("pk")


@prepared
def _territories(warbands: list[int]) -> QuerySet[Territory]:
    return Territory.objects.filter(warband__in=warbands, lost=False).order_by("pk")


class Rosters:
    """The fighters of some warbands and their captives, with all that they have.

    Everything is held by key. Changes made through its methods keep it up to date.
    """

    def __init__(self, game: Ruleset, warbands: Iterable[Warband]) -> None:
        self.game = game
        self.warbands = {warband.key: warband for warband in warbands}
        ids = [warband.pk for warband in self.warbands.values()]
        self.fighters = {fighter.key: fighter for fighter in _fighters(ids)}
        strangers = [f for f in self.fighters.values() if f.warband_id not in ids]
        others = {f.warband_id for f in strangers}
        others |= {f.captor_id for f in self.fighters.values() if f.captor_id} - set(ids)
        self.known = dict(self.warbands)
        """These warbands, and any other that holds or is owed one of these fighters."""
        if others:
            self.known |= {each.key: each for each in Warband.objects.filter(pk__in=others)}
        for fighter in self.fighters.values():
            fighter.warband = self.known[key_of(fighter.warband_id)]
            if fighter.captor_id:
                fighter.captor = self.known[key_of(fighter.captor_id)]

        self.conditions: defaultdict[int, list[Condition]] = defaultdict(list)
        for condition in _conditions(ids):
            self.conditions[key_of(condition.fighter_id)].append(condition)

        self._held: defaultdict[int, dict[int, Item]] = defaultdict(dict)
        for item in _items(ids, [each.pk for each in strangers]):
            self._holder_of(item)[item.key] = item

        self.territories = _territories(ids) if game.territories else []
        self._belongings: dict[
            int, tuple[tuple[values.Condition, ...], tuple[values.Item, ...]]
        ] = {}

    def items(self, holder: Fighter | Warband) -> list[Item]:
        """What a fighter carries, or what is in a warband's stash."""
        return list(self._held[holder.key].values())

    def fighters_of(self, warband: Warband) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.warband_id == warband.pk]

    def captives_of(self, warband: Warband) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.captor_id == warband.pk]

    def fighter(self, row: Fighter) -> values.Fighter:
        if row.key not in self._belongings:
            standing = (each for each in self.conditions[row.key] if not each.lifted)
            self._belongings[row.key] = (
                tuple(map(condition_value, standing)),
                tuple(map(item_value, self.items(row))),
            )
        conditions, items = self._belongings[row.key]
        return values.Fighter(
            key=row.key,
            name=row.name,
            type=row.type,
            base=row.base,
            experience=row.experience,
            cost=row.cost,
            status=row.status,
            captor=key_of(row.captor_id),
            tracks=row.tracks,
            conditions=conditions,
            items=items,
        )

    def warband(self, row: Warband) -> values.Warband:
        return values.Warband(
            key=row.key,
            name=row.name,
            faction=row.faction,
            leader=key_of(row.leader_id),
            deputy=key_of(row.deputy_id),
            fighters=tuple(map(self.fighter, self.fighters_of(row))),
            stash=tuple(map(item_value, self.items(row))),
            territories=tuple(
                values.Territory(each.key, each.name, each.income)
                for each in self.territories
                if each.warband_id == row.pk
            ),
        )

    def add_condition(self, entry: Draft, fighter: Fighter, condition: values.Condition) -> None:
        row = entry.create(Condition, fighter=fighter, cause=entry.id, **vars(condition))
        self.conditions[fighter.key].append(row)
        self._belongings.clear()

    def move(self, entry: Draft, item: Item, to: Fighter | Warband) -> None:
        """Put an item on a fighter or in a stash."""
        fighter, warband = (to, to.warband) if isinstance(to, Fighter) else (None, to)
        acquired = item.acquired if item.warband_id == warband.pk else entry.number
        self._holder_of(item).pop(item.key, None)
        entry.set(item, fighter=fighter, warband=warband, acquired=acquired, gone="")
        self._holder_of(item)[item.key] = item
        self._belongings.clear()

    def remove(self, entry: Draft, item: Item, how: str) -> None:
        self._holder_of(item).pop(item.key, None)
        entry.set(item, gone=how)
        self._belongings.clear()

    def _holder_of(self, item: Item) -> dict[int, Item]:
        return self._held[key_of(item.fighter_id or item.warband_id)]


def condition_value(row: Condition) -> values.Condition:
    return values.Condition(
        row.name, row.label, row.text, row.about, row.target, row.modifiers, row.day
    )


def item_value(row: Item) -> values.Item:
    return values.Item(
        row.key, row.name, row.cost, row.kind, row.modifiers, row.offsets, row.acquired
    )
