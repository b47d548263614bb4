"""A fighter's characteristics, and the scars, losses and implants that a body collects."""

from collections.abc import Iterable

from rulesets.core.anatomy import Anatomy, Shade
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Fighter
from rulesets.core.parts import ConditionKind as Kind
from rulesets.core.parts import Stat, by_name, either_side

STATS = by_name(
    [
        Stat("ws", "WS", "Weapon Skill"),
        Stat("bs", "BS", "Ballistic Skill"),
        Stat("strength", "Str", "Strength"),
        Stat("toughness", "Tou", "Toughness", floor=1),
        Stat("initiative", "Ini", "Initiative"),
        Stat("sagacity", "Sag", "Sagacity"),
        Stat("fellowship", "Fel", "Fellowship"),
        Stat("luck", "Luck", "Luck"),
        Stat("actions", "Act", "Actions", floor=1),
    ]
)

# Injuries are rolled in this order.
INJURIES = {
    "head": "Head",
    "lung": "Lung",
    "groin": "Groin",
    "gut": "Gut",
    "arm:left": "Left arm",
    "arm:right": "Right arm",
    "leg:left": "Left leg",
    "leg:right": "Right leg",
    "flesh": "Flesh wound",
}
LIMBS = ("arm:left", "arm:right", "leg:left", "leg:right")
HEAD_SCARS = ("bravery", "cowardice", "lobotomized", "psyker")

CONDITIONS = by_name(
    [
        Kind(
            "bravery",
            "Bravery",
            "Passes every battleshock test.",
            in_battle=True,
            told="comes back without fear",
        ),
        Kind(
            "cowardice",
            "Cowardice",
            "Must end each move behind cover.",
            in_battle=True,
            told="comes back a coward",
        ),
        Kind(
            "lobotomized",
            "Lobotomized",
            "Sagacity is 1.",
            fixes={"sagacity": 1},
            in_battle=True,
            told="is lobotomized",
        ),
        Kind(
            "psyker",
            "Psychic Awakening",
            "Knows Smite and one more power.",
            asks="Name the power",
            in_battle=True,
            told="awakens as a psyker",
        ),
        Kind(
            "lost_head",
            "Lost head",
            "Fatal without a brain implant.",
            told="takes a mortal wound to the head",
        ),
        Kind(
            "lung_scar", "Lung scar", "Luck -2.", {"luck": -2}, told="is left with a scarred lung"
        ),
        Kind(
            "lost_lung",
            "Lost lung",
            "Actions -1 with one lung. Fatal with none.",
            told="loses a lung",
        ),
        Kind(
            "groin_scar",
            "Groin scar",
            "Fellowship -1.",
            {"fellowship": -1},
            told="is scarred in the groin",
        ),
        Kind(
            "lost_groin",
            "Lost groin",
            "Fellowship is 0.",
            fixes={"fellowship": 0},
            told="is maimed in the groin",
        ),
        Kind(
            "gut_scar", "Gut scar", "Toughness -1.", {"toughness": -1}, told="is scarred in the gut"
        ),
        Kind(
            "lost_gut", "Lost gut", "Toughness -2.", {"toughness": -2}, told="is maimed in the gut"
        ),
        *either_side(
            Kind(
                "arm_scar",
                "Arm scar",
                "Strength -1.",
                {"strength": -1},
                told="is scarred on the {side} arm",
            )
        ),
        *either_side(
            Kind(
                "lost_arm",
                "Lost arm",
                "No use of that arm until it is replaced.",
                told="loses the {side} arm",
            )
        ),
        *either_side(
            Kind(
                "leg_scar",
                "Leg scar",
                "Initiative -1.",
                {"initiative": -1},
                told="is scarred on the {side} leg",
            )
        ),
        *either_side(
            Kind(
                "lost_leg",
                "Lost leg",
                "Needs a new leg or an anti-grav bionic to be fielded.",
                told="loses the {side} leg",
            )
        ),
        Kind(
            "implant:brain",
            "Brain implant",
            "Makes up for a lost head.",
            told="is saved by a brain implant",
            implant=True,
            restores="lost_head",
        ),
        Kind(
            "implant:lung",
            "Lung implant",
            "Restores a lung.",
            told="is fitted with a new lung",
            implant=True,
            restores="lost_lung",
        ),
        *either_side(
            Kind(
                "implant:arm",
                "Bionic arm",
                "Restores that arm.",
                told="is fitted with a bionic {side} arm",
                implant=True,
                restores="lost_arm",
            )
        ),
        *either_side(
            Kind(
                "implant:leg",
                "Bionic leg",
                "Restores that leg.",
                told="is fitted with a bionic {side} leg",
                implant=True,
                restores="lost_leg",
            )
        ),
        Kind(
            "implant:antigrav",
            "Anti-grav bionic",
            "Can be fielded without legs.",
            told="is fitted with an anti-grav bionic",
            implant=True,
        ),
        Kind(
            "implant:other", "Implant", pickable=False, told="is fitted with {about}", implant=True
        ),
        Kind(
            "grudge",
            "Grudge",
            "Must target or head for them: 2 free yards on the way, and +1 WS and BS against them.",
            in_battle=True,
            told="bears a grudge against {about}",
        ),
    ]
)


