"""The order of what follows a battle."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim import (
    advances,
    after_effects,
    experience,
    exploration,
    hired,
    injuries,
    locations,
    recruiting,
    scenarios,
    succession,
    trade,
    wyrdstone,
)


def evening(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """Steps 1 to 3 of the book's sequence. Each stage waits for those before it.

    Experience needs no dice, so it comes before the rolls for equipment. It is then in place as
    soon as the injuries are, which is when a sacrifice can add to it.
    """
    stages: Sequence[tuple[str, Callable[[str], Iterable[Plan]]]] = (
        ("the injuries", lambda waits: injuries.plan(now, rules)),
        ("a leader is found", lambda waits: succession.plan(now.warband, rules, waits)),
        ("experience", lambda waits: experience.plan(now, rules, waits)),
        ("the equipment", lambda waits: after_effects.plan(now, rules, waits)),
        ("the advances", lambda waits: advances.plan(now, rules, waits)),
        ("upkeep", lambda waits: hired.plan_after_battle(now, rules, waits)),
        ("the loot", lambda waits: scenarios.plan_loot(now, rules, waits)),
        ("exploration", lambda waits: exploration.plan(now, rules, waits)),
        ("the place is searched", lambda waits: locations.plan(now, rules, waits)),
    )
    waits = ""
    for name, plan in stages if now.warband.members else ():
        yield from (steps := list(plan(waits)))
        waits = waits or (f"After {name}" if now.pending(steps) else "")


def in_town(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """Steps 4 to 7 of the book's sequence, which hold up nobody."""
    yield from recruiting.plan_awakenings(now, rules)
    yield from wyrdstone.plan(now, rules)
    yield from hired.unpaid(now.warband, "upkeep", optional=True)
    yield from recruiting.plan_veterans(now)
    yield from trade.plan(now, rules)
    yield from recruiting.plan_characters(now, rules)
