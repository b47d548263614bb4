"""Who is in a gang, and what can mark them."""

from dataclasses import replace
from functools import partial

from rulesets.core.effects import Kit
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import read_armoury, shipped_rows
from rulesets.core.parts import ConditionKind as Kind
from rulesets.core.parts import FighterType, Stat, advance_in, by_name, either_side
from rulesets.core.statuses import CAPTURED, COMMON_STATUSES, DEAD, StatusKind

HOUSES = ("Cawdor", "Delaque", "Escher", "Goliath", "Orlock", "Van Saar")
FINGERS = 5

STATS = by_name(
    Stat(label.lower(), label, long, floor=1)
    for label, long in (
        ("M", "Movement"),
        ("WS", "Weapon Skill"),
        ("BS", "Ballistic Skill"),
        ("S", "Strength"),
        ("T", "Toughness"),
        ("W", "Wounds"),
        ("I", "Initiative"),
        ("A", "Attacks"),
        ("Ld", "Leadership"),
    )
)


def profile(*values: int) -> dict[str, int]:
    return dict(zip(STATS, values, strict=True))


ORDINARY = profile(4, 3, 3, 3, 3, 1, 3, 1, 7)
_own = partial(FighterType, free_kit=("Knife",))
_hired = partial(FighterType, learns=False)
TYPES = by_name(
    [
        _own("Leader", profile(4, 4, 4, 3, 3, 1, 4, 1, 8), 120, 60, leads=True, least=1, most=1),
        _own("Heavy", ORDINARY, 60, 60, most=2),
        _own("Ganger", ORDINARY, 50, 20, usual=True, works=True),
        _own("Juve", profile(4, 2, 2, 3, 3, 1, 3, 1, 6), 25, most_percent=50),
        _hired("Underhive Scum", ORDINARY, fee=15),
        _hired("Bounty Hunter", profile(4, 4, 4, 3, 3, 2, 4, 1, 8), fee=35),
        _hired("Ratskin Scout", ORDINARY, fee=15),
    ]
)
ARMOURY = read_armoury(shipped_rows(__package__, "armoury.csv"), STATS)

SOLD = StatusKind("sold", "Sold", "has been sold", Kit.STASHED)
HANDED_IN = StatusKind(
    "handed_in", "Handed in", "has been handed in for a bounty", Kit.STASHED, by_ruling=False
)
MINER = StatusKind(
    "miner", "In the mines", "has been put to work in a mine", Kit.STASHED, by_ruling=False
)
STATUSES = COMMON_STATUSES | by_name(
    [replace(DEAD, kit=Kit.LOST), CAPTURED, SOLD, HANDED_IN, MINER]
)


def _hatred(whom: str, label: str, text: str) -> Kind:
    return Kind(
        f"hates:{whom}",
        label,
        text,
        in_battle=True,
        aliases=("Bitter Enmity", "Hatred"),
        names_faction=whom == "house",
        told="now hates {about}",
    )


CONDITIONS = by_name(
    [
        Kind("chest_wound", "Chest Wound", "T -1.", {"t": -1}, told="takes a chest wound"),
        *either_side(
            Kind("leg_wound", "Leg Wound", "M -1.", {"m": -1}, told="is wounded in the {side} leg")
        ),
        *either_side(
            Kind(
                "arm_wound",
                "Arm Wound",
                "S -1 with that arm, for each such wound.",
                in_battle=True,
                told="is wounded in the {side} arm",
            )
        ),
        Kind(
            "head_wound",
            "Head Wound",
            "Rolls before each battle: 1-3 Stupidity, 4-6 Frenzy.",
            told="takes a head wound",
        ),
        *either_side(
            Kind(
                "blinded_eye",
                "Blinded in One Eye",
                "BS -1. Retires on losing the other eye.",
                {"bs": -1},
                only_time=1,
                aliases=("Blind in One Eye",),
                told="is blinded in the {side} eye",
            )
        ),
        Kind(
            "deafened",
            "Partially Deafened",
            "Ld -1 the second time.",
            {"ld": -1},
            only_time=2,
            told="is partially deafened",
        ),
        Kind("shell_shock", "Shell Shock", "I -1.", {"i": -1}, told="is shell-shocked"),
        *(
            Kind(
                f"hand_injury:{side}:{lost}",
                f"Hand Injury ({side}, {fingers})",
                "WS -1. A hand with no fingers left is useless.",
                {"ws": -1},
                told=f"loses {fingers} of the {side} hand",
            )
            for side in ("left", "right")
            for lost in range(1, FINGERS + 1)
            for fingers in ["1 finger" if lost == 1 else f"{lost} fingers"]
        ),
        Kind(
            "old_battle_wound",
            "Old Battle Wound",
            "Rolls before each battle, and misses it on a 1.",
            told="gets an old battle wound",
        ),
        _hatred("attacker", "Hates the attacker", "Hatred of that fighter."),
        _hatred("leader", "Hates a leader", "Hatred of that gang's leader."),
        _hatred("gang", "Hates a gang", "Hatred of everyone in that gang."),
        _hatred("house", "Hates a House", "Hatred of every gang of that House."),
        Kind(
            "horrible_scars",
            "Horrible Scars",
            "Causes Fear.",
            in_battle=True,
            told="is left with horrible scars",
        ),
        Kind(
            "impressive_scars",
            "Impressive Scars",
            "Ld +1, once only.",
            {"ld": 1},
            only_time=1,
            told="is left with impressive scars",
        ),
        Kind("skill", "Skill", group="advance", asks="Name the skill"),
        *map(advance_in, STATS.values()),
    ]
)


def useless_hands(fighter: Fighter) -> list[str]:
    hands = [
        condition.name.split(":")
        for condition in fighter.conditions
        if condition.name.startswith("hand_injury:")
    ]
    return [
        side
        for side in ("left", "right")
        if sum(int(lost) for _, hand, lost in hands if hand == side) >= FINGERS
    ]


def same_house(one: str, other: str) -> bool:
    return bool(one) and one.casefold() == other.casefold()


def heir(gang: Warband, rules: HouseRules) -> tuple[Fighter, str] | None:
    """The next leader and the reason: the highest Ld, then the most experience, and never hired."""
    own = [fighter for fighter in gang.present if not rules.type_of(fighter).fee]
    if not own:
        return None
    best = max(own, key=lambda fighter: (rules.game.profile(fighter)["ld"], fighter.experience))
    leadership = rules.game.profile(best)["ld"]
    rivals = [
        fighter
        for fighter in own
        if fighter is not best and rules.game.profile(fighter)["ld"] == leadership
    ]
    also = ", and the most experience of those who share it" if rivals else ""
    if equals := [rival.name for rival in rivals if rival.experience == best.experience]:
        also = f", but is level on that and on experience with {', '.join(equals)}"
    return best, f"{best.name} has the highest Ld ({leadership}){also}."
