"""Necromunda (1995)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from rulesets.core.effects import Kit
from rulesets.core.fighters import Condition, Fighter, Status, Warband
from rulesets.core.parts import Field, Terms, Words, by_name
from rulesets.core.ruleset import Ruleset
from rulesets.core.situation import Battle, Plan, Situation
from rulesets.house.table_data import HouseRules
from rulesets.necromunda import experience, gang, income, injuries
from rulesets.simulate.case import ENEMY, Case, one_of

STATES = {"": "Standing", "down": "Down", "out": "Out of action"}


class Necromunda(Ruleset):
    id = "necromunda"
    name = "Necromunda (1995)"
    words = Words("gang", "fighter", "credits", faction="House")
    stats = gang.STATS
    types = gang.TYPES
    conditions = gang.CONDITIONS
    aliases = {"hates": ("Bitter Enmity", "Hatred"), "blinded_eye": ("Blind in One Eye",)}
    factions = gang.HOUSES
    statuses = (*Ruleset.statuses, Status.CAPTURED, Status.SOLD)
    starting_credits = 1000
    kit_of_the_dead = Kit.LOST
    has_experience = True
    captives = Terms(swap=True, binding_price=True, sale="sale", buyer="the Guilders")
    territories = income.TERRITORIES
    tables = {
        table.id: table for table in (injuries.CHART, experience.ADVANCES, *experience.SKILLS)
    }
    settings = by_name(
        [
            Field("starting_experience", "Roll starting experience for recruits", "flag", True),
            Field("experience", "Roll experience after a battle", "flag", True),
            Field("advances", "Roll advances", "flag", True),
            Field("income", "Collect income", "flag", True),
            *(
                Field(
                    f"limit_{name}",
                    f"Advances stop at {gang.STATS[name].label}",
                    "count",
                    limit,
                    most=20,
                )
                for name, limit in experience.LIMITS.items()
            ),
        ]
    )
    report_fields = by_name(
        [
            Field("state", "At the end", "choice", choices=STATES, up_front=True),
            Field("by", "Which gang did it", "enemy", needs="state", up_front=True),
            Field("hits", "Wounding hits", "count", most=50, hurts=False),
            Field("bonus", "Experience from the scenario", "count", most=500, hurts=False),
        ]
    )
    rules = {
        "injury": injuries.serious_injury,
        "old_wounds": injuries.old_wounds,
        "recruit": experience.starting_experience,
        "experience": experience.battle_experience,
        "advances": experience.advances,
        "income": income.collect,
        "sale": income.sell_captive,
    }

    def recruit(self, fighter: Fighter, rules: HouseRules) -> Fighter:
        start = self.types[fighter.type].experience
        rolls = start and rules["starting_experience"]
        return replace(fighter, experience=start, tracks={"recruit": True} if rolls else {})

    def tags(self, fighter: Fighter) -> list[str]:
        return [f"Useless {side} hand" for side in gang.useless_hands(self.as_felt(fighter))]

    def reminders(self, fighter: Fighter, enemies: Sequence[Warband]) -> list[tuple[str, str]]:
        hands = [(tag, "No two-handed weapons.") for tag in self.tags(fighter)]
        return super().reminders(fighter, enemies) + hands

    def concerns(self, condition: Condition, enemies: Sequence[Warband]) -> bool:
        if condition.name == "hates:house" and condition.about:
            return any(gang.same_house(condition.about, enemy.faction) for enemy in enemies)
        return super().concerns(condition, enemies)

    def briefing(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        for fighter in map(self.as_felt, now.warband.present):
            troubled = fighter.has("old_battle_wound") or fighter.has("head_wound")
            if troubled and fighter.key in now.battle.fought:
                yield Plan("old_wounds", "Old wounds", fighter.key)

    def recovery(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        hurt = list(injuries.plan(now))
        waits = "After the injuries" if now.pending(hurt) else ""
        yield from hurt
        yield from super().recovery(now, rules)
        earning = list(experience.plan(now, rules, waits))
        yield from earning
        if rules["income"] and now.warband.members:
            yield income.plan(now, waits or ("After experience" if now.pending(earning) else ""))

    def errands(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        yield from experience.recruits(now)
        for captive in now.captives:
            if captive.key in now.for_sale:
                warning = f"This roll sells {captive.name} for good. You keep the equipment."
                yield Plan(
                    "sale", "Sale to the Guilders", captive.key, optional=True, warning=warning
                )

    def play(self, case: Case) -> dict[str, Any]:
        given = case.facts(state=None, attacker_known=True, same_house=False)
        facts = {
            "state": one_of("state", given["state"], ("down", "out")),
            "suspects": [ENEMY],
            "house": ENEMY["faction"] if given["same_house"] else "Home",
        }
        attackers = (Fighter(key=2),) if given["attacker_known"] else ()
        now = Situation(battle=Battle(enemies=(Warband(key=1, fighters=attackers),)))
        fighter = case.run("injury", case.fighter(), facts, now, lambda ask: (ask.open[0].id, None))
        return {**case.describe(fighter), "experience": fighter.experience}
