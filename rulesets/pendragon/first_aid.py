"""First aid, on the field or in the reserves, while the battle is on or just after."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.dice import Dice
from rulesets.core.effects import Become, Kit, Remember, Track
from rulesets.core.fighters import Facts, Fighter, Status
from rulesets.core.notes import Note, Topic
from rulesets.core.procedures import amount
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.pendragon.convalescence import overdue
from rulesets.pendragon.d20 import CRITICAL, FAILURE, FUMBLE, SUCCESS, Test, chance, prospects
from rulesets.pendragon.knights import (
    LEVELS,
    RESTART_RECOVERY,
    STATES,
    becomes,
    better,
    can_heal,
    fights,
    level,
    worse,
)

UNIT_SKILL = 10
BEST_HEALER = 16
HEALERS_FOUND = Dice(1, 6, plus=10)
PASSION = {CRITICAL: 20, SUCCESS: 10, FAILURE: -5}
USES = {"field": 1, "reserves": 2}


def plan(now: Situation) -> Iterator[Plan]:
    # Patients go one at a time, so that two phones cannot both spend a healer's last use.
    waits = "Once the knight before him has been treated" if now.under_way else ""
    treated = {
        start.fighter.key for slot, start in now.begun.items() if slot.startswith("first_aid")
    }
    untreated = set()
    for line in now.battle.lines:
        knight = now.warband.fighter(line.fighter)
        if knight and not knight.gone and line.facts.get("level"):
            facts = {"level": line.facts["level"], "day": now.battle.day}
            owes = knight.key not in treated and overdue(
                now.tracks_now.get(knight.key, {}), now.battle.day
            )
            treatment = Plan(
                "first_aid",
                "First aid",
                knight.key,
                facts,
                line.key,
                line=line.key,
                waits="After the Chirurgery that was already due" if owes else waits,
                begins_with_a_choice=True,
                mid_battle=True,
                in_order=True,
                day=now.battle.day,
            )
            if knight.key in untreated:
                treatment = replace(treatment, waits="After his earlier wound")
            if treatment.slot not in now.done:
                untreated.add(knight.key)
            yield treatment


def treat(scene: Scene) -> Procedure:
    hurt = max(level(scene.fighter), scene.facts["level"], key=LEVELS.index)
    yield becomes(hurt, scene.facts["day"])
    yield RESTART_RECOVERY
    overcome: list[int] = []
    while treatment := (yield _treatments(scene, overcome)):
        if treatment["where"] == "squire":
            skill = yield from squire(scene)
        elif "healer" in treatment:
            skill = yield from named_healer(treatment)
            if skill is None:
                overcome.append(treatment["healer"])
                continue
        else:
            skill = UNIT_SKILL if treatment["where"] == "field" else (yield from healers_found())
        if not scene.fighter.gone:
            yield from first_aid(scene, skill)
        return
    yield Note("Not treated", Topic.UNTREATED)


def healers_found() -> Procedure:
    return (yield from amount(HEALERS_FOUND, "healers", "Skill of the healers found"))


def squire(scene: Scene) -> Procedure:
    found = yield Test(
        key="squire", purpose="The squire looks for a healer", value=scene.stat("squire")
    )
    if found.result == CRITICAL:
        return BEST_HEALER
    if found.result == SUCCESS:
        return (yield from healers_found())
    yield Become(Status.DEAD, Kit.STASHED)
    return None


def named_healer(treatment: Facts) -> Procedure:
    """Return the healer's skill for this patient, or None if a fumbled passion overcomes them."""
    name, bonus = treatment["name"], treatment["bonus"]
    yield Remember({f"{treatment['where']}:{treatment['healer']}": True})
    if bonus is None and treatment["passion"]:
        uses_passion = yield Choice(
            key="use_passion",
            purpose=f"Does {name} call on a passion?",
            hint="All battle: critical +20, success +10, failure -5. A fumble overcomes them.",
            options=(
                Option("yes", "Roll the passion", True, prospects([treatment["passion"]])),
                Option("no", "No", False),
            ),
        )
        if uses_passion:
            passion_roll = yield Test(
                key="passion", purpose=f"{name}'s passion", value=treatment["passion"]
            )
            bonus = PASSION.get(passion_roll.result)
            yield Remember({f"passion:{treatment['healer']}": FUMBLE if bonus is None else bonus})
            if bonus is None:
                yield Note(f"{name} is overcome, and treats no one more")
                return None
            yield Note(f"{name} has {bonus:+} to First Aid")
    return treatment["skill"] + (bonus or 0)


