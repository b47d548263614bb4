"""What can last on a fighter: injuries, their cures, advances, and the rules' own tracks."""

from dataclasses import replace

from rulesets.core.effects import Kit
from rulesets.core.fighters import Condition, Fighter
from rulesets.core.fittings import Fitting, Fittings
from rulesets.core.game import Game
from rulesets.core.names import name_key
from rulesets.core.parts import ConditionKind as Kind
from rulesets.core.parts import advance_in, by_name
from rulesets.core.statuses import CAPTURED, COMMON_STATUSES, StatusKind
from rulesets.necromunda_2023.profiles import STATS
from rulesets.necromunda_2023.skills import SKILL

TAKEN, CRITICAL, DYING = "taken", "critical", "dying"
"""The values of the `FATE` track, least grave first."""
RESTING, ACTED, ESCORTED, SOLD_AFTER = "resting", "acted", "escorted", "sold_after"
"""The tracks of the last battle after which a fighter convalesced, acted, escorted or sold."""
MISHAP = "mishap"
"""The track of the last battle after which a territory harmed a fighter who had been fit."""
ADVANCES, PROMOTED, BOON = "advances", "promoted", "boon"
KILLED, MEMORABLE, KIT_LOST = "killed", "memorable", "kit_lost"

SOLD = StatusKind("sold", "Sold", "has been sold")
MINER = StatusKind(
    "miner", "In the mines", "has been put to work in a mine", Kit.KEPT, by_ruling=False
)
STATUSES = COMMON_STATUSES | by_name([CAPTURED, SOLD, MINER])

DEAFENED, OLD_WOUND, HEALED = "partially_deafened", "old_battle_wound", "healed"
INJURIES = by_name(
    [
        Kind(
            "impressive_scars",
            "Impressive Scars",
            "Cl +1.",
            {"cl": 1},
            told="bears impressive scars",
        ),
        Kind(
            "horrid_scars",
            "Horrid Scars",
            "Has the skill Fearsome.",
            in_battle=True,
            told="bears horrid scars",
        ),
        Kind(
            "bitter_enmity",
            "Bitter Enmity",
            "Has the skill Berserker against them.",
            in_battle=True,
            told="swears revenge on {about}",
        ),
        Kind(
            OLD_WOUND,
            "Old Battle Wound",
            "Convalesces after a battle on a D6 of 1.",
            told="has a wound that will never quite heal",
        ),
        Kind(
            DEAFENED,
            "Partially Deafened",
            "Each time after the first, Ld -1.",
            told="is partly deafened",
        ),
        Kind(
            "humiliated",
            "Humiliated",
            "Ld -1 and Cl -1.",
            {"ld": -1, "cl": -1},
            told="is humiliated",
        ),
        Kind("eye_injury", "Eye Injury", "BS -1.", {"bs": -1}, told="takes an eye injury"),
        Kind("hand_injury", "Hand Injury", "WS -1.", {"ws": -1}, told="takes a hand injury"),
        Kind("hobbled", "Hobbled", "M -1.", {"m": -1}, told="is hobbled"),
        Kind("spinal_injury", "Spinal Injury", "S -1.", {"s": -1}, told="takes a spinal injury"),
        Kind("enfeebled", "Enfeebled", "T -1.", {"t": -1}, told="is enfeebled"),
        Kind(
            "head_injury",
            "Head Injury",
            "Int -1 and Wil -1.",
            {"int": -1, "wil": -1},
            told="takes a head injury",
        ),
    ]
)
CURES = [
    Kind(
        f"{HEALED}:{name}",
        f"Mould cure ({kind.label})",
        pickable=False,
        implant=True,
        restores=name,
        told=f"is cured of {kind.label}",
    )
    for name, kind in INJURIES.items()
]
CONDITIONS = INJURIES | by_name(
    [
        *map(advance_in, STATS.values()),
        Kind(SKILL, "Skill", group="advance", asks="Name the skill"),
        *CURES,
    ]
)

BIONICS = {
    "Bionic eye": "eye_injury", "Bionic arm": "hand_injury", "Bionic leg": "hobbled",
    "Skeletal enhancers": "spinal_injury", "Aortic supercharger": "enfeebled",
    "Improved lobo chip": "humiliated", "Improved cortex-cogitator": "head_injury",
}  # fmt: skip
HALF_BIONICS = {"Lobo chip": "humiliated", "Cortex-cogitator": "head_injury"}
"""The bionics that give back only one of the two characteristics that their injury takes."""
WAYS = {
    **{
        name_key(bionic): [
            Fitting(
                f"bionic:{injury}", f"Makes up for {INJURIES[injury].label}", injury, permanent=True
            )
        ]
        for bionic, injury in BIONICS.items()
    },
    **{
        name_key(bionic): [
            Fitting(
                f"bionic:{injury}:{stat}", f"Gives back {STATS[stat].long}", injury, permanent=True
            )
            for stat in INJURIES[injury].modifiers
        ]
        for bionic, injury in HALF_BIONICS.items()
    },
}
FITTINGS = Fittings(
    "",
    by_name(way for ways in WAYS.values() for way in ways),
    lambda row_id, offsets: WAYS.get(name_key(row_id), []),
    question="What does {} give back?",
)
LEFT_BY = {
    f"bionic:{injury}:{stat}": Condition(injury, modifiers={other: -1})
    for injury in HALF_BIONICS.values()
    for stat in INJURIES[injury].modifiers
    for other in INJURIES[injury].modifiers.keys() - {stat}
}
"""What is left of an injury, by the fitting that makes up for half of it."""


def offsets(game: Game, fighter: Fighter) -> dict[int, str]:
    """The conditions that a cure or else a bionic makes up for: position to the remedy's name."""
    has_a_cure = any(had.family == HEALED for had in fighter.conditions)
    found = game.restored(fighter) if has_a_cure else {}
    for item in fighter.items:
        if fitting := game.fitting(item.offsets):
            found |= dict.fromkeys(fitting.covers(fighter, found), item.name)
    return found


def as_felt(game: Game, fighter: Fighter) -> Fighter:
    """The fighter with only what is left of each injury, and without the cures."""
    offset = offsets(game, fighter)
    if not offset and fighter.count(DEAFENED) < 2:
        return fighter
    halves = {item.name: LEFT_BY.get(item.offsets) for item in fighter.items}
    felt: list[Condition] = []
    for position, had in enumerate(fighter.conditions):
        if position in offset:
            felt += filter(None, [halves.get(offset[position])])
        elif had.name == DEAFENED and any(earlier.name == DEAFENED for earlier in felt):
            felt.append(replace(had, modifiers={"ld": -1}))
        elif had.family != HEALED:
            felt.append(had)
    items = tuple(replace(item, offsets="") for item in fighter.items)
    return replace(fighter, conditions=tuple(felt), items=items)
