"""What can mark a warrior, and what sort of warrior he is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from rulesets.core.effects import Kit
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.free_kit import free_kit
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import ConditionKind as Kind
from rulesets.core.parts import FighterType, advance_in, by_name, either_side
from rulesets.core.situation import Situation
from rulesets.core.statuses import CAPTURED, COMMON_STATUSES, DEAD, DISMISSED, StatusKind
from rulesets.mordheim.profiles import STATS
from rulesets.mordheim.warbands import CHARACTER, class_of, flags_of

SKILL, SPELL, MASTERY, SKILL_LIST, MANUAL = "skill", "spell", "mastery", "skill_list", "manual"
OPENS_A_LIST = "may now take {about} skills"

SOLD = StatusKind("sold", "Sold", "has been sold", Kit.STASHED)
SACRIFICED = StatusKind(
    "sacrificed", "Sacrificed", "has been sacrificed", Kit.STASHED, by_ruling=False
)
STATUSES = COMMON_STATUSES | by_name(
    [replace(DEAD, kit=Kit.LOST), replace(DISMISSED, kit=Kit.KEPT), CAPTURED, SOLD, SACRIFICED]
)


def _loss(name: str, label: str, stat: str, told: str) -> Kind:
    return Kind(name, label, f"{STATS[stat].label} -1.", {stat: -1}, told=told)


def _trait(name: str, label: str, text: str, told: str, *aliases: str) -> Kind:
    return Kind(name, label, text, in_battle=True, told=told, aliases=aliases)


def _hatred(whom: str, label: str, text: str) -> Kind:
    hatred = _trait(f"hates:{whom}", label, text, "now hates {about}", "Bitter Enmity", "Hatred")
    return replace(hatred, names_faction=whom == "type")


CONDITIONS = by_name(
    [
        _loss("leg_wound", "Leg Wound", "m", "is left with a limp"),
        _loss("chest_wound", "Chest Wound", "t", "takes a chest wound"),
        _loss("nervous_condition", "Nervous Condition", "i", "is left with bad nerves"),
        _loss("hand_injury", "Hand Injury", "ws", "has a hand maimed"),
        _loss("mandrake_damage", "Mandrake Damage", "t", "is weakened by mandrake"),
        *either_side(
            replace(
                _loss("blinded_eye", "Blinded in One Eye", "bs", "is blinded in the {side} eye"),
                text="BS -1. Retires on losing the other eye.",
                only_time=1,
            )
        ),
        _trait("lost_arm", "Lost Arm", "Fights with a single one-handed weapon.", "loses an arm"),
        _trait("smashed_leg", "Smashed Leg", "Can charge, but not run.", "has a leg smashed"),
        _trait("stupidity", "Stupidity", "For life.", "is left witless"),
        _trait("frenzy", "Frenzy", "For life.", "is left frenzied"),
        _trait("hardened", "Hardened", "Immune to Fear.", "is hardened"),
        _trait("horrible_scars", "Horrible Scars", "Causes Fear.", "is left with horrible scars"),
        Kind(
            "old_battle_wound",
            "Old Battle Wound",
            "Rolls before each battle, and misses it on a 1.",
            told="gets an old battle wound",
        ),
        Kind(
            "addicted",
            "Addicted",
            "Needs a dose of Crimson Shade for each battle, or leaves.",
            told="is addicted to Crimson Shade",
        ),
        Kind("quickened", "Quickened", "I +1.", {"i": 1}, told="is quickened for good"),
        _hatred("attacker", "Hates the attacker", "Hatred of that warrior."),
        _hatred("leader", "Hates a leader", "Hatred of that warband's leader."),
        _hatred("warband", "Hates a warband", "Hatred of everyone in that warband."),
        _hatred("type", "Hates a kind of warband", "Hatred of every warband of that kind."),
        Kind(SKILL, "Skill", group="advance", asks="Name the skill"),
        Kind(SPELL, "Spell", group="advance", asks="Name the spell", aliases=("Prayer",)),
        Kind(
            MASTERY,
            "Mastered",
            "Its difficulty is 1 lower.",
            group="advance",
            asks="Name the spell",
        ),
        Kind(SKILL_LIST, "Skill list", group="advance", pickable=False, told=OPENS_A_LIST),
        Kind(MANUAL, "Studied the manual", "Maximum WS +1.", group="advance", pickable=False),
        *map(advance_in, STATS.values()),
    ]
)


def is_hero(rules: HouseRules, fighter: Fighter) -> bool:
    """True for a single warrior of the warband's own, which a promoted henchman is too."""
    return not (fighter.group or rules.type_of(fighter).hired)


def heroes_among(rules: HouseRules, fighters: Iterable[Fighter]) -> list[Fighter]:
    return [fighter for fighter in fighters if is_hero(rules, fighter)]


def is_character(rules: HouseRules, fighter: Fighter) -> bool:
    return class_of(rules.type_of(fighter)) == CHARACTER


def has_flag(rules: HouseRules, fighter: Fighter, flag: str) -> bool:
    return flag in flags_of(rules.type_of(fighter))


def knows(fighter: Fighter, row_id: str) -> bool:
    """True if the fighter has the skill or the spell with this id."""
    learnt = (had.about_id for had in fighter.conditions if had.name in (SKILL, SPELL))
    return row_id.casefold() in map(str.casefold, learnt)


def was_out_of_action(now: Situation, fighter: Fighter) -> bool:
    return bool(now.battle.facts_of(fighter).get("state"))


def able_heroes(now: Situation, rules: HouseRules) -> list[Fighter]:
    """The heroes who took part, were not out of action, and are still with the warband."""
    return [
        hero
        for hero in heroes_among(rules, now.warband.present)
        if hero.key in now.battle.fought and hero.key not in now.left_early()
        if not was_out_of_action(now, hero)
    ]


def new_warrior(rules: HouseRules, kind: FighterType) -> Fighter:
    """A recruit of a type, with only what the type gives."""
    kit = tuple(free_kit(kind, rules.armoury))
    return Fighter(
        0, kind.short_name, kind.row_id, kind.stats, kind.experience, kind.value, items=kit
    )


def rating(warband: Warband, rules: HouseRules) -> int:
    return sum(_rating_of(rules, fighter) for fighter in warband.members)


def _rating_of(rules: HouseRules, fighter: Fighter) -> int:
    kind = rules.type_of(fighter)
    if kind.hired:
        return int(kind.details.get("rating", 0)) + fighter.experience
    beasts = (rules.armoury.find(item.row_id) for item in fighter.items)
    own = 20 if "large" in flags_of(kind) else 5
    return (
        own
        + fighter.experience
        + sum(int(ware.details.get("rating", 0)) for ware in beasts if ware)
    )


def as_facts(fighters: Sequence[Fighter]) -> Any:
    """Fighters as a step's facts hold them, for a step that reaches more than its own."""
    return msgspec.to_builtins(list(fighters))


def from_facts(fighters: object) -> list[Fighter]:
    return msgspec.convert(fighters, list[Fighter])
