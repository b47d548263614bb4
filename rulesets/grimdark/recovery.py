"""One fighter's way back from a mission: left behind, injuries, damage, grudges."""

from collections.abc import Iterator
from functools import cache

from rulesets.core.dice import D6, TWO_D6
from rulesets.core.effects import Become, Gain, Kit, ToOthers, Track
from rulesets.core.fighters import Condition, Facts, Fighter, Status
from rulesets.core.notes import Note, Topic
from rulesets.core.procedures import captured, gains, learn, nothing, roll_on
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table
from rulesets.grimdark import body
from rulesets.grimdark.avengers import AVENGER
from rulesets.grimdark.checks import check, healing
from rulesets.grimdark.surgery import save_life

POWERS = Table("psychic_powers", "Psychic powers", D6, is_list=True)


def needs_healing(tracks: Facts) -> bool:
    return bool(tracks.get("damage") or tracks.get("unconscious"))


def plan(now: Situation) -> Iterator[Plan]:
    battle = now.battle
    lines = {line.fighter: line for line in battle.lines if line.facts}
    for fighter in now.warband.members:
        if line := lines.get(fighter.key):
            stayed = [enemy for enemy in battle.enemies if enemy.key not in battle.fled]
            facts = {
                **line.facts,
                "by": _attacker(now, line.facts.get("by")),
                "ask_who": bool(line.facts.get("unconscious") and not line.facts.get("by")),
                "fate": _fate(
                    line.facts, we_fled=now.warband.key in battle.fled, they_fled=not stayed
                ),
                "suspects": battle.suspects(
                    line.facts.get("dragged_by"), () if line.facts.get("dragged_off") else stayed
                ),
                "mission": battle.key,
            }
            yield Plan("recovery", "Recovery", fighter.key, facts, line=line.key)
        elif needs_healing(battle.before.get(fighter.key, {})):
            yield Plan("rest", "Old damage", fighter.key)


def _fate(facts: Facts, *, we_fled: bool, they_fled: bool) -> str | None:
    """What becomes of a fighter who was dragged off or left behind, by which sides fled."""
    if facts.get("dragged_off"):
        return "kidnapped"
    if not facts.get("left_behind"):
        return None
    if not we_fled:
        return "unknown"
    return "both_fled" if they_fled else "kidnapped"


def _attacker(now: Situation, key: int | None) -> Facts | None:
    for enemy in now.battle.enemies:
        if enemy.key == key:
            return {"key": key, "name": enemy.name}
        if found := enemy.fighter(key):
            gone = found.status == Status.DEAD or key in now.left
            return {"key": key, "name": found.name} | ({"gone": True} if gone else {})
    return None


def recover(scene: Scene) -> Procedure:
    facts = scene.facts
    fate = (yield _who_fled(scene)) if facts["fate"] == "unknown" else facts["fate"]
    if fate == "kidnapped":
        yield from captured(scene)
    elif fate == "both_fled":
        yield from roll_on(scene, "left_behind")
    if scene.fighter.gone:
        return

    carried = scene.fighter.tracks.get("damage", 0)
    damage = carried + facts.get("damage", 0)
    unconscious = facts.get("unconscious") or scene.fighter.tracks.get("unconscious")
    say = f"Takes {damage - carried} damage (now {damage})" if damage > carried else ""
    yield Track(
        {"damage": damage or None, "unconscious": unconscious or None}, say, topic=Topic.ROUTINE
    )

    disadvantage = bool(unconscious) and damage >= scene.stat("toughness")
    for part in sorted(facts.get("injuries", ()), key=list(body.INJURIES).index):
        yield from injury(scene, part, disadvantage=disadvantage)
        if scene.fighter.gone:
            return
    yield from heal(scene, damage - facts.get("already_tested", 0))
    if facts.get("unconscious"):
        attacker = (yield _who_did_it(scene)) if facts.get("ask_who") else facts["by"]
        if attacker:
            yield from grudge(scene, attacker)


def _who_fled(scene: Scene) -> Choice:
    name, warband = scene.fighter.name, scene.now.warband.name
    return Choice(
        key="fled",
        purpose="Who fled?",
        hint=f"{name} was left behind, but the report does not say that {warband} fled.",
        options=(
            Option("we", f"Only {warband}", "kidnapped", f"{name} is kidnapped"),
            Option("both", "Both sides", "both_fled", f"{name} rolls to find a way home"),
            Option("nobody", f"{warband} did not flee", None, f"{name} was not left behind"),
        ),
    )


def _who_did_it(scene: Scene) -> Choice:
    now, absent = scene.now, scene.now.battle.absent
    keys = (suspect.key for enemy in now.battle.enemies for suspect in enemy.fighters or [enemy])
    attackers = filter(None, (_attacker(now, key) for key in keys if key not in absent))
    return Choice(
        key="knocked_out_by",
        purpose=f"Whose attack knocked {scene.fighter.name} out?",
        hint="It may leave a grudge.",
        options=(
            *(Option(str(attacker["key"]), attacker["name"], attacker) for attacker in attackers),
            Option("nobody", "It was no enemy", note="There is no grudge"),
        ),
        insist=True,
    )


