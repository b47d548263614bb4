"""Before a battle: old wounds, cravings, unpaid swords, Bertha, and what to remember."""

from bisect import bisect_right
from collections.abc import Iterator

from rulesets.core.dice import D6
from rulesets.core.effects import AddTo, Bench, Enlist, Track
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.restrictions import own_members
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, d6_table, roll_of, two_way_table
from rulesets.mordheim import counters, hired, scenarios, succession
from rulesets.mordheim.after_effects import DOSED, dose_for, take_dose
from rulesets.mordheim.experience import underdog_bonus
from rulesets.mordheim.market import broken_limits
from rulesets.mordheim.warbands import DEVOUT
from rulesets.mordheim.warriors import new_warrior

OLD_WOUND = d6_table(
    "Old Battle Wound", (1, 1, "misses", "Misses the battle"), (2, 6, "fit", "Fit")
)
BERTHAS_GAPS = (50, 100, 150, 200)
"""From each of these gaps in rating, one more face of her D6 brings Bertha."""


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    yield from scenarios.plan_before(now, rules)
    for fighter in now.warband.present:
        if fighter.key in now.battle.fought and fighter.has("old_battle_wound"):
            yield Plan("old_wounds", "Old wounds", fighter.key, mark="old_wounds")
        if fighter.key in now.battle.fought and fighter.has("addicted"):
            facts = {"dose": dose_for(now.warband, fighter), "battle": now.battle.key}
            yield Plan("craving", "Crimson Shade", fighter.key, facts, "craving")
    yield from hired.unpaid(now.warband, "overdue_upkeep", optional=False)
    if counters.BERTHA.name in now.warband.counters:
        yield Plan("bertha", "Bertha", None, {"gap": now.battle.gap}, "bertha")


def old_wounds(scene: Scene) -> Procedure:
    for _ in range(scene.fighter.count("old_battle_wound")):
        if (yield roll_of(OLD_WOUND, "old_wound")).result == "misses":
            yield Bench("An old battle wound")
            return


def craving(scene: Scene) -> Procedure:
    yield from take_dose(scene, scene.facts["dose"])
    yield Track({DOSED: scene.facts["battle"]})


def bertha(scene: Scene) -> Procedure:
    comes, stays = Result("comes", "She comes"), Result("stays_away", "She stays away")
    faces = bisect_right(BERTHAS_GAPS, scene.facts["gap"])
    if not faces:
        yield Note("Bertha stays away, as the odds are fair")
    elif (
        yield roll_of(two_way_table("Bertha", D6, 6 - faces, stays, comes), "bertha")
    ).result == comes.id:
        yield Enlist(new_warrior(scene.rules, scene.rules.type_by_id(succession.BERTHA)))
    yield AddTo(counters.BERTHA.name, -1, lapses=True)


def advice(now: Situation, rules: HouseRules) -> Iterator[tuple[int | None, str, str]]:
    warband, battle = now.warband, now.battle
    bonus = underdog_bonus(battle.gap)
    yield (
        None,
        f"Rating {battle.rating}",
        f"Each survivor gains {bonus} more experience, as an underdog."
        if bonus
        else "No underdog bonus.",
    )
    if (
        deputy := warband.fighter(succession.led_in_battle(now, rules))
    ) and deputy.key != warband.leader:
        yield deputy.key, "Leads", "For this battle and what follows it."
    sizes = [len(own_members(rules, side)) for side in (warband, *battle.enemies)]
    if scenarios.played(now) is scenarios.DEFEND and len(sizes) == 2 and sizes[0] < sizes[1]:
        yield None, "Defends", "It has fewer warriors."
    if counters.CATACOMBS.name in warband.counters:
        yield None, counters.CATACOMBS.label, counters.CATACOMBS.reminder
    for enemy in battle.enemies:
        if warband.faction in DEVOUT and counters.GRAVEYARD.name in enemy.counters:
            yield None, "Hatred", f"Everyone hates all of {enemy.name}, who looted a graveyard."
        if enemy.faction in DEVOUT and counters.GRAVEYARD.name in warband.counters:
            yield None, "Hated", f"All of {enemy.name} hate them, for the looted graveyard."
    yield from ((None, "Against the rules", limit) for limit in broken_limits(rules, warband))
