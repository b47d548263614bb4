"""Serious injuries, and the rolls that old ones bring before a battle."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rulesets.core.dice import D3, D6, D66
from rulesets.core.effects import Become, Bench, Experience, Gain, Kit, Remember
from rulesets.core.fighters import Condition, Facts, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import (
    amount,
    captured,
    enemy,
    gains,
    nothing,
    retires,
    roll_on,
    roll_until_it_stands,
    side,
)
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Deed, Result, Row, Table, Verb, d6_table, roll_of
from rulesets.necromunda import bounty_hunters, items
from rulesets.necromunda.gang import same_house
from rulesets.necromunda.labour import out_of_action
from rulesets.necromunda.skills import fighters_with_skill

MEDIC, ESCAPE_ARTIST = "Medic", "Escape Artist"
STILL_DOWN = d6_table("Still down", (1, 3, "gets_up", "Gets up"), (4, 6, "out", "Out of action"))
OLD_WOUND = d6_table(
    "Old Battle Wound", (1, 1, "misses", "Misses the battle"), (2, 6, "fit", "Fit")
)
HEAD_WOUND = d6_table("Head Wound", (1, 3, "stupidity", "Stupidity"), (4, 6, "frenzy", "Frenzy"))
ENMITY = d6_table(
    "Bitter Enmity",
    (1, 2, "attacker", "Hates the attacker"),
    (3, 4, "leader", "Hates their leader"),
    (5, 5, "gang", "Hates their gang"),
    (6, 6, "house", "Hates their House"),
)


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    """Plan the injury rolls. A Medic who is down rolls first, since the others depend on him."""
    medics = fighters_with_skill(now, rules, MEDIC)
    artists = {artist.key for artist in fighters_with_skill(now, rules, ESCAPE_ARTIST)}
    hunters, steps = bounty_hunters.employers(now), []
    for line in now.battle.lines:
        fighter = now.warband.fighter(line.fighter)
        if fighter and not fighter.gone and (state := line.facts.get("state")):
            gang, culprit = _blamed(now, line.facts)
            optional_facts = {
                "attacker": culprit,
                "taken": bool(culprit and culprit["key"] == line.facts.get("taken")),
                "hunters": hunters,
                "medics": [medic.key for medic in medics if medic.key != fighter.key],
                "escapes": fighter.key in artists and rules.skills.name_for(ESCAPE_ARTIST),
            }
            facts = {
                "state": state,
                "house": now.warband.faction,
                "suspects": now.battle.suspects(gang),
                **{name: value for name, value in optional_facts.items() if value},
            }
            steps.append(Plan("injury", "Serious injury", fighter.key, facts, line=line.key))
    keys = {medic.key for medic in medics}
    first = [step for step in steps if step.fighter in keys and step.facts["state"] == "down"]
    waits = f"After the {rules.skills.name_for(MEDIC)}'s own roll" if now.pending(first) else ""
    yield from first
    yield from (replace(step, waits=waits) for step in steps if step not in first)


def _blamed(now: Situation, line: Facts) -> tuple[int | None, Facts | None]:
    """The gang and the fighter that did it, as far as the report says."""
    named = line.get("taken") or line.get("attacker")
    for gang in now.battle.enemies:
        if fighter := gang.fighter(named):
            was_there = fighter.key not in now.battle.absent
            return gang.key, {"key": fighter.key, "name": fighter.name} if was_there else None
    return line.get("by") or named, None


def serious_injury(scene: Scene) -> Procedure:
    if scene.facts["state"] == "down":
        if (yield roll_of(STILL_DOWN, "down", is_check=True)).result == "gets_up":
            return
        yield Remember({"out": scene.fighter.key})
    if scene.facts.get("taken"):
        yield from bounty_hunters.taken(scene)
    else:
        yield from roll_on(scene, CHART.id, unless=partial(_medic_rerolls, first=scene.rolls + 1))
    yield from items.try_the_blade(scene)
    yield from bounty_hunters.wanted(scene)


def _medic_rerolls(scene: Scene, result: Result, *, first: int) -> Procedure:
    """Let a Medic re-roll a result, and return True if he does. `first` numbers the first D66."""
    harmless = {"full_recovery", "survives"}
    if "escapes" in scene.facts:
        harmless.add("captured")
    if not scene.facts.get("medics") or scene.rolls != first or result.id in harmless:
        return False
    if not (yield _ask_about_medic(scene, result)):
        return False
    yield Remember({"medic": scene.fighter.key})
    medic = scene.rules.skills.name_for(MEDIC)
    yield Note(f"The first roll was {result.name}, and a {medic} had it rolled again")
    yield from roll_on(scene, CHART.id, unless=partial(_say_reroll, number=scene.rolls + 1))
    return True


def _say_reroll(scene: Scene, result: Result, *, number: int) -> Procedure:
    """Note what a Medic's re-roll came to, but not any further injuries that it leads to."""
    if scene.rolls == number:
        yield Note(f"The re-roll came to {result.name}")


