"""Who a warband may hire, and what it pays for warriors and equipment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulesets.core.armoury import Price, Ware
from rulesets.core.effects import EARNED
from rulesets.core.fighters import Fighter, Item, Warband
from rulesets.core.groups import groups_among, is_like, named_together
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import parts_of
from rulesets.core.names import name_key
from rulesets.core.parts import FighterType
from rulesets.core.restrictions import Bearer, Market, Terms, own_members
from rulesets.mordheim.carrying import Warrior
from rulesets.mordheim.counters import FREED, MAY_HIRE_VAMPIRE, VETERANS
from rulesets.mordheim.profiles import HUMAN
from rulesets.mordheim.warbands import (
    CHARACTER,
    MOST_HEROES,
    UNDEAD,
    class_of,
    largest_size,
    race_of,
)
from rulesets.mordheim.wares import (
    ARTEFACT,
    MUTATION,
    SPECIAL,
    WARDOG,
    category_of,
    pairs_in,
    with_id,
)
from rulesets.mordheim.warriors import has_flag, heroes_among

GOLD_FOR_A_POINT = 2
"""What a veteran asks for each point of his group's experience."""


def as_found_by(rules: HouseRules, ware: Ware, faction: str, buyer: Fighter | None) -> Ware | None:
    """A ware with its rarity for a buyer or the stash, or None if it is not for them."""
    if ware.category.casefold() in (ARTEFACT, SPECIAL, MUTATION):
        return None
    if not ware.details.keys() & {"only_for", "not_for", "rarity_for"}:
        return ware
    kind = rules.type_of(buyer) if buyer else FighterType("", {})
    first_short_name = kind.row_id.removeprefix(f"{kind.faction} ")
    names = [faction, race_of(kind), kind.row_id, kind.short_name, first_short_name]
    known_as = set(map(name_key, names))
    only_for, not_for = (
        set(map(name_key, parts_of(ware.details, who))) for who in ("only_for", "not_for")
    )
    if known_as & not_for or (only_for and not known_as & only_for):
        return None
    for who, rarity in pairs_in(ware, "rarity_for").items():
        if who in known_as:
            return replace(
                ware, rare=rarity.isdigit(), rarity=int(rarity) if rarity.isdigit() else 0
            )
    return ware


def room_left(rules: HouseRules, warband: Warband) -> int:
    """How many more warriors and wardogs the warband has room for."""
    carried = [item for fighter in warband.members for item in fighter.items]
    has_book = warband.faction != UNDEAD and with_id(
        [*carried, *warband.stash], "Halfling cookbook"
    )
    has_cook = any(has_flag(rules, fighter, "cook") for fighter in warband.members)
    places = largest_size(rules, warband.faction) + has_cook + bool(has_book)
    return places - len(own_members(rules, warband)) - len(with_id(carried, WARDOG))


def broken_limits(rules: HouseRules, warband: Warband) -> Iterator[str]:
    """What a warband has to put right before its next battle."""
    if (room := room_left(rules, warband)) < 0:
        yield f"The warband is {-room} over its largest size."
    if len(heroes := heroes_among(rules, warband.members)) > MOST_HEROES:
        yield f"A warband has at most {MOST_HEROES} heroes."
    for hero in (hero for hero in heroes if has_flag(rules, hero, "must_mutate")):
        if MUTATION not in (category_of(rules.armoury, item) for item in hero.items):
            yield f"{hero.name} must have a mutation."
    for men in groups_among(warband.present).values():
        if not all(is_like(man, men[0]) for man in men[1:]):
            yield f"{named_together(men)} are one group, and must be alike in kit and profile."


