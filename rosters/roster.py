"""What a file says about a warband, before the player has confirmed any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rulesets.core.fighters import Condition, Facts


@dataclass(frozen=True)
class Equipment:
    name: str
    cost: int = 0
    kind: str = ""
    """One of the ruleset's implants."""
    modifiers: Mapping[str, int] = field(default_factory=dict)
    offsets: str = ""


@dataclass(frozen=True)
class Unsettled:
    """An injury for the player to settle, with the conditions that it may mean."""

    text: str
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class ListedFighter:
    """A fighter as the file has them. None stands for what it lacks."""

    name: str
    type: str | None
    stats: Mapping[str, int | None]
    """Current values: `Ruleset.base_for` takes the conditions back out of them."""
    type_as_written: str = ""
    experience: int | None = None
    cost: int | None = None
    """Without equipment."""
    equipment: tuple[Equipment, ...] = ()
    conditions: tuple[Condition, ...] = ()
    traits: Facts = field(default_factory=dict)
    unsettled: tuple[Unsettled, ...] = ()


@dataclass(frozen=True)
class Roster:
    fighters: tuple[ListedFighter, ...]
    stash: tuple[Equipment, ...] = ()
    warnings: tuple[str, ...] = ()
