"""Kit that a player types, matched to the armoury as a roster file's is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches

from rosters.matching import Matcher
from rosters.roster import Equipment
from rosters.spelling import excerpt
from rulesets.core.armoury import Armoury
from rulesets.core.fighters import Item
from rulesets.core.names import name_key


class TypedKit:
    def __init__(self, armoury: Armoury) -> None:
        self._armoury, self._matcher = armoury, Matcher(armoury)
        # An armoury without prices is a few special items, and most kit is expected to be off it.
        self._has_prices = any(ware.price.text for ware in armoury.wares)
        self.remarks: dict[str, None] = {}
        """Sentences that tell the player how their words were read."""

    def name(self, typed: str) -> str:
        """The armoury's name for an item, or else the one that was typed."""
        listed = self._matcher.listed(typed)
        if listed and name_key(listed.name) != name_key(typed):
            self.remarks[f"{excerpt(typed)} was read as {listed.name}."] = None
        elif not listed and self._has_prices:
            self.remarks[f"{excerpt(typed)} is not in the armoury, so it has no profile."] = None
        return listed.name if listed else typed

    def items(self, typed: Iterable[Item]) -> Iterator[Item]:
        """Yields each item under the armoury's name. A bare "Lasgun and Knife" is two."""
        for item in typed:
            parts = [Equipment(item.name)]
            for part in self._matcher.split(parts) if item == Item(0, item.name) else parts:
                yield replace(item, name=self.name(part.name))

    def doubt_about(self, name: str) -> str:
        """A sentence on why the armoury has no value for an item, if a player would expect one."""
        if self._armoury.as_listed(name) or not self._has_prices:
            return ""
        if self._armoury.named(name):
            return f"The armoury does not say what {excerpt(name)} is worth."
        names = {name_key(ware.name): ware.name for ware in self._armoury.wares}
        alike = [names[key] for key in get_close_matches(name_key(name), names, 2, 0.7)]
        hint = f" Did you mean {' or '.join(map(excerpt, alike))}?" if alike else ""
        return f"{excerpt(name)} is not in the armoury.{hint}"