class MordheimMarket(Market):
    def types(self) -> list[FighterType]:
        return [kind for kind in super().types() if class_of(kind) != CHARACTER]

    def why_not_for_hire(self, kind: FighterType) -> str:
        if why := super().why_not_for_hire(kind):
            return why
        if class_of(kind) == CHARACTER:
            return f"{kind.name} has to be found after a battle."
        may_replace = MAY_HIRE_VAMPIRE.name in self.warband.counters
        if (
            kind.leads
            and self.warband.leader
            and not (self.warband.founding or may_replace or self.count(kind))
        ):
            when = " until after the next battle" if self.warband.faction == UNDEAD else ""
            return f"No new {kind.short_name} can be hired{when}."
        return ""

    def count(self, kind: FighterType) -> int:
        return sum(fighter.type == kind.row_id for fighter in self.warband.members)

    def limits_broken_by(self, recruits: Sequence[Fighter]) -> Iterator[str]:
        yield from super().limits_broken_by(recruits)
        after = replace(self.warband, fighters=(*self.warband.fighters, *recruits))
        if (
            heroes_among(self.rules, recruits)
            and len(heroes_among(self.rules, after.members)) > MOST_HEROES
        ):
            yield f"A warband has at most {MOST_HEROES} heroes."
        takes_room = any(not self.rules.type_of(recruit).hired for recruit in recruits)
        if takes_room and room_left(self.rules, after) < 0:
            yield "The warband has no room for more."

    def limits_at_founding(self) -> Iterator[str]:
        yield from super().limits_at_founding()
        yield from broken_limits(self.rules, self.warband)

    def terms_to_join(self, man: Fighter) -> Terms:
        kind, held = self.rules.type_of(man), self.warband.counters
        if FREED.name in held and race_of(kind) == HUMAN:
            return Terms(0, {FREED.name: 1})
        if not kind.learns and man.base != kind.stats:
            return Terms(kind.price, limit=f"There is no other like {man.name}.")
        brings, left = max(man.experience - kind.experience, 0), held.get(VETERANS.name, 0)
        limit = f"He would bring {brings} experience, and the veterans' roll leaves {left}."
        price = kind.price + GOLD_FOR_A_POINT * brings
        return Terms(price, {VETERANS.name: brings}, limit if brings > left else "")

    def bearer(self, fighter: Fighter) -> Warrior:
        return Warrior(self, fighter)

    def offer(self, ware: Ware, buyer: Bearer | None) -> Ware | None:
        if not isinstance(buyer, Warrior):
            founding = self.warband.founding
            return None if founding else as_found_by(self.rules, ware, self.warband.faction, None)
        is_recruit = (
            EARNED not in buyer.fighter.tracks and buyer.fighter.experience <= buyer.kind.experience
        )
        if ware.category.casefold() == MUTATION:
            return _mutation(ware, buyer) if is_recruit and buyer.is_for(ware) else None
        listed = buyer.listed.get(name_key(ware.row_id))
        if self.warband.founding or buyer.kind.hired:
            return None if listed is None else _at(ware, listed)
        found = as_found_by(self.rules, ware, self.warband.faction, buyer.fighter)
        return (
            _at(found, listed)
            if found and is_recruit and listed is not None and not found.rare
            else found
        )

    def priced_by(self, item: Item, buyer: Bearer | None) -> list[int]:
        armoury = self.rules.armoury
        carried = buyer.fighter.items if buyer and category_of(armoury, item) == MUTATION else ()
        return [own.key for own in carried if category_of(armoury, own) == MUTATION]

    def why_not_for_sale(self, row_id: str, buyer: Bearer | None) -> str:
        why = super().why_not_for_sale(row_id, buyer)
        return (
            "A new warband's warriors buy only from their lists."
            if why and self.warband.founding
            else why
        )

    def resale(self, item: Item) -> int | None:
        ware = self.rules.armoury.get(item.row_id)
        sells_for = ware.details.get("sells_for", "").casefold() if ware else ""
        return {"all": item.cost, "nothing": None}.get(sells_for, item.cost // 2)


def _at(ware: Ware, price: int) -> Ware:
    """The ware as a common one with this price."""
    return replace(ware, price=Price(str(price), price), rare=False, rarity=0)


def _mutation(ware: Ware, buyer: Warrior) -> Ware:
    """A mutation at what it adds to the bill: the dearest costs its price, and others double."""
    had = [
        wares[0].price.fixed
        for wares in buyer.carried
        if wares and wares[0].category == ware.category
    ]
    return _at(ware, ware.price.fixed + min(ware.price.fixed, max(had, default=0)))
