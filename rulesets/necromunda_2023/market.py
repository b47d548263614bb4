"""Who a gang may hire, what it can buy, and who may carry what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from rulesets.core.armoury import Price, Ware
from rulesets.core.fighters import Fighter, Item, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import FighterType
from rulesets.core.restrictions import Bearer, Market
from rulesets.necromunda_2023 import followers
from rulesets.necromunda_2023.counters import AVAILABILITY
from rulesets.necromunda_2023.houses import (
    CHAMPION,
    GANGER,
    JUVE,
    LEADER,
    PET,
    PROSPECT,
    SPECIALIST,
    category_of,
    is_a,
)
from rulesets.necromunda_2023.territories import STILL, held, is_favoured
from rulesets.necromunda_2023.wares import (
    ARMOUR,
    HEAVY,
    SPECIAL,
    availability_needed,
    is_marked,
    slots_of,
    with_id,
)

SLOTS, ICON = 3, "Cult icon"
FROM_THE_STILL = ("Chem-synth", "Medicae kit", "Stimm-slug stash")


def broken_limits(rules: HouseRules, gang: Warband) -> Iterator[str]:
    """What is wrong with a gang's make-up."""
    categories = [category_of(rules.type_of(fighter)) for fighter in gang.members]
    seniors = sum(category in (LEADER, CHAMPION) for category in categories)
    others = sum(category in (GANGER, SPECIALIST, JUVE, PROSPECT, "") for category in categories)
    if categories.count(LEADER) > 1:
        yield "A gang has one leader."
    if seniors > others:
        yield (
            "Gangers, specialists, juves and prospects must number at least the leader and "
            "champions. Recruit, or retire someone."
        )


def _is_a_suit(ware: Ware) -> bool:
    return ware.category.casefold() == ARMOUR and not is_marked(ware, "worn_over")


class Carrier(Bearer):
    def is_for(self, ware: Ware) -> bool:
        return super().is_for(ware) and not self._why_unsuited(ware)

    def against(self, row_id: str) -> str:
        if not (ware := self.rules.armoury.get(row_id)):
            return (
                f"{self.fighter.name} takes no equipment." if category_of(self.kind) == PET else ""
            )
        return self._why_unsuited(ware) or super().against(row_id) or self._why_no_room(ware)

    def _why_unsuited(self, ware: Ware) -> str:
        category, name = category_of(self.kind), self.fighter.name
        if category == PET:
            return f"{name} takes no equipment."
        if category in (GANGER, JUVE) and ware.category.casefold() in (SPECIAL, HEAVY):
            return f"A {category} carries no special or heavy weapon."
        weapon = ware.details.get("weapon")
        if weapon and not any(own.has_id(weapon) for own in self._wares()):
            return f"That is only for one who has a {self.rules.armoury.name_for(weapon)}."
        return ""

    def _wares(self) -> list[Ware]:
        return [ware for wares in self.carried for ware in wares]

    def _why_no_room(self, ware: Ware) -> str:
        name = self.fighter.name
        if slots_of(ware) and sum(map(slots_of, [*self._wares(), ware])) > SLOTS:
            return f"{name} has only {SLOTS} weapon slots."
        if _is_a_suit(ware) and any(map(_is_a_suit, self._wares())):
            return f"{name} already has a suit of armour."
        carried = (item for own in self.market.warband.members for item in own.items)
        return (
            f"A gang has one {ware.name}." if ware.has_id(ICON) and with_id(carried, ICON) else ""
        )


def why_kept(rules: HouseRules, gang: Warband, fighter: Fighter, item: Item) -> str:
    """Why a fighter will not hand an item back: a weapon never, and wargear only for its like."""
    if gang.founding or not (ware := rules.armoury.get(item.row_id)):
        return ""
    if slots_of(ware) and not is_marked(ware, "worn_over"):
        return "A weapon is never handed back."
    others = (
        rules.armoury.get(other.row_id)
        for other in (*gang.stash, *fighter.items)
        if other.key != item.key
    )
    if any(other and other.category == ware.category for other in others):
        return ""
    return f"{item.name} is handed back only for its like. First buy that for the stash."


@lru_cache(maxsize=2048)
def _as_found(ware: Ware, needs: int, price: Price) -> Ware:
    return replace(ware, rare=bool(needs), rarity=needs, price=price)


class GangMarket(Market):
    def why_not_for_hire(self, kind: FighterType) -> str:
        if why := super().why_not_for_hire(kind):
            return why
        if category_of(kind) != SPECIALIST:
            return ""
        has_one = any(is_a(self.rules, own, SPECIALIST) for own in self.warband.members)
        return (
            "Only one of a new gang starts as a specialist."
            if has_one or not self.warband.founding
            else ""
        )

    def limits_broken_by(self, recruits: Sequence[Fighter]) -> Iterator[str]:
        yield from super().limits_broken_by(recruits)
        rules, gang = self.rules, self.warband
        after = replace(gang, fighters=(*gang.fighters, *recruits))
        has_a_leader = any(own.key == gang.leader for own in gang.members)
        if has_a_leader and any(is_a(rules, own, LEADER) for own in recruits):
            yield "A gang has one leader."
        elif not gang.founding and any(is_a(rules, own, CHAMPION) for own in recruits):
            yield from broken_limits(rules, after)
        kept = followers.kept(rules, after)
        if len(kept) > followers.places(gang) and any(own in kept for own in recruits):
            yield f"Its reputation limits hangers-on and brutes to {followers.places(gang)}."

    def limits_at_founding(self) -> Iterator[str]:
        yield from super().limits_at_founding()
        if not any(own.key == self.warband.leader for own in self.warband.members):
            yield "A gang must have a leader."
        yield from broken_limits(self.rules, self.warband)

    def bearer(self, fighter: Fighter) -> Carrier:
        return Carrier(self, fighter)

    @cached_property
    def _has_a_still(self) -> bool:
        return bool(held(self.warband, STILL))

    def _is_from_the_still(self, ware: Ware) -> bool:
        keywords = (keyword.casefold() for mode in ware.modes for keyword in mode.keywords)
        return self._has_a_still and (
            any(map(ware.has_id, FROM_THE_STILL)) or not {"gas", "toxin"}.isdisjoint(keywords)
        )

    def offer(self, ware: Ware, buyer: Bearer | None) -> Ware | None:
        """A ware as common if it can be had now, and otherwise with the roll that it takes."""
        gang, price, needs = self.warband, ware.price, availability_needed(ware)
        if self._is_from_the_still(ware):
            needs, half = 0, -(-price.fixed // 2)
            price = Price(str(half), half) if price.is_plain and is_favoured(gang, STILL) else price
        is_a_first_purchase = gang.founding and not is_marked(ware, "illegal")
        if is_a_first_purchase or needs <= gang.counters.get(AVAILABILITY.name, 0):
            needs = 0
        return (
            ware if (needs, price) == (ware.rarity, ware.price) else _as_found(ware, needs, price)
        )

    def why_not_for_sale(self, row_id: str, buyer: Bearer | None) -> str:
        ware = self.rules.armoury.get(row_id)
        if ware and (offered := self.offer(ware, buyer)) and offered.rare:
            return (
                f"{ware.name} takes a trade roll of {offered.rarity}, unless your House sells it."
            )
        return ""

    def is_traded_for(self, row_id: str) -> bool:
        ware = self.rules.armoury.get(row_id)
        return ware is not None and 0 < availability_needed(ware) <= self.warband.counters.get(
            AVAILABILITY.name, 0
        )

    def resale(self, item: Item) -> int | None:
        return None
