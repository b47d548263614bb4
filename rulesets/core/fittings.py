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
    """The name of a condition. The fitting makes up for one occurrence of it."""
    every: str = ""
    """A prefix. The fitting makes up for every condition whose name begins with it."""
    fixes: Mapping[str, int] = field(default_factory=dict)
    permanent: bool = False

    def covers(self, fighter: Fighter, taken: Mapping[int, str]) -> Iterator[int]:
        """The positions of the conditions that the fitting makes up for, leaving out `taken`."""
        free = [
            (position, condition.name)
            for position, condition in enumerate(fighter.conditions)
            if position not in taken
        ]
        yield from [position for position, name in free if name == self.one][:1]
        yield from (
            position for position, name in free if self.every and name.startswith(self.every)
        )


@dataclass(frozen=True)
class Fittings:
    switch: str
    ways: Mapping[str, Fitting]
    ways_for: Callable[[str, str], list[Fitting]]
    """Gives the fittings that suit an item's id and `offsets`. Most items have none."""
    question: str = "Which side is {} on?"
    """What a player is asked about an item that can be fitted in several ways."""

    def sides_for(self, row_id: str, offsets: str) -> list[Fitting]:
        """The ways to fit an item such as a bionic eye, if it has several and none is given."""
        ways = [] if offsets else self.ways_for(row_id, "")
        return ways if len(ways) > 1 else []

    def way_for(self, item: Item, patient: Fighter | None = None) -> str:
        """The only way to fit an item, or the only one that helps a `patient` who is given it."""
        ways = self.ways_for(item.row_id, item.offsets)
        if patient and self.sides_for(item.row_id, item.offsets):
            taken = {carried.offsets for carried in patient.items}
            free = [way for way in ways if way.name not in taken]
            ways = [way for way in free if list(way.covers(patient, {}))] or free
        return ways[0].name if len(ways) == 1 else ""
