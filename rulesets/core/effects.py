"""What a rule can do, as data, and the one function that does it to a fighter."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from rulesets.core.fighters import Condition, Facts, Fighter, Item, Status, Territory
from rulesets.core.ids import HasId
from rulesets.core.notes import Note, Topic

EARNED = "fresh_experience"
"""The track that counts the experience which a fighter has earned in play."""


class Kit(Enum):
    """Where a fighter's equipment goes when their status changes."""

    KEPT = auto()
    LOST = auto()
    STASHED = auto()
    """The kit goes to the captor's stash, or to the fighter's own warband's if there is none."""


@dataclass(frozen=True)
class Gain:
    condition: Condition


@dataclass(frozen=True)
class Track:
    """Set some of a fighter's tracks; None clears one. `of` names a fighter outside the step."""

    values: Facts
    say: str = ""
    of: int | None = None
    topic: Topic = Topic.REMARK
    """The topic of the note in `say`."""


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
class Revive:
    """The fighter comes back from the dead, perhaps with the kit that they died with."""

    with_kit: bool


@dataclass(frozen=True)
class Pay:
    """Add to the purse of the step's warband. A fine takes what there is; a price is refused."""

    amount: int
    fine: bool = False
    debt: bool = False
    """A fine in a battle whose unpaid part is set against any later correction."""


@dataclass(frozen=True)
class Use:
    """Take an item out of a stash, with `gone` saying where to. An empty `gone` puts it back."""

    item: int
    gone: str
    was: str = ""
    """Where the item must be for the move to happen."""


@dataclass(frozen=True)
class Lose:
    """Destroy or use up an item, if the step's warband still has it."""

    item: int
    how: str


@dataclass(frozen=True)
class Stow:
    """The stash gains a new item."""

    item: Item


@dataclass(frozen=True)
class Bargain(HasId):
    """A rare item or a recruit that the warband may buy until its next battle."""

    name: str
    price: int | None = None
    """None leaves the price to be settled on buying."""
    among: str = ""
    """The category of the weapon that the buyer picks, for an item that needs one."""
    recruit: bool = False
    """True if `name` is a type of fighter, and not an item."""
    kept_id: str = ""


@dataclass(frozen=True)
class Rework:
    """Change a territory, unless it has become something else since."""

    was: str
    """The `row_id` that the territory must still have."""
    to: Territory
    say: str


@dataclass(frozen=True)
class SetScenario:
    """The dice have settled the scenario, or else who picks it and attacks."""

    scenario: str = ""
    attacker: int | None = None
    doubled: bool = False


@dataclass(frozen=True)
class Claim(HasId):
    """The step's warband gains a territory."""

    name: str
    income: str
    kept_id: str = ""


@dataclass(frozen=True)
class Bench:
    """The fighter misses this battle."""

    reason: str


@dataclass(frozen=True)
class Remember:
    """Leave a memo for the warband's other steps in this battle."""

    values: Facts


OnFighter = Gain | Track | Experience | Promote | Become | Revive | Bench | Lose
OnWarband = Pay | Use | Stow | Bargain | Rework | Claim | SetScenario
Effect = OnFighter | OnWarband | Remember | Note


def apply(effect: Effect, fighter: Fighter) -> Fighter:
    match effect:
        case Gain(condition):
            return replace(fighter, conditions=(*fighter.conditions, condition))
        case Track(values):
            tracks = {**fighter.tracks, **values}
            return replace(
                fighter, tracks={name: value for name, value in tracks.items() if value is not None}
            )
        case Experience(amount, earns_advances):
            change = max(amount, -fighter.experience)
            if earns_advances:
                earned = fighter.tracks.get(EARNED, 0) + change
                fighter = apply(Track({EARNED: earned or None}), fighter)
            return replace(fighter, experience=fighter.experience + change)
        case Lose(key):
            return replace(fighter, items=tuple(item for item in fighter.items if item.key != key))
        case Revive():
            return replace(fighter, status=Status.ACTIVE)
        case Promote(type_):
            return replace(fighter, type=type_)
        case Become(status, kit, captor):
            items = fighter.items if kit is Kit.KEPT else ()
            return replace(fighter, status=status, captor=captor, items=items)
    return fighter
