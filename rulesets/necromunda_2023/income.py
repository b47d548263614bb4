"""What the territories pay after a battle, and the harm that some of them do."""

from collections.abc import Iterator
from math import prod

from rulesets.core.dice import Dice
from rulesets.core.effects import Pay, Remember, Track
from rulesets.core.fighters import FATE, Facts, Status, Territory
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import WATCHES_ENEMY, Plan, Situation
from rulesets.core.tables import one_of, roll_of
from rulesets.necromunda_2023 import injuries
from rulesets.necromunda_2023.conditions import KILLED, MISHAP
from rulesets.necromunda_2023.fighters import fit_to_earn, is_up, named
from rulesets.necromunda_2023.territories import (
    DOME,
    DRIFT,
    FARM,
    MINE,
    RUINS,
    income_of,
    is_favoured,
)
from rulesets.necromunda_2023.wares import with_id

INCOME = "income"
"""The name of the memo in which a step leaves what it brought in."""
STRUCK = "struck:{}"
"""The name of the memo for the fighter whom the territory with a key has harmed."""
MOST_AT_RISK, MOST_ROLLS = 60, 50
DOME_DICE = range(2, 7)


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    gang = now.warband
    for land in gang.territories:
        dice = income_of(gang, land)
        if land.has_id(DOME) or (land.has_id(DRIFT) and not is_favoured(gang, DRIFT)):
            facts = {"land": land.key, "name": land.name, "dice": dice, "at_risk": _at_risk(now)}
            yield Plan(
                "dome" if land.has_id(DOME) else "drift",
                land.name,
                None,
                facts,
                land.key,
                waits=waits,
            )
        elif dice != "0":
            runners = sum(own.type == "Dome Runner" for own in gang.present) * land.has_id(RUINS)
            facts = {
                "sources": [(land.name, dice)] * min(_times_paid(now, land), MOST_ROLLS),
                "extra": 10 * runners,
                "counts_the_dead": land.has_id(FARM),
            }
            yield Plan("income", land.name, None, facts, land.key, waits=waits)
    if sources := list(_from_equipment(now)):
        facts = {"sources": sources, "extra": 0, "counts_the_dead": False}
        yield Plan("income", "Income from equipment", None, facts, "equipment", waits=waits)


def _at_risk(now: Situation) -> list[Facts]:
    """Those whom a territory could harm: anyone at home who is not already critical."""
    at_home = (own for own in now.warband.present if FATE not in own.tracks)
    return list(map(named, at_home))[:MOST_AT_RISK]


def _times_paid(now: Situation, land: Territory) -> int:
    if not land.has_id(FARM):
        return 1 + land.labourers * land.has_id(MINE)
    fighters = (own for gang in (now.warband, *now.battle.enemies) for own in gang.fighters)
    return sum(KILLED in own.tracks and own.status != Status.CAPTURED for own in fighters)


def _from_equipment(now: Situation) -> Iterator[tuple[str, str]]:
    battle, gang = now.battle, now.warband
    unhurt = (
        own
        for own in gang.present
        if own.key in battle.fought and "state" not in battle.facts_of(own)
    )
    for sniffer in with_id((item for own in unhurt for item in own.items), "Cred sniffer")[:1]:
        yield sniffer.name, "4D6"
    for own in fit_to_earn(now):
        for raiments in with_id(own.items, "Uphive raiments")[:1]:
            yield f"{own.name}'s {raiments.name.lower()}", "D3x10"


def brings_in(credits: int) -> Procedure:
    yield Remember({INCOME: credits})
    yield Pay(credits) if credits else Note("Pays nothing this time")


def income(scene: Scene) -> Procedure:
    total = scene.facts["extra"]
    if scene.facts["counts_the_dead"]:
        yield Remember({WATCHES_ENEMY: True})
    for name, dice in scene.facts["sources"]:
        total += yield from amount(Dice.parse(dice), "income", name, "credits")
    if scene.facts["extra"]:
        yield Note(f"Dome Runners add {scene.facts['extra']}")
    yield from brings_in(total)


def _has_a_pair(scene: Scene) -> bool:
    return len(set(scene.faces)) < len(scene.faces)


def drift(scene: Scene) -> Procedure:
    hint = "On a double, someone misses the next battle."
    dice = Dice.parse(scene.facts["dice"])
    yield from brings_in((yield from amount(dice, "income", scene.facts["name"], "credits", hint)))
    if _has_a_pair(scene):
        yield from _strikes_someone(scene, "Who falls sick")


def chance_of_a_pair(count: int) -> float:
    """The chance that any two of so many dice are alike."""
    return 1 - prod((6 - thrown) / 6 for thrown in range(count))


def dome(scene: Scene) -> Procedure:
    options = tuple(
        Option(
            str(count),
            f"{count} dice",
            count,
            f"About {35 * count} credits. {chance_of_a_pair(count):.0%} that it caves in.",
        )
        for count in DOME_DICE
    )
    count = yield Choice(
        key="dome_dice", purpose="How deep does the gang dig?", options=options, final=True
    )
    hint = "Any two alike, and it caves in."
    total = yield from amount(
        Dice(count, 6, times=10), "income", scene.facts["name"], "credits", hint
    )
    caves_in = _has_a_pair(scene)
    yield from brings_in(0 if caves_in else total)
    if caves_in:
        yield from _strikes_someone(scene, "Who is under the cave-in")


def _strikes_someone(scene: Scene, purpose: str) -> Procedure:
    if not (at_risk := scene.facts["at_risk"]):
        return
    table = one_of(purpose, [own["name"] for own in at_risk])
    victim = at_risk[int((yield roll_of(table, "struck")).result) if len(at_risk) > 1 else 0]
    yield Remember({STRUCK.format(scene.facts["land"]): victim["key"]})
    yield Note(f"It befalls {victim['name']}")


def plan_mishaps(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for land in now.warband.territories if now.memos else ():
        for key in now.recall(STRUCK.format(land.key)):
            if not (fighter := now.warband.fighter(key)):
                continue
            if land.has_id(DOME):
                facts = injuries.remedies(now, fighter)
                yield Plan("cave_in", land.name, key, facts, f"cave_in{land.key}", waits=waits)
            else:
                yield Plan(
                    "sickness",
                    land.name,
                    key,
                    {"name": land.name, "battle": now.battle.key},
                    f"sickness{land.key}",
                    waits=waits,
                )


def _mark_mishap(scene: Scene) -> Procedure:
    if is_up(scene.fighter):
        yield Track({MISHAP: scene.facts["battle"]})


def cave_in(scene: Scene) -> Procedure:
    yield from _mark_mishap(scene)
    yield from injuries.LastingInjury(scene, frozenset({injuries.CAPTURED})).roll()


def sickness(scene: Scene) -> Procedure:
    yield from _mark_mishap(scene)
    yield from injuries.recovers(scene, scene.facts["name"])
