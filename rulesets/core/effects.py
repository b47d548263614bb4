"""What a rule can do, as data, and the one function that does it to a fighter."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from rulesets.core.fighters import Condition, Facts, Fighter

EARNED = "fresh_experience"
"""The track that counts the experience which a fighter has earned in play."""


class Kit(Enum):
    """Where a fighter's equipment goes when their status changes."""

    KEPT = auto()
    LOST = auto()
    STASHED = auto()
    """To the stash of whoever has the fighter: the captor's, or else their own."""


@dataclass(frozen=True)
class Gain:
    condition: Condition


@dataclass(frozen=True)
class Track:
    """Set some of a fighter's tracks; None clears one. `of` names a fighter outside the step."""

    values: Facts
    say: str = ""
    of: int | None = None


@dataclass(frozen=True)
class Experience:
    amount: int
    earns_advances: bool = True


@dataclass(frozen=True)
class Promote:
    type: str


@dataclass(frozen=True)
class Become:
    status: str
    kit: Kit = Kit.KEPT
    captor: int | None = None


@dataclass(frozen=True)
class Pay:
    """Add to the purse of the step's warband. A fine takes what there is; a price is refused."""

    amount: int
    fine: bool = False


@dataclass(frozen=True)
class Use:
    """Take an item out of a stash, saying where it went, or with "" put it back."""

    item: int
    gone: str


@dataclass(frozen=True)
class Claim:
    """The step's warband gains a territory."""

    name: str
    income: str


@dataclass(frozen=True)
class Bench:
    """The fighter misses this battle."""

    reason: str


@dataclass(frozen=True)
class Remember:
    """Leave a memo for the warband's other steps in this battle."""

    values: Facts


@dataclass(frozen=True)
class Note:
    text: str


Effect = Gain | Track | Experience | Promote | Become | Pay | Use | Claim | Bench | Remember | Note


def apply(effect: Effect, fighter: Fighter) -> Fighter:
    match effect:
        case Gain(condition):
            return replace(fighter, conditions=(*fighter.conditions, condition))
        case Track(values):
            tracks = {**fighter.tracks, **values}
            return replace(fighter, tracks={k: v for k, v in tracks.items() if v is not None})
        case Experience(amount, earns_advances):
            change = max(amount, -fighter.experience)
            if earns_advances:
                earned = fighter.tracks.get(EARNED, 0) + change
                fighter = apply(Track({EARNED: earned or None}), fighter)
            return replace(fighter, experience=fighter.experience + change)
        case Promote(type_):
            return replace(fighter, type=type_)
        case Become(status, kit, captor):
            items = fighter.items if kit is Kit.KEPT else ()
            return replace(fighter, status=status, captor=captor, items=items)
    return fighter
