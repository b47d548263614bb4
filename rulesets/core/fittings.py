"""The feature of a game in which some items become part of whoever carries them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from rulesets.core.fighters import Fighter, Item


@dataclass(frozen=True)
class Fitting:
    """One way in which an item can be fitted. The item's `offsets` names it."""

    name: str
    label: str
    one: str = ""
    """A condition, one of which it makes up for."""
    every: str = ""
    """It makes up for all those whose names begin with this."""
    fixes: Mapping[str, int] = field(default_factory=dict)
    permanent: bool = False

    def covers(self, fighter: Fighter, taken: Mapping[int, str]) -> Iterator[int]:
        """The positions of the conditions that it makes up for, among those not yet taken."""
        free = [(n, each.name) for n, each in enumerate(fighter.conditions) if n not in taken]
        yield from [n for n, name in free if name == self.one][:1]
        yield from (n for n, name in free if self.every and name.startswith(self.every))


@dataclass(frozen=True)
class Fittings:
    switch: str
    ways: Mapping[str, Fitting]
    way_for: Callable[[Item, Fighter], str]
    """How an item is fitted to a fighter. With nothing, it is only carried."""