def _ask_about_medic(scene: Scene, result: Result) -> Choice:
    """Ask whether a Medic re-rolls. If every Medic left is down, wait to see if one gets up."""
    now = scene.now
    medics = set(scene.facts["medics"]) - out_of_action(now)
    lines = (line for line in now.battle.lines if line.facts.get("state") == "down")
    down = {
        step.fighter for step in now.pending(Plan("injury", "", line.fighter) for line in lines)
    }
    waits, used = bool(medics) and medics <= down, bool(now.recall("medic"))
    medic = scene.rules.skills.name_for(MEDIC)
    note = (
        f"Roll for the other {medic} first." if waits else "Once a battle. The new result stands."
    )
    keep = Option("keep", f"No, {result.name} stands", False, f"{result.does} {result.text}")
    again = Option("again", "Yes, roll again", True, note, barred=waits or not medics)
    return Choice(
        key="medic",
        purpose=f"Does a {medic} treat {scene.fighter.name}?",
        options=(keep,) if used else (keep, again),
        final=True,
        insist=waits and not used,
    )


def dies(_scene: Scene) -> Procedure:
    yield Become(Status.DEAD, Kit.LOST)


def _wound_left_or_right(scene: Scene, bionic: str) -> Procedure:
    """Wound the left or right of the part that `bionic` replaces, or wreck a bionic there."""
    which = yield from side()
    if not (yield from items.wreck_bionic(scene, bionic, which)):
        yield Gain(Condition(f"{items.BIONICS[bionic]}:{which}"))


def leg_wound(scene: Scene) -> Procedure:
    yield from _wound_left_or_right(scene, "bionic_leg")


def arm_wound(scene: Scene) -> Procedure:
    yield from _wound_left_or_right(scene, "bionic_arm")


def blinded(scene: Scene) -> Procedure:
    yield from _wound_left_or_right(scene, "bionic_eye")
    if scene.rules.game.must_retire(scene.fighter):
        yield from retires(scene)


def hand_injury(scene: Scene) -> Procedure:
    hand = yield from side()
    if (yield from items.wreck_bionic(scene, "bionic_arm", hand)):
        return
    fingers = yield from amount(D3, "fingers", "Fingers lost", "fingers")
    yield Gain(Condition(f"hand_injury:{hand}:{fingers}"))


def bitter_enmity(scene: Scene) -> Procedure:
    gang = yield from enemy(scene)
    own_house = same_house(gang["faction"], scene.facts["house"])
    roll = roll_of(ENMITY, "enmity", passes_over=frozenset({"house"} if own_house else ()))
    reading = yield from roll_until_it_stands(scene, roll)
    whom, hated = "gang" if reading.discarded else reading.result, gang
    if whom == "attacker":
        hated = scene.facts.get("attacker") or (yield attacker(scene, gang))
        whom = whom if hated else "leader"
    if whom == "leader":
        hated = gang["leader"] or {"key": gang["key"], "name": f"the leader of {gang['name']}"}
    if whom == "house" and gang["faction"]:
        hated = {"key": None, "name": gang["faction"]}
    elif whom == "house":
        whom = "gang"
    yield Gain(Condition(f"hates:{whom}", about=hated["name"], target=hated["key"]))


