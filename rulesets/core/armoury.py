"""What a campaign's warbands can buy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from math import ceil

from rulesets.core.dice import Dice
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Item
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.names import name_key

STASH = {"stash", "gang"}
"""In place of who may carry it: nobody does."""
AS_WEAPON = "as weapon"


@dataclass(frozen=True)
class Price:
    """A fixed part and any dice, or a share of a weapon's value. With neither, the buyer says."""

    text: str = ""
    fixed: int = 0
    dice: Dice | None = None
    """With the fixed part added in."""
    of_a_weapon: Fraction | None = None

    @classmethod
    def parse(cls, text: str) -> "Price":
        plain = "".join(text.split()).lower().replace("×", "x")
        if not plain:
            return cls()
        if share := re.fullmatch(r"weapon([x*/])([1-9]\d?)", plain, re.ASCII):
            by = Fraction(int(share[2]))
            return cls(text, of_a_weapon=1 / by if share[1] == "/" else by)
        try:
            dice = Dice.parse(re.sub(r"^(\d+)\+(\d*d\d+)$", r"\2+\1", plain))
        except RuleError:
            raise RuleError(f"“{text}” is not a price, such as 25, 40+3D6 or weapon/2.") from None
        if dice.bounds[0] < 0 or dice.bounds[1] > LARGEST_SUM:
            raise RuleError(f"a price is from 0 to {LARGEST_SUM:,}.")
        return cls(text, max(dice.plus, 0), dice if dice.count else None)

    @property
    def is_plain(self) -> bool:
        return bool(self.text) and not (self.dice or self.of_a_weapon)

    def __str__(self) -> str:
        return f"{self.of_a_weapon} × the weapon" if self.of_a_weapon else self.text


@dataclass(frozen=True)
class Mode:
    """One way of using an item. A weapon's has its profile, and any other has only keywords."""

    mode: str = ""
    short: str = ""
    long: str = ""
    hit_short: str = ""
    hit_long: str = ""
    strength: str = ""
    damage: str = ""
    save: str = ""
    ammo: str = ""
    keywords: tuple[str, ...] = ()

    @cached_property
    def profile(self) -> tuple[str, ...]:
        reaches = dict.fromkeys([(self.short, self.hit_short), (self.long, self.hit_long)])
        ranges = (
            f"{reach}{'″' * reach[-1].isdigit()} {'±0' if hit == '0' else hit}".strip()
            for reach, hit in reaches
            if reach
        )
        parts = {"S": self.strength, "Dam": self.damage, "Save": self.save, "Ammo": self.ammo}
        return (*ranges, *(f"{label} {value}" for label, value in parts.items() if value))


@dataclass(frozen=True)
class Ware:
    name: str
    category: str = ""
    price: Price = Price()
    rare: bool = False
    users: tuple[str, ...] = ()
    """Types of fighter, or skills. With none, anyone may carry it."""
    modes: tuple[Mode, ...] = (Mode(),)
    note: str = ""
    modifiers: Mapping[str, int] = field(default_factory=dict, hash=False)

    @property
    def is_on_the_shelf(self) -> bool:
        """Whether there is nothing to settle before buying it."""
        return self.price.is_plain and not self.rare

    @property
    def is_a_weapon(self) -> bool:
        return self.price.is_plain and any(mode.damage for mode in self.modes)

    @property
    def can_be_reloaded(self) -> bool:
        return any(mode.ammo.casefold() not in ("", "auto fail") for mode in self.modes)

    def item(self, weapon: "Ware | None" = None) -> Item:
        """Its value is the fixed part of its price, whatever is paid."""
        if (share := self.price.of_a_weapon) and weapon:
            name, value = f"{self.name} ({weapon.name})", ceil(weapon.price.fixed * share)
            return Item(0, name, value, modifiers=self.modifiers)
        return Item(0, self.name, self.price.fixed, modifiers=self.modifiers)


class Armoury:
    def __init__(self, wares: Iterable[Ware] = ()) -> None:
        self.wares = tuple(wares)
        self._by_name = {name_key(ware.name): ware for ware in self.wares}

    def __bool__(self) -> bool:
        return bool(self.wares)

    @cached_property
    def digest(self) -> str:
        return sha256(ascii(self.wares).encode()).hexdigest()

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(ware.category for ware in self.wares))

    def find(self, name: str) -> Ware | None:
        """By its name, in any letter case."""
        return self._by_name.get(name_key(name))

    def weapons(self) -> list[Ware]:
        return [ware for ware in self.wares if ware.is_a_weapon]

    def guns(self, category: str = "") -> list[Ware]:
        """Those that a price can be taken from. A category that has none stands for all."""
        weapons = self.weapons()
        found = [ware for ware in weapons if ware.can_be_reloaded] or weapons
        return [ware for ware in found if name_key(ware.category) == name_key(category)] or found

    def behind(self, name: str) -> list[Ware]:
        """What an item of this name is. "Weapon reload (Lasgun)" is the first, for the second."""
        if ware := self.find(name):
            return [ware]
        outer, _, inner = name.removesuffix(")").partition(" (")
        ware, weapon = self.find(outer), self.find(inner)
        return [ware, weapon] if ware and weapon and ware.price.of_a_weapon else []

    def counts_as(self, name: str) -> list[Ware]:
        """One that costs as much as its weapon is that weapon too. A cheaper one is an extra."""
        found = self.behind(name)
        return found[:1] if found and (found[0].price.of_a_weapon or 0) < 1 else found

    def as_listed(self, name: str) -> Item | None:
        """The item of this name, if the armoury says what it is worth."""
        ware, weapon = [*self.behind(name), None, None][:2]
        if not (ware and ware.price.text) or (ware.price.of_a_weapon and not weapon):
            return None
        return ware.item(weapon)

    def disagrees_with(self, item: Item) -> bool:
        listed = self.as_listed(item.name)
        return bool(listed and listed.cost != item.cost)
