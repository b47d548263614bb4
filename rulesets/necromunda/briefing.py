"""What a gang should know before a battle, beyond its fighters' injuries."""

from collections.abc import Iterator

from rulesets.core.dice import Dice
from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Situation
from rulesets.core.tables import slug
from rulesets.necromunda.experience import underdog
from rulesets.necromunda.scenarios import RAID, SCAVENGERS, played
from rulesets.necromunda.switches import SCENARIOS
from rulesets.necromunda.territories import SHIPPED, TERRITORIES, reminder

IN_BATTLE = {"tunnels", "vents", "workshop"}
BETWEEN_BATTLES = {"escape_artist", "fixer", "inventor", "medic", "specialist"}


def advice(now: Situation, rules: HouseRules) -> Iterator[tuple[int | None, str, str]]:
    gang, battle = now.warband, now.battle
    yield None, f"Rating {battle.rating}", _underdog_advice(battle.gap)
    yield from _scenario_advice(now, rules)
    shown = IN_BATTLE | ({"guilder_contact"} if played(now, rules) is SCAVENGERS else set())
    for row_id, name in {held.row_id: held.name for held in gang.territories}.items():
        shipped = SHIPPED.get(slug(row_id))
        land = TERRITORIES.get(rules, row_id) or shipped
        usual = shipped and (shipped.income, reminder(rules, row_id, shipped.reminder))
        is_as_shipped = land and (land.income, land.reminder) == usual
        if land and land.reminder and (slug(row_id) in shown or not is_as_shipped):
            yield None, name, land.reminder
    for fighter in gang.present:
        for skill in fighter.conditions if fighter.key in battle.fought else ():
            if (
                skill.name == "skill"
                and skill.about
                and slug(skill.about_id) not in BETWEEN_BATTLES
            ):
                yield fighter.key, skill.about, rules.game.text(skill)


def _scenario_advice(now: Situation, rules: HouseRules) -> Iterator[tuple[None, str, str]]:
    gang, battle = now.warband, now.battle
    captors = {enemy.key for enemy in battle.enemies}
    held = ", ".join(fighter.name for fighter in gang.members if fighter.captor in captors)
    if held and rules[SCENARIOS] and not (battle.scenario or battle.attacker):
        yield None, "Rescue", f"With {held} held, you may pick this scenario with no roll."
    if played(now, rules) is RAID and battle.attacker != gang.key and gang.territories:
        best = max(gang.territories, key=lambda land: Dice.parse(land.income).mean)
        yield None, "Raid", f"If you defend, it is on your most valuable territory: {best.name}."


def _underdog_advice(gap: int) -> str:
    if not gap:
        return "No underdog's bonus."
    won, lost = underdog(gap, won=True), underdog(gap, won=False)
    otherwise = f" Without a win, each gains {lost.experience} more." if lost.experience else ""
    return (
        f"The underdog, by {gap}. A win gives each survivor {won.experience} more experience, and "
        f"adds {won.income} to the income.{otherwise}"
    )
