"""Gives a roster's items the armoury's names and values. No fighter's total value changes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from rosters.glossary import glossary
from rosters.roster import Equipment, ListedFighter, Roster
from rosters.spelling import excerpt, key, singular, words
from rulesets.core.armoury import Armoury
from rulesets.core.fighters import Fighter, Item, Warband
from rulesets.core.free_kit import free_among, free_kit
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import MOST_ITEMS
from rulesets.core.lists import ALSO_CALLED, parts_of
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset

SAME = {"armor": "armour"}
MOST_NAMED = 20
PAIR = re.compile(r"(?:an? )?(?:brace|pair) of (.+)|(.+?) \(?(?:brace|pair)\)?", re.IGNORECASE)
UNVALUED = (
    "The file's cost does not cover these, so they are worth 0 or less than the armoury says. "
    "To change one, open its row and type the value in brackets"
)


def _plain_words(name: str) -> list[str]:
    return [SAME.get(word, word) for word in map(singular, words(name))]


def _spellings(name_words: list[str]) -> tuple[str, str]:
    """Two look-up keys for a name: one that ignores spacing, and one that ignores word order."""
    return "".join(name_words), " ".join(sorted(name_words))


def _alternatives(name: str) -> list[str]:
    """The names that one stands for: a "Massive axe, sword or club" is also a "Massive club"."""
    first, *others = re.split(r",| or ", name)
    shared = first.rpartition(" ")[0]
    return [first, *(f"{shared} {other}" for other in others)]


class Matcher:
    """Matches written items to an armoury, and collects those that it cannot list or value."""

    def __init__(self, armoury: Armoury) -> None:
        self.armoury = armoury
        self.names: dict[str, str] = {}
        # The later of two wares keeps a spelling, so today's names come after first names.
        names = [(ware.kept_id, ware) for ware in armoury.wares if ware.kept_id]
        names += [(ware.name, ware) for ware in armoury.wares]
        alternatives = [(other, ware) for name, ware in names for other in _alternatives(name)]
        others = [
            (other, ware)
            for ware in armoury.wares
            for other in parts_of(ware.details, ALSO_CALLED.name)
        ]
        for name, ware in (*alternatives, *others, *names):
            self.names.update(dict.fromkeys(_spellings(_plain_words(name)), ware.name))
        self.weapons = {key(name) for name, ware in names if ware.is_a_weapon}
        self.listed = cache(self._listed)
        self.unlisted: dict[str, None] = {}
        self.unvalued: dict[str, None] = {}

    def _listed(self, name: str) -> Item | None:
        """The armoury's item for a name. Ammunition may add its weapon: "Bolt Shotgun Shell"."""
        if wares := self.armoury.named(name):
            return self.armoury.as_listed(name) or Item(0, name if wares[1:] else wares[0].name)
        name_words = _plain_words(name)
        rest = [word for word in name_words if word not in self.weapons]
        spellings = (*_spellings(name_words), *(_spellings(rest) if len(rest) > 1 else ()))
        found = next(filter(None, map(self.names.get, spellings)), None)
        return self._listed(found) if found else self._made_of(name_words)

    def _made_of(self, name_words: list[str]) -> Item | None:
        """A weapon of a special make: "Gromril sword", where the armoury has "Gromril weapon"."""
        for ware in self.armoury.wares:
            *make, last = _plain_words(ware.name) or [""]
            if ware.price.weapon_share and last == "weapon" and name_words[: len(make)] == make:
                weapon = self.names.get("".join(name_words[len(make) :]), "")
                if make and key(weapon) in self.weapons:
                    return self.armoury.as_listed(f"{ware.name} ({weapon})")
        return None

    def _unpaired(self, item: Equipment) -> list[Equipment]:
        """A brace of pistols as two. A ware that is named in the plural is a pair already."""
        found = not self.listed(item.name) and PAIR.fullmatch(item.name)
        if not (found and (one := self.listed(found[1] or found[2]))):
            return [item]
        if one.name.endswith("s"):
            return [replace(item, name=one.name)]
        halves = (item.cost - item.cost // 2, item.cost // 2)
        return [replace(item, name=one.name, cost=cost) for cost in halves]

    def named(self, items: Iterable[Equipment]) -> Iterator[tuple[Equipment, int]]:
        """Yields each item under the armoury's name, with the value that it lacks if unpriced."""
        for item in items:
            if listed := self.listed(item.name):
                named = replace(
                    item, name=listed.name, modifiers=item.modifiers or listed.modifiers
                )
                yield named, 0 if item.cost else listed.cost
            else:
                self.unlisted[item.name] = None
                yield item, 0

    def split(self, items: Iterable[Equipment]) -> Iterator[Equipment]:
        """Splits an unpriced "Lasgun and Knife" into two items, if the armoury has both."""
        for item in (one for written in items for one in self._unpaired(written)):
            parts = re.split(r" (?:and|&|\+) ", item.name, flags=re.IGNORECASE)
            whole = item != Equipment(item.name) or self.listed(item.name)
            yield from (
                [item] if whole or not all(map(self.listed, parts)) else map(Equipment, parts)
            )

    def fighter(self, fighter: ListedFighter, game: Ruleset, men: int = 1) -> ListedFighter:
        """Matches a fighter's kit, valuing unpriced items out of any cost above the type's own.

        `men` is the size of their group, for all of whom the file may give one cost.
        """
        kind = game.types.get(fighter.type or "") or FighterType("", {})
        parts, cost, items = list(self.split(fighter.equipment)), fighter.cost, []
        named = list(self.named(parts if len(parts) <= MOST_ITEMS else fighter.equipment))
        free = free_among(
            kind, (self.armoury.identified(Item(0, item.name, item.cost)) for item, _ in named)
        )
        kit = sum(
            item.cost + lacks for place, (item, lacks) in enumerate(named) if place not in free
        )
        if cost in (men * kind.value, men * (kind.value + kit)):
            cost //= men
        for position, (item, lacks) in enumerate(named):
            due = value = 0 if position in free or kind.hired else lacks
            if "cost" in fighter.unclear and not fighter.cost_is_bare:
                due = value = 0  # Until the cost is mended, there is nothing to take it out of.
            elif cost is not None and not fighter.cost_is_bare:
                value = min(due, max(cost - kind.value, 0))
                cost -= value
                # Only a rating that goes by value is worth keeping at the price of the kit's.
                value = value if _rates_value(game) else due
            if value < due:
                self.unvalued[f"{item.name} ({fighter.name})"] = None
            items.append(replace(item, cost=item.cost + value))
        items += _kit_left_unsaid(kind, items, game)
        misplaced = (
            f"{excerpt(item.name)} is under equipment, but sounds like a skill or an injury."
            for item in items
            if item.name in self.unlisted
            and (item.name.title() in game.skills or glossary(game).mentions(item.name))
        )
        doubts = (*fighter.doubts, *dict.fromkeys(misplaced))
        return replace(fighter, equipment=tuple(items), cost=cost, doubts=doubts)


def _rates_value(game: Ruleset) -> bool:
    cheap, dear = (Warband(fighters=(Fighter(cost=cost),)) for cost in (0, 1))
    return game.rating(cheap, HouseRules(game)) != game.rating(dear, HouseRules(game))


def _kit_left_unsaid(kind: FighterType, items: list[Equipment], game: Ruleset) -> list[Equipment]:
    """The free kit that a fighter cannot be without, or a hired one's if the file gives none."""
    listed = {item.name for item in items if not item.cost}
    return [
        Equipment(item.name)
        for item in free_kit(kind, game.armoury)
        if (kind.hired and not items)
        or (game.is_bound(item, game.armoury) and item.name not in listed)
    ]


def matched(roster: Roster, game: Ruleset) -> Roster:
    if roster.matched or not game.armoury:
        return roster
    matcher = Matcher(game.armoury)
    men = Counter(fighter.group for fighter in roster.fighters if fighter.group)
    fighters = tuple(
        matcher.fighter(fighter, game, men.get(fighter.group or "", 1))
        for fighter in roster.fighters
    )
    stash = tuple(
        replace(item, cost=item.cost + lacks)
        for item, lacks in matcher.named(matcher.split(roster.stash))
    )
    remarks = {
        "Not in the armoury, so kept as written": matcher.unlisted,
        UNVALUED: matcher.unvalued,
    }
    warnings = (
        f"{remark}: {_abridged(list(names))}." for remark, names in remarks.items() if names
    )
    return replace(
        roster, fighters=fighters, stash=stash, warnings=(*roster.warnings, *warnings), matched=True
    )


def _abridged(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return "; ".join(names[:MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")
