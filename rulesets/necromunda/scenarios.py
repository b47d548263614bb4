"""The scenarios: the roll that decides on one, and the experience that each gives."""

from collections.abc import Iterator

from rulesets.core.dice import TWO_D6
from rulesets.core.effects import SetScenario
from rulesets.core.features import Scenario, Scenarios
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import follow_result
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, d6_table, roll_of
from rulesets.necromunda import switches

FOR_A_WIN, FOR_A_DEED = 10, 5
DEEDS = {"loot": "Loot counters held", "objectives": "Objectives taken", "freed": "Captives freed"}
LEADER_GAINS = "The winners' leader gains 10 experience."

GANG_FIGHT = Scenario("Gang Fight", LEADER_GAINS)
SCAVENGERS = Scenario(
    "Scavengers",
    f"{LEADER_GAINS} Each loot counter gives its holder 1, and adds D6x10 to the income.",
    asks=("loot",),
)
HIT_AND_RUN = Scenario(
    "Hit and Run", "If the attackers win, each gains 10 experience.", has_attacker=True
)
AMBUSH = Scenario("Ambush", LEADER_GAINS)
RAID = Scenario("Raid", "Each objective gives 5 experience to its taker.", asks=("objectives",))
RESCUE = Scenario(
    "Rescue",
    "Freeing a captive gives 5 experience. If the defenders win, their leader gains 10.",
    asks=("freed",),
    frees_captives=True,
    has_attacker=True,
)
SHOOT_OUT = Scenario(
    "Shoot-out",
    "Each side draws 2 to 4 fighters. It gives no experience of its own.",
    crew_size=d6_table(
        "How many are drawn",
        (1, 2, "2", "2 fighters"),
        (3, 4, "3", "3 fighters"),
        (5, 6, "4", "4 fighters"),
    ),
)
SCENARIOS = Scenarios(
    switches.SCENARIOS,
    (GANG_FIGHT, SCAVENGERS, HIT_AND_RUN, AMBUSH, RAID, RESCUE, SHOOT_OUT),
    can_double=True,
)

HIGHER_PICKS = Result("higher_picks", "The higher-rated gang picks", "It attacks.")
LOWER_PICKS = Result("lower_picks", "The lower-rated gang picks", "It attacks.")
DOUBLED = Result("doubled", "The lower-rated gang picks, for double experience", "It attacks.")
TABLE = Table(
    "scenarios",
    "Scenario",
    TWO_D6,
    (
        Row(2, 3, HIGHER_PICKS),
        Row(4, 6, Result("gang_fight", GANG_FIGHT.name, "Nobody picks.")),
        Row(7, 11, LOWER_PICKS),
        Row(12, 12, DOUBLED),
    ),
    switch=switches.BRIEFING,
    names="scenario",
)


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    battle = now.battle
    undecided = not (battle.scenario or battle.attacker)
    if rules[switches.BRIEFING] and undecided and battle.gap and len(battle.enemies) == 1:
        lower, higher = (
            {"key": gang.key, "name": gang.name} for gang in (now.warband, *battle.enemies)
        )
        facts = {"lower": lower, "higher": higher}
        hint = (
            f"{lower['name']} has the lower rating, and rolls for the scenario. Or just name one."
        )
        title = "Roll for the scenario"
        yield Plan("scenario", title, None, facts, "scenario", optional=True, hint=hint)


def roll(scene: Scene) -> Procedure:
    table = scene.rules.table(TABLE.id)
    reading = yield roll_of(table, is_check=True)
    if table.dice == TWO_D6 and reading.value + scene.modifier <= 2:
        yield Note("The roof may cave in during this battle")
    result = yield from follow_result(scene, table.results[reading.result])
    if result not in (HIGHER_PICKS, LOWER_PICKS, DOUBLED):
        yield SetScenario(scenario=result.name)
        yield Note(f"The scenario is {result.name}")
        return
    gang = scene.facts["higher" if result == HIGHER_PICKS else "lower"]
    doubled = result == DOUBLED and scene.rules[switches.SCENARIOS]
    yield SetScenario(attacker=gang["key"], doubled=doubled)
    yield Note(f"The pick of scenario goes to {gang['name']}, who attack")


def played(now: Situation, rules: HouseRules) -> Scenario:
    """The battle's scenario. One that the rules do not know counts as a Gang Fight."""
    return (rules[switches.SCENARIOS] and SCENARIOS.named(now.battle.scenario)) or GANG_FIGHT


def loot_of(now: Situation, rules: HouseRules) -> int:
    held = sum(line.facts.get("loot", 0) for line in now.battle.lines)
    return held if played(now, rules) is SCAVENGERS else 0


def awards(now: Situation, rules: HouseRules, fighter: Fighter) -> dict[str, int]:
    """The experience that the scenario gives a fighter, by the reason for it."""
    battle, scenario = now.battle, played(now, rules)
    line, attacked = battle.facts_of(fighter), battle.attacker == now.warband.key
    deeds = {name: line.get(name, 0) if name in scenario.asks else 0 for name in DEEDS}
    leader_gains = scenario in (GANG_FIGHT, SCAVENGERS, AMBUSH) or (
        scenario is RESCUE and not attacked
    )
    led_the_winners = battle.won and leader_gains and fighter.key == battle.led_by
    won_a_hit_and_run = battle.won and attacked and scenario is HIT_AND_RUN
    return {
        "leading the winners": FOR_A_WIN if led_the_winners else 0,
        "winning as an attacker": FOR_A_WIN if won_a_hit_and_run else 0,
        "loot": deeds["loot"],
        "objectives": FOR_A_DEED * deeds["objectives"],
        "freeing captives": FOR_A_DEED * deeds["freed"],
    }
