"""The end of a battle: escapes, old wounds, the dead, and those who leave."""

from collections.abc import Iterator

from rulesets.core.dice import D6
from rulesets.core.effects import Become, Experience, Kit, Lose, Track
from rulesets.core.fighters import FATE, FOLLOWS, Facts, Fighter, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import captured
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, d6_table, roll_of, two_way_table
from rulesets.necromunda_2023.conditions import DYING, KILLED, KIT_LOST, MEMORABLE, OLD_WOUND, TAKEN
from rulesets.necromunda_2023.fighters import named, to_others
from rulesets.necromunda_2023.houses import HANGER_ON, HIRED_GUN, is_a
from rulesets.necromunda_2023.injuries import convalesces
from rulesets.necromunda_2023.report import casualty_line, held_the_field, result_of
from rulesets.necromunda_2023.wares import is_armour, with_id

HELD, ESCAPES = Result("held", "Taken captive"), Result("escapes", "Escapes")
ESCAPES_ON = 4
BY_RESULT = {"won": ("", 0), "drew": ("after a draw", -1), "lost": ("after a loss", -2)}
FLARES_UP = d6_table(
    "Old Battle Wound", (1, 1, "flares", "It flares up"), (2, 6, "quiet", "No trouble")
)


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    battle = now.battle
    for fighter in now.warband.members:
        fate, line = fighter.tracks.get(FATE), battle.facts_of(fighter)
        if fate == DYING and KILLED in fighter.tracks:
            yield _death(now, rules, fighter, waits)
            continue
        if fate == TAKEN:
            facts = {
                "battle": battle.key,
                "result": result_of(now),
                "webbed": "web" in line,
                "suspects": battle.suspects(line.get("by")),
            }
            yield Plan(
                "escape",
                "Escape",
                fighter.key,
                facts,
                "escape",
                casualty_line(now, fighter),
                waits,
                in_order=True,
            )
        before = battle.mustered.fighter(fighter.key)
        if (
            before
            and before.has(OLD_WOUND)
            and fighter.key in battle.fought
            and rules.game.as_felt(before).has(OLD_WOUND)
        ):
            facts = {"battle": battle.key}
            yield Plan(
                "old_wound",
                FLARES_UP.title,
                fighter.key,
                facts,
                "old_wound",
                waits=waits,
                in_order=True,
            )


def escape(scene: Scene) -> Procedure:
    blades = with_id(scene.fighter.items, "Skinblade")
    modifiers = dict([BY_RESULT[scene.facts["result"]]])
    modifiers["for the web"] = -2 * scene.facts["webbed"]
    modifiers |= {f"for the {blade.name.lower()}": 2 for blade in blades[:1]}
    needs = min(ESCAPES_ON - sum(modifiers.values()), 6)
    said = "".join(f", {change:+} {why}" for why, change in modifiers.items() if change)
    hint = f"It takes {ESCAPES_ON}+{said}. A 6 always escapes."
    table = two_way_table("Escape from capture", D6, needs - 1, HELD, ESCAPES)
    result = (yield roll_of(table, "escape", hint=hint)).result
    yield Track({FATE: None})
    if result == HELD.id:
        yield from captured(scene)
        return
    yield Note("Slips away from the enemy")
    yield from convalesces(scene)
    for blade in blades[:1]:
        yield Lose(blade.key, "lost")


def old_wound(scene: Scene) -> Procedure:
    if (yield roll_of(FLARES_UP, "old_wound")).result == "flares":
        yield from convalesces(scene)


def _death(now: Situation, rules: HouseRules, fighter: Fighter, waits: str) -> Plan:
    blamed = now.battle.facts_of(fighter).get("attacker") if KILLED in fighter.tracks else None
    attackers = (enemy.fighter(blamed) for enemy in now.battle.enemies)
    facts = {
        "on_field": held_the_field(now, rules),
        "attackers": [named(foe) for foe in attackers if foe and rules.type_of(foe).learns],
    }
    return Plan(
        "death",
        "Death",
        fighter.key,
        facts,
        "death",
        casualty_line(now, fighter),
        waits,
        in_order=True,
    )


def later_deaths(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    """The deaths that did not come in the fighting, as under a collapsed dome."""
    for fighter in now.warband.members:
        if fighter.tracks.get(FATE) == DYING and KILLED not in fighter.tracks:
            yield _death(now, rules, fighter, waits)


def death(scene: Scene) -> Procedure:
    attackers: list[Facts] = scene.facts["attackers"]
    yield from dies(scene, body_kept=scene.facts["on_field"])
    if attackers and MEMORABLE in scene.fighter.tracks:
        yield to_others(attackers, Experience(1))


def dies(scene: Scene, *, body_kept: bool) -> Procedure:
    """Remove a dead fighter. The gang keeps all but the armour, if it has the body."""
    yield Track({FATE: None, KIT_LOST: None if body_kept else True})
    for item in scene.fighter.items if body_kept else ():
        if is_armour(scene.rules.armoury, item):
            yield Lose(item.key, "lost")
    yield Become(Status.DEAD, Kit.STASHED if body_kept else Kit.LOST)


def leavers(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for fighter in now.warband.present:
        if why := _why_leaves(now, rules, fighter):
            yield Plan("leaves", "Leaves", fighter.key, {"why": why}, "leaves", waits=waits)


def _why_leaves(now: Situation, rules: HouseRules, fighter: Fighter) -> str:
    if is_a(rules, fighter, HIRED_GUN):
        return "Was hired for one battle"
    before = now.battle.mustered.fighter(fighter.key) or fighter
    if len(fighter.conditions) > len(before.conditions) and is_a(rules, fighter, HANGER_ON):
        return "Will not stay with the gang after such an injury"
    owner = now.warband.fighter(fighter.tracks.get(FOLLOWS))
    return (
        "Is lost with the rest of its owner's equipment"
        if owner and owner.gone and KIT_LOST in owner.tracks
        else ""
    )


def leaves(scene: Scene) -> Procedure:
    yield Note(scene.facts["why"])
    yield Become(Status.DISMISSED)