def scar_of(part: str) -> str:
    name, colon, side = part.partition(":")
    return f"{name}_scar{colon}{side}"


def _implant_of(part: str) -> str:
    return "implant:brain" if part == "head" else f"implant:{part}"


def _missing(fighter: Fighter, part: str) -> int:
    """How many of a part the fighter lacks.

    Order matters, since a veteran may list an implant without the loss that it made good.
    """
    missing = 0
    for condition in fighter.conditions:
        if condition.name == f"lost_{part}":
            missing = min(missing + 1, 2 if part == "lung" else 1)
        elif condition.name == _implant_of(part):
            missing = max(missing - 1, 0)
    return missing


def lacks(fighter: Fighter, part: str) -> bool:
    return _missing(fighter, part) > 0


def lungs(fighter: Fighter) -> int:
    return 2 - _missing(fighter, "lung")


def dying(fighter: Fighter) -> bool:
    return fighter.count("lost_head") > fighter.count("implant:brain") or lungs(fighter) <= 0


def grounded(fighter: Fighter) -> bool:
    """True if the fighter lacks a leg and has no anti-grav bionic, and so cannot be fielded."""
    legless = lacks(fighter, "leg:left") or lacks(fighter, "leg:right")
    return legless and not fighter.has("implant:antigrav")


def check_injuries(fighter: Fighter, parts: Iterable[str]) -> None:
    for part in parts:
        if part in LIMBS and lacks(fighter, part):
            raise RuleError(f"{fighter.name} has no {INJURIES[part].lower()} to injure.")


IMPLANTS = {
    "brain": "Brain implant",
    "lung": "Lung implant",
    "arm": "Bionic arm",
    "leg": "Bionic leg",
    "antigrav": "Anti-grav bionic",
    "other": "Another implant",
}


def _shade(fighter: Fighter, part: str) -> Shade:
    if lacks(fighter, part):
        return "missing"
    if fighter.has(_implant_of(part)):
        return "replaced"
    scars = HEAD_SCARS if part == "head" else [scar_of(part)]
    return "marked" if any(map(fighter.has, scars)) else ""


def _modifiers(fighter: Fighter) -> list[tuple[str, dict[str, int]]]:
    """The penalty for lacking a lung, which an implant ends and a second loss does not double."""
    return [("Lost lung", {"actions": -1})] if lacks(fighter, "lung") else []


ANATOMY = Anatomy(
    IMPLANTS,
    fitting="An implant does nothing until a surgeon fits it. Open the patient's page to do that.",
    # The body is seen from the front, so its left side is on the right.
    outlines={
        "head": "M36 17a14 14 0 0 1 28 0a14 14 0 0 1-28 0z",
        "lung": "M30 41q0-7 7-7h26q7 0 7 7v14q0 7-7 7h-26q-7 0-7-7z",
        "gut": "M32 69q0-5 5-5h26q5 0 5 5v8q0 5-5 5h-26q-5 0-5-5z",
        "groin": "M32 84h36l-13 16h-10z",
        "arm:right": "M13 43a7 7 0 0 1 14 0v44a7 7 0 0 1-14 0z",
        "arm:left": "M73 43a7 7 0 0 1 14 0v44a7 7 0 0 1-14 0z",
        "leg:right": "M29 107a8 8 0 0 1 16 0v52a8 8 0 0 1-16 0z",
        "leg:left": "M55 107a8 8 0 0 1 16 0v52a8 8 0 0 1-16 0z",
    },
    shade=_shade,
    legend="Amber is scarred, dashed is lost, and blue is an implant.",
    modifiers=_modifiers,
)
