"""A warband's circumstances, from which a ruleset plans the steps that are due."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rulesets.core.fighters import Facts, Fighter, Warband

WATCHES_ENEMY = "watches_enemy"
"""The memo of a step that goes by how the enemy's steps come out, and so follows them."""


@dataclass(frozen=True)
class Reported:
    """One casualty line, or other note, of a battle report."""

    key: int
    fighter: int
    facts: Facts


@dataclass(frozen=True)
class Battle:
    """A battle as one side sees it."""

    key: int = 0
    began: int = 1
    """The journal entry at which the fighting began, to compare with `Item.acquired`."""
    day: int = 0
    over: bool = True
    won: bool = False
    drawn: bool = False
    fled: frozenset[int] = frozenset()
    rating: int = 0
    gap: int = 0
    """How far the warband's rating was below its strongest enemy's."""
    led_by: int | None = None
    enemies: tuple[Warband, ...] = ()
    """The enemy warbands as mustered, with this battle's steps applied."""
    absent: frozenset[int] = frozenset()
    """The keys of the enemies' fighters who took no part."""
    fought: frozenset[int] = frozenset()
    before: Mapping[int, Facts] = field(default_factory=dict)
    """The tracks of everyone on the books at the muster."""
    lines: tuple[Reported, ...] = ()
    enemy_lines: tuple[Reported, ...] = ()
    mustered: Warband = field(default_factory=Warband)
    """The side's own warband, before any of this battle's steps."""
    scenario: str = ""
    attacker: int | None = None
    doubled: bool = False
    other_income: int = 0
    facts: Facts = field(default_factory=dict)
    """What the report says of the side as a whole."""
    claims: Mapping[int, str] = field(default_factory=dict)
    """The territories that the side has won and that wait to be confirmed, by the claim's key."""

    def facts_of(self, fighter: Fighter) -> Facts:
        return next((line.facts for line in self.lines_of(fighter)), {})

    def lines_of(self, fighter: Fighter) -> list[Reported]:
        return self._lines_by_fighter.get(fighter.key, [])

    @cached_property
    def _lines_by_fighter(self) -> dict[int, list[Reported]]:
        found: dict[int, list[Reported]] = {}
        for line in self.lines:
            found.setdefault(line.fighter, []).append(line)
        return found

    def suspects(self, named: int | None = None, among: Iterable[Warband] = ()) -> list[Facts]:
        """The enemies who could have done it, as facts for a step."""
        found = [enemy for enemy in self.enemies if enemy.key == named] or list(among)
        return [_outline(enemy) for enemy in found or self.enemies]


def _outline(warband: Warband) -> Facts:
    leader = warband.fighter(warband.leader)
    return {
        "key": warband.key,
        "name": warband.name,
        "faction": warband.faction,
        "leader": leader and {"key": leader.key, "name": leader.name},
    }


@dataclass(frozen=True)
class Plan:
    """A step that could be started: which rule, for whom, and with what facts.

    The steps of one rule for different fighters are played one after another, with no planning
    in between. So only a choice may depend on how another of them came out.
    """

    rule: str
    title: str
    fighter: int | None = None
    facts: Facts = field(default_factory=dict)
    mark: object = ""
    """A value that tells apart the steps of one rule for one fighter."""
    line: int | None = None
    """The key of the casualty line that the step resolves."""
    waits: str = ""
    """Why the step cannot start yet."""
    optional: bool = False
    begins_with_a_choice: bool = False
    """True spares working the choice out, only to learn that the app cannot go on by itself."""
    warning: str = ""
    hint: str = ""
    """What an optional step is good for, shown where it is offered."""
    organiser_only: bool = False
    mid_battle: bool = False
    """True if the step may be rolled while the battle is on, without confirming the report."""
    in_order: bool = False
    """True if the step is played again whenever one of its fighter's earlier steps is."""
    day: int | None = None
    item: int | None = None
    """The key of the item that the step would use. That item's page links to the step."""

    @property
    def slot(self) -> str:
        return f"{self.rule}:{self.fighter or ''}:{self.mark}"


def fighter_of(slot: str) -> int | None:
    return int(slot.split(":")[1] or 0) or None


@dataclass(frozen=True)
class Start:
    """All that a step is given, apart from the rules and its answers."""

    fighter: Fighter
    facts: Facts


@dataclass(frozen=True)
class Situation:
    warband: Warband = field(default_factory=Warband)
    """The warband as it is or, in a battle, its muster with the battle's steps applied."""
    battle: Battle = field(default_factory=Battle)
    today: int = 0
    mission: int = 0
    """The key of the warband's latest battle."""
    purse: int = field(default=0, compare=False)
    """What the warband has today, for a choice that must know whether it can pay."""
    captives: tuple[Fighter, ...] = ()
    for_sale: frozenset[int] = frozenset()
    busy: frozenset[int] = frozenset()
    """Fighters, on any side, with a step under way or a casualty line still to resolve."""
    done: frozenset[str] = frozenset()
    under_way: frozenset[str] = frozenset()
    memos: Mapping[int, Facts] = field(default_factory=dict)
    """What this side's steps left for each other, by step."""
    begun: Mapping[str, Start] = field(default_factory=dict)
    """This side's steps, by slot."""
    tracks_now: Mapping[int, Facts] = field(default_factory=dict)
    """Today's tracks by fighter, for what is settled once, in whichever battle comes first."""
    left: frozenset[int] = frozenset()
    """The mustered fighters, on any side, who have since died or left in some other way."""
    parted_with: frozenset[int] = frozenset()
    """The items that this side's casualties carried at the muster, and that it no longer has."""
    held_since: frozenset[int] = frozenset()
    """This side's casualties who are already captives, as after a later battle."""
    left_early: Callable[[], frozenset[int]] = field(default=frozenset, compare=False)
    """Gives those of `left` who went before the side first finished.

    A warband's own step goes by this, so that it comes out the same when it is played again.
    """
    taken_elsewhere: Callable[[str], Collection[object]] = field(
        default=lambda name: (), compare=False
    )
    """Looks up the values that the campaign's other sides have left in memos under a name."""

    rivals: Callable[[], Mapping[int, str]] = field(default=dict, compare=False)
    """Looks up the names, by key, of the other warbands that the campaign had at this battle."""

    def recall(self, name: str) -> list[Any]:
        """The values that this side's steps have left in their memos under a name."""
        return [memo[name] for memo in self.memos.values() if name in memo]

    def pending(self, plans: Iterable[Plan]) -> list[Plan]:
        return [
            plan for plan in plans if plan.slot not in self.done and plan.fighter not in self.left
        ]
