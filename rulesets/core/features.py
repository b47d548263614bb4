"""What only some games have. A ruleset supplies each as one object, or leaves it out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rulesets.core.effects import Promote, Track
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.parts import Field

BeforeAndAfter = tuple[Fighter, Fighter]


@dataclass(frozen=True)
class Founding:
    factions: Sequence[str] = ()
    fewest: int = 0


def starting_credits(default: int, money: str) -> Field:
    """The setting, which every game has."""
    return Field("starting_credits", f"Starting {money}", "count", default, most=LARGEST_SUM)


@dataclass(frozen=True)
class Advancement:
    """Fighters gain experience."""

    recruit: Callable[[Fighter, HouseRules], Fighter]
    """Finishes a newly hired fighter for whom no experience was given."""
    catch_up: Callable[[BeforeAndAfter, BeforeAndAfter], Iterable[Track | Promote]]
    """What else follows when an earlier battle's experience changes.

    It is given the fighter as that battle knows them, and as they are today.
    """


@dataclass(frozen=True)
class Territories:
    incomes: Mapping[str, str]
    """The dice that each of the game's own territories pays, by its name."""
    reminders: Mapping[str, str]
    """What else some of them do."""
    rule: str
    """It rolls a new warband's."""


@dataclass(frozen=True)
class Captivity:
    """What the game lets the two sides do about a captive."""

    swap: bool = False
    binding_price: bool = False
    sale: str = ""
    """The rule that sells a captive."""
    buyer: str = ""
    kill: bool = False
    loot: bool = False
    mission: str = ""
    """An agreed ransom is settled by a mission of this name, instead of at once."""


@dataclass(frozen=True)
class Event:
    """Something that a fighter has coming on the calendar."""

    day: int
    text: str
    fatal: bool = False


@dataclass(frozen=True)
class Duty:
    fit_for: str
    next: Event | None
    """Its text goes before its date, as in "until" or "dies on"."""


@dataclass(frozen=True)
class Calendar:
    """The game has a date of its own, and steps that fall due on it."""

    units: Mapping[str, int]
    """In which the date moves, in days."""
    date: Callable[[int, HouseRules], str]
    outlook: Callable[[Fighter], list[Event]]
    duty: Callable[[Fighter], Duty | None]
    """None for one who owes none."""
