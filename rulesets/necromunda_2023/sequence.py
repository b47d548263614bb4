"""The order of what follows a battle, and what can be done between battles."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda_2023 import (
    advances,
    boons,
    cures,
    dominion,
    escort,
    experience,
    followers,
    gambling,
    income,
    injuries,
    rewards,
    succession,
    trade,
    wrap_up,
)

Stage = Callable[[Situation, HouseRules, str], Iterable[Plan]]
STAGES: Sequence[tuple[str, Stage]] = (
    ("the injuries", lambda now, rules, waits: injuries.plan(now, rules)),
    ("the wrap-up", wrap_up.plan),
    ("experience", experience.plan),
    ("the rewards", rewards.plan),
    ("the income", income.plan),
    ("the income", gambling.plan),
    ("the income", income.plan_mishaps),
    ("the doc", escort.plan),
    ("the dead are removed", wrap_up.later_deaths),
    ("the roster", wrap_up.leavers),
    ("a leader is found", lambda now, rules, waits: succession.plan(now.warband, rules, waits)),
    ("the recruits", boons.plan_recruits),
)
"""Each stage waits for those before it."""


def evening(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    waits = ""
    for name, stage in STAGES if now.battle.over else STAGES[:1]:
        yield from (steps := list(stage(now, rules, waits)))
        waits = waits or (f"After {name}" if now.pending(steps) else "")


def until_next_battle(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """The actions that hold up nobody."""
    yield from trade.plan(now, rules)
    yield from cures.plan_sprawl(now, rules)


def between_battles(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """What goes by the gang as it is today, so that no correction can have it twice."""
    if not now.busy:
        yield from succession.plan(now.warband, rules)
    yield from boons.plan(now, rules, dominion=rules[dominion.SWITCH.name])
    yield from followers.plan(now, rules)
    yield from advances.plan(now, rules)
    yield from cures.plan_doses(now, rules)
    yield from trade.plan_sales(now)
