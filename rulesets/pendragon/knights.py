"""Who is in a unit, and how hurt they are."""

from rulesets.core.effects import Gain, Track
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.parts import ConditionKind as Kind
from rulesets.core.parts import FighterType, Stat, by_name

LEVELS = ("healthy", "injured", "wounded", "mortal")
DUTY = {
    "healthy": "Normal duty",
    "injured": "Normal duty",
    "wounded": "Light duty",
    "mortal": "No duty",
}
RESTART_RECOVERY = Track({"due": None, "paused": None, "needs_rest": None})
"""The effect that clears a knight's calendar, so that his recovery starts again."""

STATS = by_name(
    [
        Stat("con", "CON", "Constitution"),
        Stat("first_aid", "First Aid", "First Aid"),
        Stat("chirurgery", "Chirurgery", "Chirurgery"),
        Stat("squire", "Squire", "Squire roll"),
    ]
)
ORDINARY = {"con": 14, "first_aid": 10, "chirurgery": 0, "squire": 15}
TYPES = by_name(
    [
        FighterType("Notable knight", {**ORDINARY, "con": 15}, leads=True),
        FighterType("Knight", ORDINARY, usual=True),
        FighterType("Physician", ORDINARY, fights=False),
        FighterType("Spouse", ORDINARY, fights=False),
    ]
)
CONDITIONS = by_name(
    [
        Kind("healthy", "Healthy", group="record", health=True),
        Kind("injured", "Injured", "Fit for normal duty.", group="record", health=True),
        Kind("wounded", "Wounded", "Fit for light duty.", group="record", health=True),
        Kind("mortal", "Mortally wounded", "Fit for no duty.", group="record", health=True),
        Kind(
            "dying",
            "Dying",
            "Only a magical cure can help.",
            group="record",
            pickable=False,
            told="is dying",
        ),
        Kind("cured", "Magical cure", group="record", pickable=False),
        Kind("service", "Service met", group="record", pickable=False),
    ]
)


STATES = {name: CONDITIONS[name].label.lower() for name in LEVELS}


def level(knight: Fighter, on: int | None = None) -> str:
    """The knight's level now, or as it was on a day."""
    for condition in reversed(knight.conditions):
        if condition.name in LEVELS and (on is None or (condition.day or 0) <= on):
            return condition.name
    return "healthy"


def fights(member: Fighter) -> bool:
    """True unless the member's type stays out of battle. A group's own types all fight."""
    return member.type not in TYPES or TYPES[member.type].fights


def state(member: Fighter) -> str | None:
    return STATES[level(member)] if fights(member) else None


def better(than: str) -> str:
    return LEVELS[LEVELS.index(than) - 1]


def worse(than: str) -> str:
    return LEVELS[LEVELS.index(than) + 1]


def becomes(new_level: str, day: int) -> Gain:
    return Gain(Condition(new_level, day=day))


def can_heal(healer_level: str) -> bool:
    return healer_level in ("healthy", "injured")