def first_aid(scene: Scene, skill: int) -> Procedure:
    day = scene.facts["day"]
    while True:
        hurt = level(scene.fighter)
        result = (yield Test(key="first_aid", purpose="First Aid", value=skill)).result
        if hurt == "mortal":
            yield from _mortal(result, day)
            return
        if result == FAILURE:
            yield Note(f"Still {hurt}", Topic.CONDITION)
            return
        yield becomes(worse(hurt) if result == FUMBLE else better(hurt), day)
        if result != CRITICAL or level(scene.fighter) == "healthy":
            return
        options = (
            Option("yes", "Treat again", True, prospects([skill])),
            Option("no", "Stop here", False),
        )
        if not (yield Choice(key="again", purpose="Go on with the treatment?", options=options)):
            return


def _mortal(result: str, day: int) -> Procedure:
    if result == CRITICAL:
        yield becomes("wounded", day)
        yield Track({"unconscious": True}, "Unconscious until the battle ends")
    elif result == SUCCESS:
        yield Note("Survives the battle")
    else:
        yield Become(Status.DEAD, Kit.STASHED)


def _treatments(scene: Scene, overcome: list[int]) -> Choice:
    found = list(HEALERS_FOUND.chances)
    healers = [
        member
        for member in scene.now.warband.present
        if member.key not in (scene.fighter.key, *overcome)
    ]
    options = [
        Option(
            "field",
            "On the field, by the unit",
            {"where": "field"},
            f"Skill 10: {prospects([UNIT_SKILL])}",
        ),
        *(option for healer in healers for option in _healer(scene, healer, "field")),
        Option(
            "reserves",
            "In the reserves, by healers found there",
            {"where": "reserves"},
            f"Skill 10 + D6: {prospects(found)}",
        ),
        *(option for healer in healers for option in _healer(scene, healer, "reserves")),
    ]
    if level(scene.fighter) == "mortal":
        value = [scene.stat("squire")]
        lives = chance(value, CRITICAL) * chance([BEST_HEALER], CRITICAL, SUCCESS)
        lives += chance(value, SUCCESS) * chance(found, CRITICAL, SUCCESS)
        note = f"The unit fights on: {float(lives):.0%} to survive"
        options.append(Option("squire", "His squire seeks a healer", {"where": "squire"}, note))
    else:
        options.append(_no_first_aid(scene))
    hint = "On the field, the unit stays disengaged. In the reserves, it leaves the battle."
    purpose = f"He is {STATES[level(scene.fighter)]}. Where is he treated, and by whom?"
    return Choice(key="treatment", purpose=purpose, hint=hint, options=tuple(options))


def _no_first_aid(scene: Scene) -> Option:
    """The option of no first aid, barred until the battle ends or the knight is hurt again."""
    now, knight = scene.now, scene.fighter
    wounds = [line for line in now.battle.lines_of(knight) if line.facts.get("level")]
    left = now.pending(Plan("first_aid", "", knight.key, mark=line.key) for line in wounds)
    if now.battle.over or len(left) > 1:
        return Option("none", "No first aid")
    note = "Leave this step for now: he can be treated at any time until the battle is over."
    return Option("none", "No first aid", note=note, barred=True, for_now=True)


def _healer(scene: Scene, healer: Fighter, where: str) -> Iterator[Option]:
    """Yield the option of treatment by this member in this place, if the rules allow it."""
    now, skill = scene.now, scene.stat("first_aid", healer)
    physician = not fights(healer)
    notable = healer.tracks.get("notable_healer")
    reported = [line.facts.get("level", "healthy") for line in now.battle.lines_of(healer)]
    untreated = reported[-1:] if healer.key in now.busy else []
    if healer.tracks.get("unconscious") or not all(map(can_heal, [level(healer), *untreated])):
        return
    if not (physician or healer.key in now.battle.fought):
        return
    qualified = (skill > UNIT_SKILL and not physician) if where == "field" else physician or notable
    if not qualified:
        return
    uses = [step for step, memo in now.memos.items() if f"{where}:{healer.key}" in memo]
    passion = f"passion:{healer.key}"
    bonus = next(iter(now.recall(passion)), None)
    if bonus == FUMBLE or (len(uses) >= USES[where] and not (physician and where == "reserves")):
        return
    value = {
        "where": where,
        "healer": healer.key,
        "name": healer.name,
        "skill": skill,
        "passion": healer.tracks.get("passion") if notable else None,
        "bonus": bonus,
    }
    place = "On the field" if where == "field" else "In the reserves"
    total = skill + (bonus or 0)
    note = f"Skill {total}: {prospects([total])}"
    yield Option(
        f"{where}:{healer.key}",
        f"{place}, by {healer.name}",
        value,
        note,
    )
