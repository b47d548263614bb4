"""The scenarios: the roll for one, and the experience and loot that each gives."""

from collections.abc import Iterator, Sequence

from rulesets.core.dice import D3, TWO_D6, Dice
from rulesets.core.effects import AddTo, Pay, SetScenario, TellEnemy
from rulesets.core.features import Scenario, Scenarios
from rulesets.core.fighters import Facts, Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount, follow_result
from rulesets.core.questions import Choice, Option
from rulesets.core.restrictions import own_members
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, one_of, roll_of, slug
from rulesets.mordheim import finds
from rulesets.mordheim.counters import FAKE_MAP, PICKS, SHARDS
from rulesets.mordheim.warriors import heroes_among, was_out_of_action

NO_MORE = "It gives no experience or loot of its own."
STREET_FIGHT = Scenario(
    "Street Fight",
    "The first hero of all to leave by the far edge gains 1 experience.",
    ("escaped",),
)
TREASURE = Scenario(
    "Hidden Treasure",
    "The hero who finds the chest gains 2 experience, and the winner opens it.",
    ("chest",),
)
HUNT = Scenario(
    "Wyrdstone Hunt",
    "D3+1 counters are in play. Each one held at the end is a shard, and 1 experience.",
    ("counters",),
)
OCCUPY = Scenario("Occupy", f"Holding as many buildings as the enemy is a draw. {NO_MORE}")
SKIRMISH = Scenario("Skirmish", NO_MORE)
BREAKTHROUGH = Scenario(
    "Breakthrough",
    "Each warrior or group that breaks through gains 1 experience.",
    ("broke_through",),
)
SURPRISE = Scenario("Surprise Attack", NO_MORE)
ENCOUNTER = Scenario(
    "Chance Encounter",
    "Each side has D3 shards. Every hero who goes out of action drops one for the enemy.",
    ("heroes_felled", "own_shards", "enemy_shards"),
)
DEFEND = Scenario(
    "Defend the Find",
    "The smaller warband defends. Each hero in the building at the end gets a shard, up to 3.",
    ("heroes_inside",),
)
KNOWN = (STREET_FIGHT, TREASURE, HUNT, OCCUPY, SKIRMISH, BREAKTHROUGH, SURPRISE, ENCOUNTER, DEFEND)
SCENARIOS = Scenarios("", KNOWN)
HAVE_ROLES = (BREAKTHROUGH.name, SURPRISE.name)

LOWER_PICKS = Result("lower_picks", "The lower-rated warband picks")
TABLE = Table(
    "scenarios",
    "Scenario",
    TWO_D6,
    (
        Row(2, 2, LOWER_PICKS),
        *(
            Row(total, total, Result(slug(known.name), known.name))
            for total, known in enumerate(KNOWN, 3)
        ),
        Row(12, 12, LOWER_PICKS),
    ),
    names="scenario",
)
CHEST = finds.in_turn(
    finds.gold("3D6"),
    finds.on_a(5, "Wyrdstone", finds.shards(D3)),
    finds.maybe(4, "Light armour"),
    finds.maybe(3, "Sword"),
    finds.on_a(5, "Gems", finds.gems),
)


def played(now: Situation) -> Scenario:
    """The battle's scenario. One that the rules do not know counts as a Skirmish."""
    return SCENARIOS.named(now.battle.scenario) or SKIRMISH


def _reported(now: Situation, fighter: Fighter, name: str) -> int:
    """A fact of a warrior's line, if the scenario asks for it."""
    return int(now.battle.facts_of(fighter).get(name, 0)) if name in played(now).asks else 0


def _has_the_pick(warband: Warband, enemy: Warband) -> bool:
    return PICKS.name in warband.counters or FAKE_MAP.name in enemy.counters


