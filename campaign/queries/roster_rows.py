"""Warbands in memory: loaded in a few queries, and shown to the rules as plain values."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q

from campaign.models import Campaign, Condition, Fighter, Item, Territory, Warband, key_of
from rulesets.core import fighters as values
from rulesets.core.ruleset import Ruleset

Belongings = tuple[tuple[values.Condition, ...], tuple[values.Item, ...]]


class Rosters:
    """The fighters of some warbands and their captives, with all that they have.

    Everything is held by key. `services.belongings` keeps it up to date.
    """

    def __init__(self, campaign: Campaign, warbands: Iterable[Warband]) -> None:
        self.campaign = campaign
        self.warbands = {warband.key: warband for warband in warbands}
        ids = [warband.pk for warband in self.warbands.values()]
        fighters = Fighter.objects.filter(Q(warband__in=ids) | Q(captor__in=ids)).order_by("pk")
        self.fighters = {fighter.key: fighter for fighter in fighters}
        self.known = dict(self.warbands)
        """These warbands, and any other that holds or is owed one of these fighters."""
        if others := {pk for f in fighters for pk in (f.warband_id, f.captor_id)} - {None, *ids}:
            self.known |= {each.key: each for each in Warband.objects.filter(pk__in=others)}
        for fighter in fighters:
            fighter.warband = self.known[key_of(fighter.warband_id)]
            if fighter.captor_id:
                fighter.captor = self.known[key_of(fighter.captor_id)]

        self.conditions: defaultdict[int, list[Condition]] = defaultdict(list)
        for condition in Condition.objects.filter(fighter__in=list(fighters)).order_by("pk"):
            self.conditions[key_of(condition.fighter_id)].append(condition)
        self.held: defaultdict[int, dict[int, Item]] = defaultdict(dict)
        """By the keys of the fighter or warband, and of the item."""
        captives = [each.pk for each in fighters if each.warband_id not in ids]
        items = Item.objects.filter(Q(warband__in=ids) | Q(fighter__in=captives), gone="")
        for item in items.order_by("pk"):
            self.held[item.holder][item.key] = item
        lands = (
            Territory.objects.filter(warband__in=ids, lost=False) if self.game.territories else []
        )
        self.territories = sorted(lands, key=lambda each: each.pk)
        self.belongings: dict[int, Belongings] = {}
        """As the rules see them, for each fighter who has been looked at since a change."""

    @property
    def game(self) -> Ruleset:
        return self.campaign.game

    def items(self, holder: Fighter | Warband) -> list[Item]:
        """What a fighter carries, or what is in a warband's stash."""
        return list(self.held[holder.key].values())

    def fighter(self, row: Fighter) -> values.Fighter:
        if row.key not in self.belongings:
            standing = (each for each in self.conditions[row.key] if not each.lifted)
            self.belongings[row.key] = (
                tuple(map(condition_value, standing)),
                tuple(map(item_value, self.items(row))),
            )
        conditions, items = self.belongings[row.key]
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

    def fighters_of(self, warband: Warband) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.warband_id == warband.pk]

    def captives_of(self, warband: Warband) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.captor_id == warband.pk]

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

    def rating(self, row: Warband) -> int:
        return self.game.rating(self.warband(row))


def condition_value(row: Condition) -> values.Condition:
    return values.Condition(
        row.name, row.label, row.text, row.about, row.target, row.modifiers, row.day
    )


def item_value(row: Item) -> values.Item:
    return values.Item(
        row.key, row.name, row.cost, row.kind, row.modifiers, row.offsets, row.acquired
    )
