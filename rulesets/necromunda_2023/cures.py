"""Curing an old injury with stinger mould."""

from collections.abc import Iterator

from rulesets.core.effects import Gain, Lose, Remember
from rulesets.core.fighters import Condition, Facts, Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import d6_table, roll_of
from rulesets.necromunda_2023.conditions import HEALED, INJURIES
from rulesets.necromunda_2023.injuries import MOULD, SPRAWL_USED
from rulesets.necromunda_2023.territories import SPRAWL, held, is_favoured
from rulesets.necromunda_2023.wares import with_id

TAKES = d6_table("Stinger mould", (1, 4, "fails", "No effect"), (5, 6, "cures", "It is cured"))


def _curable(rules: HouseRules, fighter: Fighter) -> list[str]:
    cured = rules.game.restored(fighter)
    names = (had.name for place, had in enumerate(fighter.conditions) if place not in cured)
    return [name for name in dict.fromkeys(names) if name in INJURIES]


def plan_doses(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    stashed = with_id(now.warband.stash, MOULD)
    for fighter in now.warband.present:
        doses = (with_id(fighter.items, MOULD) + stashed) if fighter.conditions else []
        if doses and fighter.key not in now.busy and _curable(rules, fighter):
            facts: Facts = {"dose": doses[0].key}
            yield Plan(
                "dose",
                f"Use {doses[0].name}",
                fighter.key,
                facts,
                doses[0].key,
                optional=True,
                hint="Cures an old injury on 5+.",
            )


def plan_sprawl(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    gang = now.warband
    if held(gang, SPRAWL) and is_favoured(gang, SPRAWL) and not now.recall(SPRAWL_USED):
        for fighter in (own for own in gang.present if _curable(rules, own)):
            hint = "Once a battle, if no injury was rolled again."
            yield Plan(
                "sprawl_cure",
                "Cure an injury, for the Sprawl",
                fighter.key,
                mark="cure",
                optional=True,
                hint=hint,
            )


def _pick_cure(scene: Scene) -> Procedure:
    names = _curable(scene.rules, scene.fighter)
    options = tuple(Option(name, INJURIES[name].label, name, INJURIES[name].text) for name in names)
    name = yield Choice(key="cure", purpose="Which injury?", options=options, insist=True)
    return Gain(Condition(f"{HEALED}:{name}"))


def dose(scene: Scene) -> Procedure:
    cure = yield from _pick_cure(scene)
    yield Lose(scene.facts["dose"], "used up")
    if (yield roll_of(TAKES, "mould")).result == "cures":
        yield cure


def sprawl_cure(scene: Scene) -> Procedure:
    yield (yield from _pick_cure(scene))
    yield Remember({SPRAWL_USED: True})
