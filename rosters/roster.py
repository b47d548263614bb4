"""The contents of a roster file, before the player has confirmed any of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rosters.layout import Layout
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Condition, Facts, Territory


class Unclear(RuleError):
    """One cell cannot be read. The rest of its file can."""


@dataclass(frozen=True)
class Equipment:
    name: str
    cost: int = 0
    kind: str = ""
    """The kind of implant, if the item is one of the ruleset's."""
    modifiers: Mapping[str, int] = field(default_factory=dict)
    offsets: str = ""


@dataclass(frozen=True)
class Unsettled:
    """An injury for the player to settle, with the conditions that it may mean."""

    text: str
    candidates: tuple[str, ...] = ()
    may_be_equipment: bool = False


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
    """The cost without equipment."""
    equipment: tuple[Equipment, ...] = ()
    conditions: tuple[Condition, ...] = ()
    traits: Facts = field(default_factory=dict)
    unsettled: tuple[Unsettled, ...] = ()
    unclear: Mapping[str, str] = field(default_factory=dict)
    """The cells that the player has to mend, as written, by what they should hold."""
    doubts: tuple[str, ...] = ()
    """Remarks for the player to check, which need no change."""
    dead: bool = False
    hint_of_death: str = ""
    """A cell which suggests that the fighter is dead. The player is asked."""
    cost_is_bare: bool = False
    """The file says that the cost has no equipment in it, priced or not."""
    group: str | None = ""
    """A label shared with the rest of a group, "" for none, or None for one who was promoted."""


@dataclass(frozen=True)
class WarbandDetails:
    """The facts that a file gives about the warband as a whole."""

    name: str = ""
    faction: str = ""
    credits: int | None = None
    leader: str = ""
    territories: tuple[Territory, ...] = ()
    """A territory with no income takes that of the campaign's table."""
    counters: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Roster:
    fighters: tuple[ListedFighter, ...]
    stash: tuple[Equipment, ...] = ()
    warnings: tuple[str, ...] = ()
    warband: WarbandDetails = WarbandDetails()
    unclear_stash: str = ""
    matched: bool = False
    """True if the items already have their final names and values."""
    layout: Layout = field(default_factory=Layout, compare=False)
