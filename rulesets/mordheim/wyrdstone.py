"""Selling wyrdstone, which fetches less the more mouths there are to feed."""

from collections.abc import Iterator

from rulesets.core.effects import AddTo, Pay
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.restrictions import own_members
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim.counters import SHARDS

SIZES = ("1–3", "4–6", "7–9", "10–12", "13–15", "16+")
PRICES = (
    (45, 40, 35, 30, 30, 25),
    (60, 55, 50, 45, 40, 35),
    (75, 70, 65, 60, 55, 50),
    (90, 80, 70, 65, 60, 55),
    (110, 100, 90, 80, 70, 65),
    (120, 110, 100, 90, 80, 70),
    (145, 130, 120, 110, 100, 90),
    (155, 140, 130, 120, 110, 100),
)
"""The gold for a lot of 1 shard, of 2, and so on, for each of `SIZES`."""


def price_of(shards: int, size: int) -> int:
    return PRICES[min(shards, len(PRICES)) - 1][min(max(size - 1, 0) // 3, len(SIZES) - 1)]


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    if held := now.warband.counters.get(SHARDS.name):
        size, lot = len(own_members(rules, now.warband)), min(held, len(PRICES))
        hint = f"One sale after each battle. {lot} would fetch {price_of(lot, size)} gold crowns."
        yield Plan(
            "sell_wyrdstone",
            "Sell wyrdstone",
            None,
            {"held": held, "size": size},
            "sell",
            optional=True,
            hint=hint,
        )


def sell(scene: Scene) -> Procedure:
    held, size = scene.facts["held"], scene.facts["size"]
    options = tuple(
        Option(
            str(count),
            f"Sell {count} for {price_of(count, size)} gold crowns",
            count,
            f"{price_of(count, size) / count:.0f} a shard, and keeps {held - count or 'none'}",
        )
        for count in range(1, min(held, len(PRICES)) + 1)
    )
    hint = f"These are the prices for a warband of {size}. There is one sale after each battle."
    count = yield Choice(
        key="sale", purpose="How many shards?", options=options, hint=hint, insist=True
    )
    yield AddTo(SHARDS.name, -count)
    yield Pay(price_of(count, size))