def injury(scene: Scene, part: str, *, disadvantage: bool) -> Procedure:
    """Check Luck for one injury: a pass scars the part, and a failure loses it."""
    name = body.INJURIES[part]
    if part == "flesh":
        yield Note("A flesh wound heals", Topic.ROUTINE)
        return
    if part in body.LIMBS and body.lacks(scene.fighter, part):
        return
    luck = check(
        scene,
        "luck",
        f"luck:{part}",
        f"{name} injury",
        ("Scarred", "Lost"),
        disadvantage=disadvantage,
    )
    if (yield luck).result == "pass":
        yield from scar(scene, part)
    else:
        yield from loss(scene, part)


def scar(scene: Scene, part: str) -> Procedure:
    if part == "head":
        yield from roll_on(scene, "head_scars", unless=same_scar_twice)
    else:
        yield Gain(Condition(body.scar_of(part)))


def same_scar_twice(scene: Scene, result: Result) -> Procedure:
    if not any(had.result_id == result.id for had in scene.fighter.conditions):
        return False
    yield Note(f"{result.name} a second time is fatal")
    yield Become(Status.DEAD, Kit.STASHED)
    return True


def loss(scene: Scene, part: str) -> Procedure:
    yield Gain(Condition(f"lost_{part}"))
    if part == "head":
        yield from save_life(scene, "brain")
    elif part == "lung" and body.lungs(scene.fighter) <= 0:
        yield from save_life(scene, "lung")


def heal(scene: Scene, points: int) -> Procedure:
    damage = scene.fighter.tracks.get("damage", 0)
    if points:
        left = damage - (yield healing(scene, points)).value
        say = (
            f"Heals {damage - left} damage (now {left})"
            if left < damage
            else f"Damage stays at {left}"
        )
        yield Track({"damage": left or None}, say, topic=Topic.ROUTINE)
        damage = left
    if scene.fighter.tracks.get("unconscious"):
        if damage < scene.stat("toughness"):
            yield Track({"unconscious": None}, "Wakes up", topic=Topic.ROUTINE)
        else:
            yield Note("Still unconscious")


def grudge(scene: Scene, enemy: Facts) -> Procedure:
    if any(had.name == "grudge" and had.target == enemy["key"] for had in scene.fighter.conditions):
        return
    if enemy.get("gone"):
        yield Note(f"No grudge, as {enemy['name']} is no more")
        return
    purpose = f"Grudge against {enemy['name']}"
    sagacity = check(scene, "sagacity", "grudge", purpose, ("Lets it go", "Bears a grudge"))
    if (yield sagacity).result == "fail":
        yield Gain(Condition("grudge", about=enemy["name"], target=enemy["key"]))


def rests(now: Situation) -> Iterator[Plan]:
    hurt = [
        fighter
        for fighter in now.warband.members
        if needs_healing(fighter.tracks) and fighter.key not in now.busy
    ]
    for fighter in hurt:
        if fighter.tracks.get("resting"):
            yield Plan("rest", "Rest", fighter.key, {"granted": True})
    if keys := [fighter.key for fighter in hurt if not fighter.tracks.get("resting")]:
        warning = "Everyone with damage gets a round of healing checks."
        yield Plan(
            "grant_rest",
            "Grant a rest",
            None,
            {"hurt": keys},
            optional=True,
            organiser_only=True,
            warning=warning,
        )


def grant_rest(scene: Scene) -> Procedure:
    yield ToOthers(tuple(Fighter(key) for key in scene.facts["hurt"]), Track({"resting": True}))
    yield Note("A rest is granted")


def rest(scene: Scene) -> Procedure:
    if scene.facts.get("granted"):
        yield Track({"resting": None})
    yield from heal(scene, scene.fighter.tracks.get("damage", 0))


def succumbs(_scene: Scene) -> Procedure:
    yield Become(Status.DEAD, Kit.LOST)


def vengeance(_scene: Scene) -> Procedure:
    yield Track({"damage": None, "unconscious": None})
    yield Become(AVENGER.name)


def awakening(scene: Scene) -> Procedure:
    yield from learn(scene, "psyker", scene.rules.table(POWERS.id))


@cache
def _head_scar(name: str) -> Result:
    kind = body.CONDITIONS[name]
    return Result(name, kind.label, kind.text, awakening if name == "psyker" else gains(name))


LEFT_BEHIND = Table(
    "left_behind",
    "Left behind",
    D6,
    (
        Row(1, 3, Result("succumb", "Succumb", "Dies. The equipment is lost.", succumbs)),
        Row(4, 5, Result("wander_back", "Wander Back", "Recovers at home as usual.", nothing)),
        Row(
            6,
            6,
            Result("vengeance", "Vengeance", "Healed, and leaves to become an avenger.", vengeance),
        ),
    ),
)
HEAD_SCARS = Table(
    "head_scars",
    "Head scar",
    TWO_D6,
    (
        Row(2, 3, _head_scar("bravery")),
        Row(4, 5, _head_scar("cowardice")),
        Row(6, 8, _head_scar("lobotomized")),
        Row(9, 10, _head_scar("psyker")),
        Row(11, 12, _head_scar("bravery")),
    ),
)
