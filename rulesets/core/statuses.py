"""Where a fighter can be, and the words for it. A game lists these, and any of its own."""

from dataclasses import dataclass

from rulesets.core.effects import Kit
from rulesets.core.fighters import Status
from rulesets.core.parts import by_name


@dataclass(frozen=True)
class StatusKind:
    name: str
    absence: str
    """Why such a fighter cannot be fielded."""
    news: str
    """The words that follow the fighter's name in the news. `{captor}` is filled in."""
    kit: Kit = Kit.KEPT
    """Where the equipment goes when a ruling or a house result gives this status."""
    by_ruling: bool = True
    heading: str = ""
    """The heading under which the warband's page goes on showing such fighters' cards."""


ACTIVE = StatusKind(Status.ACTIVE, "", "is back")
DEAD = StatusKind(Status.DEAD, "Dead", "is dead", Kit.STASHED)
RETIRED = StatusKind(Status.RETIRED, "Retired", "has retired", Kit.STASHED)
DISMISSED = StatusKind(Status.DISMISSED, "Dismissed", "was dismissed", Kit.STASHED, by_ruling=False)
CAPTURED = StatusKind(Status.CAPTURED, "Held captive", "is held by {captor}")
COMMON_STATUSES = by_name([ACTIVE, DEAD, RETIRED, DISMISSED])
