"""Hired swords and special characters: their upkeep, and when they leave."""

from collections.abc import Iterator

from rulesets.core.effects import Become, Pay, Track
from rulesets.core.fighters import Fighter, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.mordheim.warbands import race_of
from rulesets.mordheim.warriors import has_flag

UPKEEP = "upkeep"
"""The track of the upkeep that a hired warrior is owed."""
IN_ARREARS = "in_arrears"
OLD_GRUDGE = {"Elf Ranger": "dwarf", "Dwarf Troll Slayer": "elf"}
"""The race in whose company each type asks double."""


def upkeep_of(rules: HouseRules, warband: Warband, fighter: Fighter) -> int:
    disliked = OLD_GRUDGE.get(fighter.type)
    resents = any(race_of(rules.type_of(other)) == disliked for other in warband.members)
    return rules.type_of(fighter).fee * (2 if resents else 1)


def plan_after_battle(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for fighter in now.warband.members:
        if not (rules.type_of(fighter).hired and fighter.key in now.battle.fought):
            continue
        if has_flag(rules, fighter, "one_battle"):
            if fighter.status == Status.ACTIVE:
                yield Plan("moves_on", "Moves on", fighter.key, mark="upkeep", waits=waits)
        elif due := upkeep_of(rules, now.battle.mustered, fighter):
            yield Plan("upkeep_due", "Upkeep", fighter.key, {"due": due}, "upkeep", waits=waits)


def unpaid(warband: Warband, rule: str, *, optional: bool) -> Iterator[Plan]:
    for fighter in warband.present:
        if owed := fighter.tracks.get(UPKEEP):
            hint = f"Asks {owed} gold crowns, or leaves."
            yield Plan(rule, "Upkeep", fighter.key, mark=rule, optional=optional, hint=hint)


def moves_on(scene: Scene) -> Procedure:
    yield Note("Came for one battle, and has gone")
    yield Become(Status.DISMISSED)


def upkeep_due(scene: Scene) -> Procedure:
    """Ask for this battle's upkeep. One who is still owed for the last will not fight again."""
    unpaid = scene.fighter.tracks.get(UPKEEP, 0)
    owed = unpaid + scene.facts["due"]
    yield Track({UPKEEP: owed}, f"Asks {owed} gold crowns before the next battle")
    if unpaid:
        yield Track({IN_ARREARS: True}, "Will not fight again until that is paid")


def pay_or_leave(scene: Scene) -> Procedure:
    name, owed = scene.fighter.name, scene.fighter.tracks.get(UPKEEP, 0)
    options = (
        Option("pay", f"Pay {owed} gold crowns", True),
        Option("leave", "Do not pay", False, f"{name} leaves for good", grave=True),
    )
    if (yield Choice(key="upkeep", purpose=f"{name} is owed upkeep", options=options)):
        yield Pay(-owed)
        yield Track({UPKEEP: None, IN_ARREARS: None}, "Paid, and stays on")
    else:
        yield Note("Leaves, unpaid")
        yield Become(Status.DISMISSED)
