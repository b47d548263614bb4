"""A fighter's characteristics, and the scars, losses and implants that a body collects."""

from collections.abc import Iterable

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

# In the order in which they are rolled.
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
        Kind("bravery", "Bravery", "Passes every battleshock test.", in_battle=True),
        Kind("cowardice", "Cowardice", "Must end each move behind cover.", in_battle=True),
        Kind("lobotomized", "Lobotomized", "Sagacity is 1.", fixes={"sagacity": 1}, in_battle=True),
        Kind(
            "psyker",
            "Psychic Awakening",
            "Knows Smite and one more power.",
            asks="Name the power",
            in_battle=True,
        ),
        Kind("lost_head", "Lost head", "Fatal without a brain implant."),
        Kind("lung_scar", "Lung scar", "Luck -2.", {"luck": -2}),
        Kind("lost_lung", "Lost lung", "Actions -1 with one lung. Fatal with none."),
        Kind("groin_scar", "Groin scar", "Fellowship -1.", {"fellowship": -1}),
        Kind("lost_groin", "Lost groin", "Fellowship is 0.", fixes={"fellowship": 0}),
        Kind("gut_scar", "Gut scar", "Toughness -1.", {"toughness": -1}),
        Kind("lost_gut", "Lost gut", "Toughness -2.", {"toughness": -2}),
        *either_side(Kind("arm_scar", "Arm scar", "Strength -1.", {"strength": -1})),
        *either_side(Kind("lost_arm", "Lost arm", "No use of that arm until it is replaced.")),
        *either_side(Kind("leg_scar", "Leg scar", "Initiative -1.", {"initiative": -1})),
        *either_side(
            Kind("lost_leg", "Lost leg", "Needs a new leg or an anti-grav bionic to be fielded.")
        ),
        Kind("implant:brain", "Brain implant", "Makes up for a lost head."),
        Kind("implant:lung", "Lung implant", "Restores a lung."),
        *either_side(Kind("implant:arm", "Bionic arm", "Restores that arm.")),
        *either_side(Kind("implant:leg", "Bionic leg", "Restores that leg.")),
        Kind("implant:antigrav", "Anti-grav bionic", "Can be fielded without legs."),
        Kind("implant:other", "Implant", pickable=False),
        Kind(
            "grudge",
            "Grudge",
            "Must target or head for them: 2 free yards on the way, and +1 WS and BS against them.",
            in_battle=True,
        ),
    ]
)


def scar_of(part: str) -> str:
    name, colon, side = part.partition(":")
    return f"{name}_scar{colon}{side}"


def _implant_of(part: str) -> str:
    return "implant:brain" if part == "head" else f"implant:{part}"


def _missing(fighter: Fighter, part: str) -> int:
    """Read in order, since a veteran may list an implant without the loss that it made good."""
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


def grounded(fighter: Fighter) -> bool:
    legless = lacks(fighter, "leg:left") or lacks(fighter, "leg:right")
    return legless and not fighter.has("implant:antigrav")


def check_injuries(fighter: Fighter, parts: Iterable[str]) -> None:
    for part in parts:
        if part in LIMBS and lacks(fighter, part):
            raise RuleError(f"{fighter.name} has no {INJURIES[part].lower()} to injure.")


def diagram(fighter: Fighter) -> dict[str, str]:
    states = {}
    for part in INJURIES.keys() - {"flesh"}:
        scars = HEAD_SCARS if part == "head" else [scar_of(part)]
        fitted = fighter.has(_implant_of(part))
        scarred = "scar" if any(map(fighter.has, scars)) else ""
        states[part.replace(":", "_")] = (
            "lost" if lacks(fighter, part) else "implant" if fitted else scarred
        )
    return states
