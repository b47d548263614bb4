"""Necromunda (1995)."""

from collections.abc import Iterable, Sequence
from math import inf

from rulesets.core.features import Advancement, Captivity, Founding, Territories, starting_credits
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Field, Words, by_name
from rulesets.core.report import Report
from rulesets.core.ruleset import Ruleset
from rulesets.core.situation import Plan, Situation
from rulesets.necromunda import (
    experience,
    gang,
    income,
    injuries,
    skills,
    stored,
)
from rulesets.necromunda import territories as territories
from rulesets.necromunda.territories import INCOMES, REMINDERS, first_territories, founding_rolls

STATES = {"": "Standing", "down": "Down", "out": "Out of action"}
REPORT_FIELDS = by_name(
    [
        Field("state", "At the end", "choice", choices=STATES, up_front=True),
        Field("by", "Which gang did it", "enemy", needs="state", up_front=True),
        Field("hits", "Wounding hits", "count", most=50, hurts=False),
        Field("bonus", "Experience from the scenario", "count", most=500, hurts=False),
    ]
)


class Necromunda(Ruleset):
    id = "necromunda"
    name = "Necromunda (1995)"
    words = Words("gang", "fighter", "credits", faction="House")
    stats = gang.STATS
    types = gang.TYPES
    armoury = gang.ARMOURY
    one_each = {"heavy": "a heavy weapon"}
    skills = skills.REMINDERS
    conditions = gang.CONDITIONS
    statuses = gang.STATUSES
    counts = {**Ruleset.counts, experience.CARRIED: -inf}
    stored = stored.SHAPES
    founding = Founding(gang.HOUSES, fewest=3)
    advancement = Advancement(experience.recruit, experience.catch_up)
    captives = Captivity(swap=True, binding_price=True, sale="sale", buyer="the Guilders")
    territories = Territories(INCOMES, REMINDERS, "territories")
    tables = {
        table.id: table for table in (injuries.CHART, experience.ADVANCES, *experience.SKILLS)
    }
    settings = by_name(
        [
            starting_credits(1000, words.money),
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
    report = Report(REPORT_FIELDS)
    rules = {
        "injury": injuries.serious_injury,
        "old_wounds": injuries.old_wounds,
        "recruit": experience.starting_experience,
        "experience": experience.battle_experience,
        "advances": experience.advances,
        "income": income.collect,
        "territories": first_territories,
        "sale": income.sell_captive,
    }

    def rating(self, warband: Warband) -> int:
        return sum(fighter.value + fighter.experience for fighter in warband.members)

    def must_retire(self, fighter: Fighter) -> bool:
        felt = self.as_felt(fighter)
        return felt.has("blinded_eye:left") and felt.has("blinded_eye:right")

    def tags(self, fighter: Fighter) -> list[str]:
        return [f"Useless {side} hand" for side in gang.useless_hands(self.as_felt(fighter))]

    def reminders(self, fighter: Fighter, enemies: Sequence[Warband]) -> list[tuple[str, str]]:
        hands = [(tag, "No two-handed weapons.") for tag in self.tags(fighter)]
        return super().reminders(fighter, enemies) + hands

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
            yield income.plan(
                now, rules, waits or ("After experience" if now.pending(earning) else "")
            )

    def between_battles(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        yield from founding_rolls(now)
        if not now.warband.founding:  # Until then a recruit can be sent back.
            yield from experience.recruits(now)
        for captive in now.captives:
            if captive.key in now.for_sale:
                warning = f"This roll sells {captive.name} for good. You keep the equipment."
                yield Plan(
                    "sale", "Sale to the Guilders", captive.key, optional=True, warning=warning
                )
