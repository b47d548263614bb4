"""What a warrior may carry."""

from collections import Counter
from functools import cached_property

from rulesets.core.armoury import Ware
from rulesets.core.names import name_key
from rulesets.core.restrictions import Bearer
from rulesets.mordheim.profiles import HUMAN
from rulesets.mordheim.warbands import equipment_of, flags_of, leader_type, race_of
from rulesets.mordheim.wares import (
    ARMOUR,
    ARTEFACT,
    BARDING,
    DAGGER,
    MELEE,
    MISSILE,
    MUTATION,
    is_marked,
    plain_ware,
)
from rulesets.mordheim.warriors import knows

SUITS = ("Light armour", "Heavy armour")
MOST_WEAPONS = 2
BANS = {ARMOUR: "no_armour", MISSILE: "no_missiles"}
OPENED_BY = {MELEE: "Weapons Training", MISSILE: "Weapons Expert"}


class Warrior(Bearer):
    @cached_property
    def flags(self) -> list[str]:
        return flags_of(self.kind)

    @cached_property
    def listed(self) -> dict[str, int]:
        """His equipment list, with its prices. An heir has the old leader's too."""
        leader = self.leads and leader_type(self.rules, self.market.warband.faction)
        inherited = equipment_of(self.rules, leader) if leader else {}
        return {**inherited, **equipment_of(self.rules, self.kind)}

    def is_for(self, ware: Ware) -> bool:
        # Gromril and ithilmar go by the weapon that they are made into.
        return bool(ware.price.weapon_share) or not self._why_unsuited(ware.row_id)

    def against(self, row_id: str) -> str:
        return self._why_unsuited(row_id) or self._why_no_room(row_id)

    def _why_unsuited(self, row_id: str) -> str:
        """Why the warrior may not have such an item at all."""
        armoury, name = self.rules.armoury, self.fighter.name
        if not (ware := plain_ware(armoury, row_id)) or ware.price.weapon_share:
            return ""
        category, is_listed = ware.category.casefold(), name_key(ware.row_id) in self.listed
        if any(ware.has_id(free) or free == row_id for free in self.kind.free_kit):
            return ""
        if self.kind.hired:
            return "" if is_listed else f"{name} is hired, and has no {ware.name}."
        if category == MUTATION:
            mutates = {"may_mutate", "must_mutate"} & set(self.flags)
            return "" if mutates else f"{name} cannot have mutations."
        if "no_items" in self.flags or BANS.get(category) in self.flags:
            return f"{name} never carries that."
        if category not in (MELEE, MISSILE, ARMOUR) or ware.has_id(BARDING):
            return self._why_not_a_heros(ware)
        if "equipment" not in self.kind.details:
            return f"{name} has no weapons or armour."
        if armoury.behind(row_id)[0].category.casefold() == ARTEFACT:
            return self._why_not_a_heros(ware)
        is_trained = category in OPENED_BY and knows(self.fighter, OPENED_BY[category])
        return "" if is_listed or is_trained else f"{ware.name} is not on the list for {name}."

    def _why_not_a_heros(self, ware: Ware) -> str:
        if self.fighter.group:
            return "That is only for heroes."
        rides = is_marked(ware, "mount") or ware.has_id(BARDING)
        return "Only humans ride." if rides and race_of(self.kind) != HUMAN else ""

    def _why_no_room(self, row_id: str) -> str:
        """Why the warrior may not have the item on top of what he carries."""
        armoury, name = self.rules.armoury, self.fighter.name
        if not (new := plain_ware(armoury, row_id)):
            return ""
        carried = (plain_ware(armoury, wares[-1].row_id) for wares in self.carried if wares)
        alike = [ware for ware in (*carried, new) if ware and ware.category == new.category]
        category = new.category.casefold()
        if category == MELEE and self._hands_for(alike) > MOST_WEAPONS:
            return f"{name} has no room for another melee weapon."
        if category == MISSILE and not _is_missile_load(alike):
            is_spare = alike.count(new) > 1
            return (
                f"{name} needs no more of those."
                if is_spare
                else f"{name} has two missile weapons."
            )
        suits = [ware for ware in alike if any(map(ware.has_id, SUITS))]
        return f"{name} already has a suit of armour." if len(suits) > 1 and new in suits else ""

    def _hands_for(self, weapons: list[Ware]) -> int:
        """How many of his two places these melee weapons take."""
        fill_both = ("pair", "two-handed") if self.kind.hired else ("pair",)
        places = sum(1 + any(is_marked(ware, mark) for mark in fill_both) for ware in weapons)
        has_free_dagger = DAGGER in self.kind.free_kit and any(
            ware.has_id(DAGGER) for ware in weapons
        )
        return places - has_free_dagger


def _is_missile_load(weapons: list[Ware]) -> bool:
    kinds = Counter(weapons)
    fits = (count <= 1 + is_marked(ware, "brace") for ware, count in kinds.items())
    return len(kinds) <= MOST_WEAPONS and all(fits)
