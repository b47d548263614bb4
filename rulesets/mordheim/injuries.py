"""Injuries: the heroes' chart, the pits, and the henchmen's single die."""

from collections.abc import Iterator

from rulesets.core.dice import D3, D6, D66
from rulesets.core.effects import Become, Gain, Kit, Lose, Pay, Track
from rulesets.core.fighters import Condition, Facts, Status
from rulesets.core.house_rules import HouseRules
from rulesets.core.missed_battles import misses
from rulesets.core.notes import Note
from rulesets.core.procedures import amount, captured, enemy, gains, nothing, retires, roll_on, side
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Rule, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Deed, Result, Row, Table, Verb, d6_table, roll_of
from rulesets.mordheim.experience import gain_experience
from rulesets.mordheim.report import STRUCK_DOWN
from rulesets.mordheim.warbands import UNDEAD
from rulesets.mordheim.wares import arms_among
from rulesets.mordheim.warriors import is_character, is_hero

CORPSE = "corpse"
"""The track of a hero whom Undead could raise. It has the ids of his weapons and armour."""
PIT_PURSE, PIT_EXPERIENCE, LAST_PIT_RESULT = 50, 2, 35

ARM = d6_table(
    "Arm Wound", (1, 1, "lost_arm", "The arm is lost"), (2, 6, "light", "Misses a battle")
)
LEG = d6_table(
    "Smashed Leg", (1, 1, "smashed_leg", "Can never run"), (2, 6, "light", "Misses a battle")
)
MADNESS = d6_table("Madness", (1, 3, "stupidity", "Stupidity"), (4, 6, "frenzy", "Frenzy"))
ENMITY = d6_table(
    "Bitter Enmity",
    (1, 3, "attacker", "Hates whoever did it"),
    (4, 4, "leader", "Hates their leader"),
    (5, 5, "warband", "Hates that warband"),
    (6, 6, "type", "Hates all of its kind"),
)


def gain_once(scene: Scene, name: str) -> Procedure:
    if scene.fighter.has(name):
        yield Note("It can get no worse")
    else:
        yield Gain(Condition(name))


def _once(name: str) -> Rule:
    return lambda scene: gain_once(scene, name)


def _by_die(table: Table, key: str) -> Rule:
    """A result whose D6 gives a lasting condition, or else a battle to miss."""

    def rule(scene: Scene) -> Procedure:
        result = (yield roll_of(table, key)).result
        yield from misses(scene, table.title, 1) if result == "light" else gain_once(scene, result)

    return rule


def _dies(scene: Scene) -> Procedure:
    if (
        scene.facts.get("against_undead")
        and scene.rolls == 1
        and is_hero(scene.rules, scene.fighter)
    ):
        arms = arms_among(scene.rules.armoury, scene.fighter.items)
        yield Track({CORPSE: {"arms": [item.row_id for item in arms]}})
    yield Become(Status.DEAD, Kit.LOST)


def _blinded(scene: Scene) -> Procedure:
    yield Gain(Condition(f"blinded_eye:{(yield from side())}"))
    if scene.rules.game.must_retire(scene.fighter):
        yield from retires(scene)


def _deep_wound(scene: Scene) -> Procedure:
    battles = yield from amount(D3, "deep_wound", "Deep Wound", "battles")
    yield from misses(scene, "Deep Wound", battles)


def _robbed(scene: Scene) -> Procedure:
    taken = [item for item in scene.fighter.items if not scene.rules.is_bound(item)]
    for item in taken:
        yield Lose(item.key, "stolen")
    if not taken:
        yield Note("Has nothing worth taking")


def _enmity(scene: Scene) -> Procedure:
    whom = (yield roll_of(ENMITY, "enmity")).result
    foe = yield from enemy(scene)
    if whom == "attacker" and (culprit := (yield _who_did_it(scene, foe))):
        yield Gain(Condition("hates:attacker", about=culprit["name"], target=culprit["key"]))
    elif whom in ("attacker", "leader"):
        leader = foe["leader"] or {"key": foe["key"], "name": f"the leader of {foe['name']}"}
        yield Gain(Condition("hates:leader", about=leader["name"], target=leader["key"]))
    elif whom == "type" and foe["faction"]:
        yield Gain(Condition("hates:type", about=foe["faction"]))
    else:
        yield Gain(Condition("hates:warband", about=foe["name"], target=foe["key"]))


def _who_did_it(scene: Scene, foe: Facts) -> Choice:
    battle = scene.now.battle
    options = (
        Option(str(fighter.key), fighter.name, {"key": fighter.key, "name": fighter.name})
        for warband in battle.enemies
        if warband.key == foe["key"]
        for fighter in warband.fighters
        if not (fighter.group or fighter.key in battle.absent)
    )
    unknown = Option("unknown", "A henchman, or nobody saw", None, "Their leader is blamed")
    return Choice(key="attacker", purpose="Who did it?", options=(*options, unknown))


