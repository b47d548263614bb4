"""A scenario's rewards, and the gang's reputation."""

from collections.abc import Iterator

from rulesets.core.dice import D3, Dice
from rulesets.core.effects import AddTo, Experience, Pay
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda_2023.conditions import KILLED
from rulesets.necromunda_2023.counters import AVAILABILITY, REPUTATION
from rulesets.necromunda_2023.fighters import fit_to_earn, named, to_others
from rulesets.necromunda_2023.report import OWN_REWARDS, SCENARIOS, result_of
from rulesets.necromunda_2023.skills import knows

D6X10, D3X10 = Dice(1, 6, times=10), Dice(1, 3, times=10)
CREDITS = {"won": D6X10, "drew": D6X10, "lost": D3X10}


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    battle, gang = now.battle, now.warband
    is_usual = SCENARIOS.named(battle.scenario) is not OWN_REWARDS
    # A death at the doc's comes later, so it must not matter if this step is played again.
    led = any(own.key == battle.mustered.leader for own in battle.mustered.members)
    leader = gang.fighter(battle.mustered.leader) if led else None
    said = {} if is_usual else battle.facts
    facts = {
        "result": result_of(now) if is_usual else "",
        "other": battle.other_income,
        "gained": said.get("reputation_won", 0),
        "lost": int(battle.facts.get("bottled", False))
        if is_usual
        else said.get("reputation_lost", 0),
        "counters": dict(battle.mustered.counters),
        "leaders": [named(leader)] if leader and KILLED not in leader.tracks else [],
        "fixers": [own.name for own in fit_to_earn(now) if knows(own, "Fixer")],
    }
    yield Plan("rewards", "Rewards", None, facts, "rewards", waits=waits)


def rewards(scene: Scene) -> Procedure:
    facts = scene.facts
    result, gained, held = facts["result"], facts["gained"], facts["counters"]
    if last_trade := held.get(AVAILABILITY.name):
        yield AddTo(AVAILABILITY.name, -last_trade, lapses=True)
    if result:
        yield Pay((yield from amount(CREDITS[result], "reward", "The reward", "credits")))
    if result == "won":
        gained = yield from amount(D3, "reputation", "Reputation for the win", "reputation")
    if result and facts["lost"]:
        yield Note("Bottling out costs 1 reputation")
    if change := max(gained - facts["lost"], -held.get(REPUTATION.name, 0)):
        yield AddTo(REPUTATION.name, change, lapses=True)
    if result == "won" and (leaders := facts["leaders"]):
        points = yield from amount(D3, "leader_xp", f"XP for {leaders[0]['name']}", "XP")
        yield to_others(leaders, Experience(points))
    for name in facts["fixers"]:
        yield Pay((yield from amount(D3X10, "fixer", f"{name}, as a Fixer", "credits")))
    if facts["other"]:
        yield Note(f"Other income of {facts['other']}")
        yield Pay(facts["other"])
