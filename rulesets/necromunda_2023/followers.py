"""Pets, hangers-on and brutes: whose they are, how many may stay, and when they fight."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.effects import Become, Bench, Kit, Track
from rulesets.core.fighters import FATE, FOLLOWS, Fighter, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import d6_table, roll_of
from rulesets.necromunda_2023.conditions import BOON
from rulesets.necromunda_2023.counters import REPUTATION
from rulesets.necromunda_2023.fighters import named, to_others
from rulesets.necromunda_2023.houses import BRUTE, HANGER_ON, HIRED_GUN, PET, is_a

MOST_KEPT, REPUTATION_FOR_EACH = 5, 5
HOME_TURF = d6_table(
    "Home turf", (1, 3, "joins", "Has to join the crew"), (4, 6, "hides", "Stays out of it")
)


def places(gang: Warband) -> int:
    """How many hangers-on and brutes the gang's reputation allows."""
    return min(1 + REPUTATION.held_by(gang) // REPUTATION_FOR_EACH, MOST_KEPT)


def kept(rules: HouseRules, gang: Warband) -> list[Fighter]:
    """The hangers-on and brutes who take a place, which a territory's do not."""
    return [
        own for own in gang.members if is_a(rules, own, HANGER_ON, BRUTE) and BOON not in own.tracks
    ]


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    gang = now.warband
    for pet in (own for own in gang.present if is_a(rules, own, PET) and own.key not in now.busy):
        if not (owner := gang.fighter(pet.tracks.get(FOLLOWS))) or owner.gone:
            owners = [
                named(own)
                for own in gang.present
                if not is_a(rules, own, PET, BRUTE, HANGER_ON, HIRED_GUN)
            ]
            if owners:
                hint = "A pet fights only beside its owner."
                yield Plan("owner", "Whose pet?", pet.key, {"owners": owners}, "owner", hint=hint)
    taking_places = kept(rules, gang)
    if len(taking_places) > 1 and len(taking_places) > places(gang) and not now.busy:
        free = [
            own for own in taking_places if own.status == Status.ACTIVE and FATE not in own.tracks
        ]
        hint = f"The gang's reputation keeps only {places(gang)}."
        if free:
            facts = {"followers": list(map(named, free))}
            yield Plan("excess", "A hanger-on or brute leaves", None, facts, "excess", hint=hint)


def owner(scene: Scene) -> Procedure:
    names = {own["key"]: own["name"] for own in scene.facts["owners"]}
    options = tuple(Option(str(key), name, key) for key, name in names.items())
    key = yield Choice(key="owner", purpose=f"Who owns {scene.fighter.name}?", options=options)
    yield Track({FOLLOWS: key}, f"Belongs to {names[key]}")


def excess(scene: Scene) -> Procedure:
    followers = {own["key"]: own for own in scene.facts["followers"]}
    options = tuple(
        Option(str(key), own["name"], key, grave=True) for key, own in followers.items()
    )
    key = yield Choice(key="leaver", purpose="Who leaves?", options=options, insist=True)
    yield to_others([followers[key]], Become(Status.DISMISSED, Kit.STASHED))


def plan_briefing(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    fielded = (own for own in now.warband.present if own.key in now.battle.fought)
    if hangers_on := [named(own) for own in fielded if is_a(rules, own, HANGER_ON)]:
        yield Plan("home_turf", "Hangers-on", None, {"followers": hangers_on}, "home_turf")


def home_turf(scene: Scene) -> Procedure:
    options = (
        Option("away", "No", False, "The hangers-on stay out of it."),
        Option("home", "Yes", True, "Each has to join on a D6 of 1-3."),
    )
    at_home = yield Choice(
        key="home_turf", purpose="Is this on the gang's home turf?", options=options
    )
    for own in scene.facts["followers"]:
        roll = replace(roll_of(HOME_TURF, "joins"), concerns=own["key"])
        if at_home and (yield roll).result == "joins":
            yield Note(f"{own['name']} has to join the crew")
        else:
            yield to_others([own], Bench("A hanger-on, who stays out of it"))
