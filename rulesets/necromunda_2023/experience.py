"""The experience that a battle gives."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rulesets.core.effects import Experience
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note, Topic
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda_2023.houses import CHAMPION, LEADER, is_a
from rulesets.necromunda_2023.report import OUT, OWN_REWARDS, SCENARIOS

AWARDS = {
    "taken_out": ("foes taken out", 2),
    "leaders": ("leaders or champions among them", 1),
    "injured": ("foes seriously injured", 1),
    "rallied": ("rallying", 1),
    "assisted": ("assisting", 1),
    "bonus": ("the scenario", 1),
}
"""The reason and the XP for each of a deed, by the report's field."""


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    battle, credited = now.battle, _credited_by_the_enemy(now, rules)
    is_paid_for = battle.facts.get("no_xp") and SCENARIOS.named(battle.scenario) is OWN_REWARDS
    for fighter in now.warband.members:
        if fighter.key in battle.fought and rules.type_of(fighter).learns:
            line, named = battle.facts_of(fighter), credited.get(fighter.key, Counter())
            awards = [("taking part", 0 if is_paid_for else 1)] + [
                (why, each * max(line.get(name, 0), named.get(name, 0)))
                for name, (why, each) in (AWARDS.items() if line or named else ())
            ]
            facts = {"awards": [award for award in awards if award[1]]}
            yield Plan("experience", "Experience", fighter.key, facts, "experience", waits=waits)


def _credited_by_the_enemy(now: Situation, rules: HouseRules) -> dict[int, Counter[str]]:
    """The deeds of each fighter whom an enemy's report names as an attacker."""
    found: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for line in now.battle.enemy_lines:
        if not (attacker := line.facts.get("attacker")):
            continue
        is_out = line.facts["state"] == OUT
        found[attacker]["taken_out" if is_out else "injured"] += 1
        for enemy in now.battle.enemies if is_out else ():
            victim = enemy.fighter(line.fighter)
            if victim and (victim.key == enemy.leader or is_a(rules, victim, LEADER, CHAMPION)):
                found[attacker]["leaders"] += 1
    return found


def experience(scene: Scene) -> Procedure:
    if awards := scene.facts["awards"]:
        yield Note(", ".join(f"{points} for {why}" for why, points in awards), Topic.WORKING)
        yield Experience(sum(points for _, points in awards))
