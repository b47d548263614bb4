"""What a battle costs a hero besides injuries: used items, drugs, fine clothes and animals."""

from collections import Counter
from collections.abc import Iterator

from rulesets.core.dice import TWO_D6
from rulesets.core.effects import Become, Gain, Kit, Lose
from rulesets.core.fighters import Condition, Facts, Fighter, Item, Status, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, d6_table, roll_of, slug, two_way_table
from rulesets.mordheim.injuries import gain_once
from rulesets.mordheim.succession import led_in_battle
from rulesets.mordheim.warbands import race_of
from rulesets.mordheim.wares import BARDING, SHADE, WARDOG, is_marked, with_id
from rulesets.mordheim.warriors import heroes_among, was_out_of_action

DOSED = "dosed"
"""The track with the key of the last battle before which an addict had his dose."""
FEELS_NO_DRUG = ("vampire", "possessed")
NO_HARM = Result("none", "No harm done")
DRUGS = {
    "Mad Cap mushrooms": d6_table(
        "After Mad Cap mushrooms",
        (1, 1, "stupidity", "Stupidity"),
        (2, 6, NO_HARM.id, NO_HARM.name),
    ),
    SHADE: Table(
        "",
        "After Crimson Shade",
        TWO_D6,
        (
            Row(2, 3, Result("addicted", "Addicted")),
            Row(4, 11, NO_HARM),
            Row(12, 12, Result("quickened", "I +1, for good")),
        ),
    ),
    "Mandrake root": two_way_table(
        "After Mandrake root", TWO_D6, 3, Result("mandrake_damage", "T -1"), NO_HARM
    ),
}
STACKS = ("quickened", "mandrake_damage")
RISKS = {
    "wardog": d6_table(
        "A wardog out of action", (1, 2, "dead", "It dies"), (3, 6, "safe", "It lives")
    ),
    "silk": d6_table(
        "Silk clothes", (1, 3, "ruined", "They are ruined"), (4, 6, "safe", "They will do")
    ),
    "mount": d6_table("A fallen mount", (1, 2, "dead", "It dies"), (3, 6, "safe", "It lives")),
    "barded": d6_table(
        "A fallen warhorse in barding", (1, 1, "dead", "It dies"), (2, 6, "safe", "It lives")
    ),
}


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for hero in heroes_among(rules, now.warband.members):
        mustered = now.battle.mustered.fighter(hero.key)
        if mustered and hero.key in now.battle.fought:
            facts = {
                name: value for name, value in _facts(now, rules, mustered, hero).items() if value
            }
            if facts:
                yield Plan("after_effects", "Equipment", hero.key, facts, "equipment", waits=waits)


def _facts(now: Situation, rules: HouseRules, mustered: Fighter, hero: Fighter) -> Facts:
    line, fell = now.battle.facts_of(hero), was_out_of_action(now, hero)
    used = [
        item
        for row_id, times in Counter[str](line.get("used", ())).items()
        for item in with_id(mustered.items, row_id)[:times]
    ]
    feels_drugs = race_of(rules.type_of(hero)) not in FEELS_NO_DRUG
    risks = [(dog.key, "wardog") for dog in with_id(hero.items, WARDOG)[: line.get("wardogs", 0)]]
    if fell and hero.key == led_in_battle(now, rules):
        risks += [(silk.key, "silk") for silk in with_id(hero.items, "Cathayan silk clothes")[:1]]
    if fell and line.get("mounted"):
        risks += _mount_risk(rules, hero)
    craves = mustered.has("addicted") and mustered.tracks.get(DOSED) != now.battle.key
    return {
        "used": [item.key for item in (*used, *with_id(mustered.items, "Garlic"))],
        "drugs": [drug for drug in DRUGS if feels_drugs and with_id(used, drug)],
        "risks": risks,
        "craves": craves
        and not with_id(used, SHADE)
        and {"dose": dose_for(now.battle.mustered, mustered)},
    }


def _mount_risk(rules: HouseRules, hero: Fighter) -> list[tuple[int, str]]:
    """The risk to the best of a hero's mounts, which is the one that he rode."""
    mounts = (item for item in hero.items if is_marked(rules.armoury.get(item.row_id), "mount"))
    if not (mount := max(mounts, key=lambda item: item.cost, default=None)):
        return []
    barded = mount.has_id("Warhorse") and with_id(hero.items, BARDING)
    return [(mount.key, "barded" if barded else "mount")]


def dose_for(warband: Warband, addict: Fighter) -> int | None:
    """The key of the dose that an addict takes: his own, or else his share of the stash's."""
    if own := with_id(addict.items, SHADE):
        return own[0].key
    lacking = (
        fighter.key
        for fighter in warband.present
        if fighter.has("addicted") and not with_id(fighter.items, SHADE)
    )
    doses: dict[int, Item] = dict(zip(lacking, with_id(warband.stash, SHADE), strict=False))
    return doses[addict.key].key if addict.key in doses else None


def take_dose(scene: Scene, dose: int | None) -> Procedure:
    if dose:
        yield Lose(dose, "used up")
    elif scene.fighter.status == Status.ACTIVE:
        yield Note("Has no Crimson Shade, and leaves for good")
        yield Become(Status.DISMISSED, Kit.STASHED)


def after_effects(scene: Scene) -> Procedure:
    facts = scene.facts
    for key in facts.get("used", ()):
        yield Lose(key, "used up")
    for drug in facts.get("drugs", ()):
        result = (yield roll_of(DRUGS[drug], slug(drug))).result
        if result in STACKS:
            yield Gain(Condition(result))
        elif result != NO_HARM.id:
            yield from gain_once(scene, result)
    for key, risk in facts.get("risks", ()):
        if (fate := (yield roll_of(RISKS[risk], risk)).result) != "safe":
            yield Lose(key, fate)
    if "craves" in facts:
        yield from take_dose(scene, facts["craves"]["dose"])