def plan_before(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """The rolls that set a battle between two warbands up. A group may do without any of them."""
    battle, own = now.battle, now.warband
    if len(battle.enemies) != 1:
        return
    [enemy] = battle.enemies
    picks, they_pick = _has_the_pick(own, enemy), _has_the_pick(enemy, own)
    if not battle.scenario and picks and not they_pick:
        hint = f"Because of a map, {own.name} picks the scenario."
        yield Plan("pick_scenario", "Pick the scenario", None, {}, "pick", optional=True, hint=hint)
    elif not battle.scenario and battle.gap and picks == they_pick:
        hint = f"{own.name} has the lower rating, and rolls for the scenario. Or just name one."
        yield Plan(
            "scenario",
            "Roll for the scenario",
            None,
            {"name": own.name},
            "scenario",
            optional=True,
            hint=hint,
        )
    if enemy.fighters and enemy.key < own.key:
        return  # One side makes the rolls that concern both.
    if played(now) is HUNT:
        hint = f"D3+1 counters are in play. {own.name} rolls for them."
        yield Plan(
            "counters", "Roll for the counters", None, {}, "counters", optional=True, hint=hint
        )
    if played(now) is DEFEND and len(own_members(rules, own)) == len(own_members(rules, enemy)):
        facts, hint = {"names": [own.name, enemy.name]}, "The warbands are of one size."
        yield Plan(
            "defender", "Roll for who defends", None, facts, "defender", optional=True, hint=hint
        )


def roll(scene: Scene) -> Procedure:
    table = scene.rules.table(TABLE.id)
    result = yield from follow_result(scene, table.results[(yield roll_of(table)).result])
    name = (yield from pick(scene)) if result == LOWER_PICKS else (yield from _settle(result.name))
    if name in HAVE_ROLES:
        yield Note(f"{scene.facts['name']} picks whether to attack or defend")


def pick(scene: Scene) -> Procedure:
    options = tuple(Option(slug(known.name), known.name, known.name, known.text) for known in KNOWN)
    return (
        yield from _settle(
            (yield Choice(key="scenario_pick", purpose="Which scenario?", options=options))
        )
    )


def _settle(name: str) -> Procedure:
    yield SetScenario(scenario=name)
    yield Note(f"The scenario is {name}")
    return name


def roll_counters(scene: Scene) -> Procedure:
    count = yield from amount(Dice(1, 3, 1), "counters", "Wyrdstone counters", "counters")
    yield Note(f"{count} counters are in play")


def roll_defender(scene: Scene) -> Procedure:
    reading = yield roll_of(one_of("Who defends", scene.facts["names"]), "defender")
    yield Note(f"{reading.label} defends")


def awards(now: Situation, unit: Sequence[Fighter]) -> dict[str, int]:
    """The experience that the scenario gives a warrior or each man of a group, by its reason."""
    first_out = next(
        (own for own in now.battle.mustered.members if _reported(now, own, "escaped")), None
    )
    return {
        "getting out first": int(first_out == unit[0]),
        "finding the chest": 2 * _reported(now, unit[0], "chest"),
        "wyrdstone held": sum(_reported(now, man, "counters") for man in unit),
        "breaking through": max(_reported(now, man, "broke_through") for man in unit),
    }


def plan_loot(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    battle, scenario = now.battle, played(now)
    told = {name: battle.facts.get(name, 0) for name in scenario.asks}
    held = sum(_reported(now, fighter, "counters") for fighter in battle.mustered.members)
    facts: Facts = {
        "shards": held + told.get("heroes_inside", 0),
        "chest": scenario is TREASURE and battle.won,
        "other": battle.other_income,
        "encounter": scenario is ENCOUNTER
        and {
            **told,
            "fallen": sum(
                was_out_of_action(now, hero)
                for hero in heroes_among(rules, battle.mustered.members)
            ),
            "enemy": battle.enemies[0].key if len(battle.enemies) == 1 else 0,
        },
    }
    if facts := {name: value for name, value in facts.items() if value}:
        yield Plan("loot", "Loot", None, facts, "loot", waits=waits)


def loot(scene: Scene) -> Procedure:
    facts = scene.facts
    if "shards" in facts:
        yield AddTo(SHARDS.name, facts["shards"])
    if "chest" in facts:
        yield from CHEST(scene)
    if "encounter" in facts:
        yield from _encounter(facts["encounter"])
    if "other" in facts:
        yield Pay(facts["other"])


def _encounter(facts: Facts) -> Procedure:
    """Share out the shards. Whoever gets here first rolls for both sides."""
    own = yield from _shards_at_first(facts, "own_shards", "enemy_shards", "it")
    theirs = yield from _shards_at_first(facts, "enemy_shards", "own_shards", "the enemy")
    options = tuple(
        Option(str(count), f"{count} or more" if count == theirs else str(count), count)
        for count in range(theirs + 1)
    )
    asked = Choice(
        key="felled", purpose="How many enemy heroes did it put out of action?", options=options
    )
    kept, taken = (
        max(own - facts["fallen"], 0),
        min(facts["heroes_felled"] or (yield asked), theirs),
    )
    yield Note(f"Keeps {kept} of its {own}, and takes {taken} of the enemy's {theirs}")
    yield AddTo(SHARDS.name, kept + taken)


def _shards_at_first(facts: Facts, name: str, to_the_enemy: str, whose: str) -> Procedure:
    if facts[name]:
        return facts[name]
    count = yield from amount(D3, name, f"The shards that {whose} began with", "shards")
    if facts["enemy"]:
        yield TellEnemy(facts["enemy"], {to_the_enemy: count})
    return count
