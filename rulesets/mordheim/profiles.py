"""Characteristics, and how far each race can raise them."""

from rulesets.core.parts import Stat, by_name

STATS = by_name(
    Stat(label.lower(), label, long)
    for label, long in {
        "M": "Movement", "WS": "Weapon Skill", "BS": "Ballistic Skill", "S": "Strength",
        "T": "Toughness", "W": "Wounds", "I": "Initiative", "A": "Attacks", "Ld": "Leadership",
    }.items()
)  # fmt: skip
HUMAN = "human"
RACES = {
    HUMAN: (4, 6, 6, 4, 4, 3, 6, 4, 9),
    "elf": (5, 7, 7, 4, 4, 3, 9, 4, 10),
    "dwarf": (3, 7, 6, 4, 5, 3, 5, 4, 10),
    "ogre": (6, 6, 5, 5, 5, 5, 6, 5, 9),
    "halfling": (4, 5, 7, 3, 3, 3, 9, 4, 10),
    "beastman": (4, 7, 6, 4, 5, 4, 6, 4, 9),
    "possessed": (6, 8, 0, 6, 6, 4, 7, 5, 10),
    "vampire": (6, 8, 6, 7, 6, 4, 9, 4, 10),
    "skaven": (6, 6, 6, 4, 4, 3, 7, 4, 7),
    "ghoul": (5, 5, 2, 4, 5, 3, 5, 5, 7),
}