def attacker(scene: Scene, gang: Facts) -> Choice:
    options = [
        Option(str(fighter.key), fighter.name, {"key": fighter.key, "name": fighter.name})
        for enemy_gang in scene.now.battle.enemies
        if enemy_gang.key == gang["key"]
        for fighter in enemy_gang.fighters
        if fighter.key not in scene.now.battle.absent
    ]
    unknown = Option("unknown", "Nobody knows", note="The hatred goes to their leader.")
    return Choice(key="attacker", purpose="Who did it?", options=(*options, unknown))


def survives(scene: Scene) -> Procedure:
    if scene.rules.type_of(scene.fighter).learns:
        yield Experience((yield from amount(D6, "survives", "Extra experience", "experience")))


def old_wounds(scene: Scene) -> Procedure:
    fighter = scene.rules.game.as_felt(scene.fighter)
    for _ in range(fighter.count("old_battle_wound")):
        if (yield roll_of(OLD_WOUND, "old_wound", is_check=True)).result == "misses":
            yield Bench("An old wound has flared up")
            return
    if fighter.has("head_wound"):
        mood = yield roll_of(HEAD_WOUND, "head_wound", is_check=True)
        yield Note(f"{mood.label} for this battle")


def _lasting(name: str, label: str, text: str) -> Result:
    return Result(name, label, text, gains(name))


AGAIN = Deed(Verb.AGAIN, D6, passes_over=frozenset({"dead", "full_recovery"}))
CHART = Table(
    "serious_injuries",
    "Serious injury",
    D66,
    (
        Row(11, 16, Result("dead", "Dead", "Dies. Everything carried is lost.", dies)),
        Row(
            21,
            21,
            Result(
                "multiple_injuries",
                "Multiple Injuries",
                "D6 more rolls, passing over Dead and Full Recovery.",
                deeds=(AGAIN,),
            ),
        ),
        Row(22, 22, _lasting("chest_wound", "Chest Wound", "T -1.")),
        Row(23, 23, Result("leg_wound", "Leg Wound", "M -1.", leg_wound)),
        Row(24, 24, Result("arm_wound", "Arm Wound", "S -1 with that arm.", arm_wound)),
        Row(25, 25, _lasting("head_wound", "Head Wound", "Stupidity or Frenzy in each battle.")),
        Row(
            26,
            26,
            Result("blinded_eye", "Blinded in One Eye", "BS -1. Retires if both go.", blinded),
        ),
        Row(31, 31, _lasting("deafened", "Partially Deafened", "Ld -1 the second time.")),
        Row(32, 32, _lasting("shell_shock", "Shell Shock", "I -1.")),
        Row(
            33, 33, Result("hand_injury", "Hand Injury", "WS -1, and D3 fingers lost.", hand_injury)
        ),
        Row(34, 36, _lasting("old_battle_wound", "Old Battle Wound", "Misses a battle on a 1.")),
        Row(41, 55, Result("full_recovery", "Full Recovery", "No lasting harm.", nothing)),
        Row(56, 56, Result("bitter_enmity", "Bitter Enmity", "Gains a Hatred.", bitter_enmity)),
        Row(61, 63, Result("captured", "Captured", "Held by the enemy gang.", captured)),
        Row(64, 64, _lasting("horrible_scars", "Horrible Scars", "Causes Fear.")),
        Row(65, 65, _lasting("impressive_scars", "Impressive Scars", "Ld +1, once only.")),
        Row(
            66,
            66,
            Result("survives", "Survives Against the Odds", "D6 extra experience.", survives),
        ),
    ),
)