def _pits(scene: Scene) -> Procedure:
    scene.spent.add("pits")
    options = (
        Option("won", "Won", True, f"{PIT_PURSE} gold crowns and {PIT_EXPERIENCE} experience"),
        Option("lost", "Lost", False, "Another injury, and no more weapons or armour"),
    )
    hint = "Fight it out against a new Pit Fighter, and roll off for who charges."
    if (
        yield Choice(
            key="pit_fight", purpose="How did the fight in the pits go?", options=options, hint=hint
        )
    ):
        yield Note("Wins in the pits")
        yield Pay(PIT_PURSE)
        yield from gain_experience(scene, PIT_EXPERIENCE)
        return
    for item in arms_among(scene.rules.armoury, scene.fighter.items):
        yield Lose(item.key, "lost in the pits")
    rows = scene.rules.table(CHART.id).rows
    possible = {row.result.id for row in rows if row.low <= LAST_PIT_RESULT}
    over = frozenset(row.result.id for row in rows) - possible
    yield from roll_on(scene, CHART.id, passes_over=over)


def _survives(scene: Scene) -> Procedure:
    yield from gain_experience(scene, 1)


def _row(low: int, high: int, id_: str, name: str, text: str, rule: Rule | None = None) -> Row:
    return Row(low, high, Result(id_, name, text, rule or gains(id_)))


MORE_ROLLS = Deed(Verb.AGAIN, D6, passes_over=frozenset({"dead", "captured", "multiple_injuries"}))
CHART = Table(
    "injuries",
    "Heroes' injuries",
    D66,
    (
        _row(11, 15, "dead", "Dead", "All that he carried is lost.", _dies),
        Row(
            16,
            21,
            Result(
                "multiple_injuries",
                "Multiple Injuries",
                "D6 more rolls. Dead, Captured and this result are rolled again.",
                deeds=(MORE_ROLLS,),
            ),
        ),
        _row(22, 22, "leg_wound", "Leg Wound", "M -1."),
        _row(
            23,
            23,
            "arm_wound",
            "Arm Wound",
            "Misses a battle, or on a 1 loses the arm.",
            _by_die(ARM, "arm"),
        ),
        _row(
            24,
            24,
            "madness",
            "Madness",
            "Stupidity or Frenzy, for life.",
            _by_die(MADNESS, "madness"),
        ),
        _row(
            25,
            25,
            "smashed_leg",
            "Smashed Leg",
            "Misses a battle, or on a 1 can never run.",
            _by_die(LEG, "leg"),
        ),
        _row(26, 26, "chest_wound", "Chest Wound", "T -1."),
        _row(
            31,
            31,
            "blinded_eye",
            "Blinded in One Eye",
            "BS -1. With both eyes gone he retires.",
            _blinded,
        ),
        _row(32, 32, "old_battle_wound", "Old Battle Wound", "Misses each battle on a 1."),
        _row(33, 33, "nervous_condition", "Nervous Condition", "I -1."),
        _row(34, 34, "hand_injury", "Hand Injury", "WS -1."),
        _row(35, 35, "deep_wound", "Deep Wound", "Misses D3 battles.", _deep_wound),
        _row(36, 36, "robbed", "Robbed", "Loses what he carries.", _robbed),
        _row(41, 55, "full_recovery", "Full Recovery", "No lasting harm.", nothing),
        _row(56, 56, "bitter_enmity", "Bitter Enmity", "A D6 says whom he hates.", _enmity),
        _row(61, 61, "captured", "Captured", "The enemy holds him.", captured),
        _row(62, 63, "hardened", "Hardened", "Immune to Fear.", _once("hardened")),
        _row(64, 64, "horrible_scars", "Horrible Scars", "Causes Fear.", _once("horrible_scars")),
        _row(65, 65, "pits", "Sold to the Pits", "Fights a Pit Fighter.", _pits),
        _row(66, 66, "survives", "Survives Against the Odds", "1 more experience.", _survives),
    ),
)
HENCHMEN = Table(
    "henchman_injuries",
    "Henchmen's injuries",
    D6,
    (
        _row(1, 2, "dead", "Dead", "All that he carried is lost.", _dies),
        _row(3, 6, "unharmed", "Unharmed", "He fights on.", nothing),
    ),
)


def plan(now: Situation, rules: HouseRules) -> Iterator[Plan]:
    against_undead = any(enemy.faction == UNDEAD for enemy in now.battle.enemies)
    for fighter in now.warband.members:
        for line in now.battle.lines_of(fighter):
            if state := line.facts.get("state"):
                facts = {"state": state, "suspects": now.battle.suspects(line.facts.get("by"))}
                facts |= {"against_undead": True} if against_undead else {}
                yield Plan("injury", "Injury", fighter.key, facts, line=line.key)


def injury(scene: Scene) -> Procedure:
    rules, fighter = scene.rules, scene.fighter
    if scene.facts["state"] == STRUCK_DOWN:
        yield Note("The Eye of God leaves no injury")
    else:
        as_a_hero = is_hero(rules, fighter) or is_character(rules, fighter)
        yield from roll_on(scene, CHART.id if as_a_hero else HENCHMEN.id)
