"""What the rules can see of fighters and warbands: immutable values, named by campaign keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from rulesets.core.ids import HasId

Facts = Mapping[str, Any]


class Status(StrEnum):
    """The statuses that the site itself knows. A game may have more."""

    ACTIVE = "active"
    CAPTURED = "captured"
    DEAD = "dead"
    RETIRED = "retired"
    DISMISSED = "dismissed"


ON_THE_BOOKS = (Status.ACTIVE, Status.CAPTURED)


GROUP = "group"
"""The track that holds the number of a fighter's group within their warband."""

FATE = "fate"
"""The track of what a result has left for a later step of its battle to settle."""
FOLLOWS = "follows"
"""The track that holds the key of the fighter with whom one is fielded, as a pet is."""
HOUSE = "house_"
"""The prefix for a group's own condition whose result has the id of a built-in condition."""


@dataclass(frozen=True)
class Condition:
    """A lasting result. One that the ruleset does not define brings its own label and text."""

    name: str
    label: str = ""
    text: str = ""
    about: str = ""
    """What the condition names: the hated gang, the skill, the implant."""
    target: int | None = None
    modifiers: Mapping[str, int] = field(default_factory=dict)
    day: int | None = None
    kept_id: str = ""
    """The id of the skill in `about`, or "" if the skill's name is its id."""

    @property
    def about_id(self) -> str:
        return self.kept_id or self.about

    @property
    def result_id(self) -> str:
        """The id of the table result that gives this condition, where one does."""
        return self.name.removeprefix(HOUSE) if self.label else self.name

    @property
    def family(self) -> str:
        return self.name.partition(":")[0]


@dataclass(frozen=True)
class Item(HasId):
    key: int
    name: str
    cost: int = 0
    kind: str = ""
    modifiers: Mapping[str, int] = field(default_factory=dict)
    offsets: str = ""
    acquired: int = 0
    """The journal entry at which the item came to its warband."""
    kept_id: str = ""


@dataclass(frozen=True)
class Fighter:
    key: int = 0
    name: str = "The fighter"
    type: str = ""
    """The id of the fighter's type."""
    base: Mapping[str, int] = field(default_factory=dict)
    experience: int = 0
    cost: int = 0
    status: str = Status.ACTIVE
    captor: int | None = None
    tracks: Facts = field(default_factory=dict)
    """The values that the game keeps on a fighter, such as damage or a date with a healer."""
    conditions: tuple[Condition, ...] = ()
    items: tuple[Item, ...] = ()

    @property
    def gone(self) -> bool:
        return self.status not in ON_THE_BOOKS

    @property
    def group(self) -> int | None:
        return self.tracks.get(GROUP)

    @property
    def value(self) -> int:
        return self.cost + sum(item.cost for item in self.items)

    def count(self, name: str) -> int:
        return sum(condition.name == name for condition in self.conditions)

    def has(self, name: str) -> bool:
        return self.count(name) > 0


@dataclass(frozen=True)
class Territory(HasId):
    key: int
    name: str
    income: str
    labourers: int = 0
    """The captives who have been put to work there."""
    claim: int | None = None
    """The key of the claim, in a muster, for a territory confirmed after the income was begun."""
    kept_id: str = ""


@dataclass(frozen=True)
class Warband:
    key: int = 0
    name: str = "The warband"
    faction: str = ""
    leader: int | None = None
    deputy: int | None = None
    fighters: tuple[Fighter, ...] = ()
    stash: tuple[Item, ...] = ()
    territories: tuple[Territory, ...] = ()
    founding: bool = False
    counters: Mapping[str, int] = field(default_factory=dict)
    """What the game counts for a warband, beside its purse. A counter at 0 is left out."""

    @property
    def members(self) -> list[Fighter]:
        """The fighters on the books: at home or in captivity."""
        return [fighter for fighter in self.fighters if not fighter.gone]

    @property
    def present(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.status == Status.ACTIVE]

    def fighter(self, key: int | None) -> Fighter | None:
        return self._by_key.get(key)

    @cached_property
    def _by_key(self) -> dict[int | None, Fighter]:
        return {fighter.key: fighter for fighter in reversed(self.fighters)}
