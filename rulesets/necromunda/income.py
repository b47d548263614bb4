"""Where a gang's credits come from: its territories, and the Guilders."""

from bisect import bisect_right

from rulesets.core.dice import Dice
from rulesets.core.effects import Become, Note, Pay
from rulesets.core.house_rules import HouseRules
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.restrictions import own_members
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda.experience import underdog
from rulesets.necromunda.gang import SOLD

MOST_WORKED = 10

SIZES = (1, 4, 7, 10, 13, 16, 19)
PROFITS = {
    0: (15, 10, 5, 0, 0, 0, 0),
    30: (25, 20, 15, 5, 0, 0, 0),
    50: (35, 30, 25, 15, 5, 0, 0),
    80: (50, 45, 40, 30, 20, 5, 0),
    120: (65, 60, 55, 45, 35, 15, 0),
    170: (85, 80, 75, 65, 55, 35, 15),
    230: (105, 100, 95, 85, 75, 55, 35),
    300: (120, 115, 110, 100, 90, 65, 45),
    380: (135, 130, 125, 115, 105, 80, 55),
    460: (145, 140, 135, 125, 115, 90, 65),
    560: (155, 150, 145, 135, 125, 100, 70),
}


def profit(income: int, size: int) -> int:
    row = max(least for least in PROFITS if least <= income)
    return PROFITS[row][bisect_right(SIZES, max(size, 1)) - 1]


def plan(now: Situation, rules: HouseRules, waits: str) -> Plan:
    gang, battle = now.warband, now.battle
    out = {line.fighter for line in battle.lines if line.facts.get("state") == "out"}
    out.update(memo["out"] for memo in now.memos.values() if "out" in memo)
    workers = [
        fighter
        for fighter in gang.present
        if rules.type_of(fighter).works and fighter.key != gang.leader and fighter.key not in out
    ]
    best_first = sorted(gang.territories, key=lambda each: -Dice.parse(each.income).mean)
    facts = {
        "workers": min(len(workers), MOST_WORKED),
        "size": len(own_members(rules, gang)),
        "territories": [[each.name, each.income] for each in best_first],
        "underdog": underdog(battle.gap, won=battle.won).income,
    }
    return Plan("income", "Income", None, facts, waits=waits)


def collect(scene: Scene) -> Procedure:
    workers, territories = scene.facts["workers"], scene.facts["territories"]
    worked = territories[:workers]
    if worked and len(worked) < len(territories) and len({name for name, _ in territories}) > 1:
        worked = yield Choice(
            key="territories",
            purpose="Which territories are worked?",
            hint=f"{workers} can be worked. The best are ticked.",
            options=tuple(
                Option(str(n), name, [name, pays], f"{pays} credits")
                for n, (name, pays) in enumerate(territories)
            ),
            count=workers,
        )
    income = scene.facts["underdog"]
    if income:
        yield Note(f"+{income} for beating a stronger gang")
    for name, pays in worked:
        income += yield from amount(Dice.parse(pays), f"territory:{pays}", name, "credits")
    size = scene.facts["size"]
    yield Note(f"Income {income} from {len(worked)} worked, for a gang of {size}")
    yield Pay(profit(income, size))


def sell_captive(_scene: Scene) -> Procedure:
    yield Pay((yield from amount(Dice(1, 6, times=5), "sale", "The Guilders' price", "credits")))
    yield Become(SOLD.name, SOLD.kit)
