"""The twelve characteristics, with how each is written and how far it can go."""

from rulesets.core.parts import Stat, by_name


def _amount(label: str, long: str, best: int, written: str = "{}") -> Stat:
    return Stat(label.lower(), label, long, written=written, limits=(1, best))


def _target(label: str, long: str, best: int, worst: int) -> Stat:
    return Stat(label.lower(), label, long, written="{}+", direction=-1, limits=(best, worst))


STATS = by_name(
    [
        _amount("M", "Movement", 8, "{}″"),
        _target("WS", "Weapon Skill", 2, 6),
        _target("BS", "Ballistic Skill", 2, 6),
        _amount("S", "Strength", 6),
        _amount("T", "Toughness", 6),
        _amount("W", "Wounds", 10),
        _target("I", "Initiative", 2, 6),
        _amount("A", "Attacks", 10),
        _target("Ld", "Leadership", 3, 10),
        _target("Cl", "Cool", 3, 10),
        _target("Wil", "Willpower", 3, 10),
        _target("Int", "Intelligence", 3, 10),
    ]
)
MOST_OVER_TYPE = {"m": 2, "s": 2, "t": 2, "w": 1, "a": 1}
"""How far advances can take these above the profile of a fighter's type."""
