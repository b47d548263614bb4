"""Who can be found after a battle: veterans, special characters, and the risen dead."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.dice import D6, TWO_D6
from rulesets.core.effects import AddTo, Bargain, Enlist, Lose, Remember
from rulesets.core.fighters import Facts, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.parts import FighterType
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import roll_of, slug, two_way_table
from rulesets.mordheim import counters, succession
from rulesets.mordheim.encounters import ZOMBIE
from rulesets.mordheim.finds import FOUND, NOT_FOUND
from rulesets.mordheim.injuries import CORPSE
from rulesets.mordheim.trade import SEARCHED, yet_to_search
from rulesets.mordheim.warbands import CHARACTER, UNDEAD, class_of
from rulesets.mordheim.wares import SHADE, new_item, with_id
from rulesets.mordheim.warriors import as_facts, from_facts, knows, new_warrior

AENUR, JOHANN = "Aenur", "Johann the Knife"


def plan_veterans(now: Situation) -> Iterator[Plan]:
    if any(fighter.group and fighter.experience for fighter in now.warband.present):
        hint = "2D6 of experience, for recruits who join your groups."
        yield Plan("veterans", "Roll for veterans", None, {}, "veterans", optional=True, hint=hint)


def veterans(scene: Scene) -> Procedure:
    total = yield from amount(TWO_D6, "veterans", "Veterans for hire", "experience")
    yield AddTo(counters.VETERANS.name, total)


def plan_characters(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    warband = now.warband
    there = {fighter.type for fighter in warband.members}
    there |= {AENUR} & {
        own.type for own in now.battle.mustered.members if own.key in now.battle.fought
    }
    kinds = [
        kind
        for kind in rules.types_for(warband.faction)
        if class_of(kind) == CHARACTER and kind.row_id not in there | set(now.recall("character"))
    ]
    if kinds and (searchers := yet_to_search(now, rules)):
        doses = with_id(
            [*warband.stash, *(item for own in warband.present for item in own.items)], SHADE
        )
        facts = {
            "characters": [kind.row_id for kind in kinds],
            "searchers": [
                {"key": hero.key, "name": hero.name, "i": rules.game.profile(hero)["i"]}
                for hero in searchers
            ],
            "dose": doses[0].key if doses else None,
        }
        hint = f"{' or '.join(kind.name for kind in kinds)}, in place of a rare item."
        mark = f"character{sum(slot.startswith('character:') for slot in now.done)}"
        yield Plan(
            "character", "Look for a special character", None, facts, mark, optional=True, hint=hint
        )


def _terms(kind: FighterType) -> str:
    upkeep = f", then {kind.fee} a battle" if kind.fee else ", for one battle"
    return f"{kind.price} gold crowns{upkeep}"


def find_character(scene: Scene) -> Procedure:
    kinds = map(scene.rules.type_by_id, scene.facts["characters"])
    options = tuple(
        Option(slug(kind.row_id), kind.name, kind.row_id, _terms(kind)) for kind in kinds
    )
    kind = scene.rules.type_by_id(
        (yield Choice(key="character", purpose="Look for whom?", options=options, insist=True))
    )
    heroes: dict[int, Facts] = {hero["key"]: hero for hero in scene.facts["searchers"]}
    options = tuple(
        Option(str(key), hero["name"], key, f"Needs under {min(hero['i'], 6)}")
        for key, hero in heroes.items()
    )
    keys = yield Choice(
        key="searchers", purpose="Who looks?", options=options, count=len(options), or_fewer=True
    )
    found = False
    for hero in (heroes[key] for key in keys if key):
        table = two_way_table(
            f"{hero['name']} looks for {kind.name}", D6, min(hero["i"], 6) - 1, FOUND, NOT_FOUND
        )
        found |= (yield roll_of(table, "look")).result == FOUND.id
        yield Remember({SEARCHED.format(hero["key"]): True})
    if found:
        yield Remember({"character": kind.row_id})
        yield from _found(scene, kind)
    else:
        yield Note(f"{kind.name} is not to be found")


def _found(scene: Scene, kind: FighterType) -> Procedure:
    ways = (
        Option("gold", f"Keep the offer at {kind.price} gold crowns", False),
        Option("dose", "Hire him for a dose of Crimson Shade", True),
    )
    if kind.has_id(succession.BERTHA):
        yield AddTo(counters.BERTHA.name, 1)
    elif (
        kind.has_id(JOHANN)
        and scene.facts["dose"]
        and (yield Choice(key="in_kind", purpose="How is he paid?", options=ways))
    ):
        yield Lose(scene.facts["dose"], "used up")
        yield Enlist(new_warrior(scene.rules, kind))
    else:
        yield Bargain(kind.name, kind.price, recruit=True, kept_id=kind.kept_id)


def plan_awakenings(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    casters = (own for own in now.warband.present if own.key in now.battle.fought)
    if now.warband.faction != UNDEAD or not any(
        knows(own, "Spell of Awakening") for own in casters
    ):
        return
    for dead in (fighter for enemy in now.battle.enemies for fighter in enemy.fighters):
        is_corpse = dead.status == Status.DEAD and CORPSE in dead.tracks
        if is_corpse and dead.key not in now.taken_elsewhere("raised"):
            zombie = replace(
                new_warrior(rules, rules.type_by_id(ZOMBIE)),
                name=dead.name,
                base=rules.game.profile(dead),
                experience=dead.experience,
                items=tuple(
                    new_item(rules.armoury, row_id) for row_id in dead.tracks[CORPSE]["arms"]
                ),
            )
            hint = "He joins as a Zombie, with his profile, weapons and armour."
            facts = {"zombie": as_facts([zombie]), "corpse": dead.key}
            yield Plan(
                "awaken",
                f"Raise {dead.name}",
                None,
                facts,
                f"awaken{dead.key}",
                optional=True,
                hint=hint,
            )


def awaken(scene: Scene) -> Procedure:
    yield Enlist(*from_facts(scene.facts["zombie"]))
    yield Remember({"raised": scene.facts["corpse"]})
