"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Annotated, NotRequired, TypedDict

from msgspec import Meta

from rulesets.core.fighters import Fighter
from rulesets.core.stored import CommonTracks, Named, Stored, Suspect

Face = Annotated[int, Meta(ge=1, le=6)]
Few = Annotated[int, Meta(ge=0, le=1000)]


class Corpse(TypedDict):
    arms: list[str]


class WarriorTracks(CommonTracks, total=False):
    advances_taken: int
    upkeep: int
    in_arrears: bool
    dosed: int
    had_heirs_chance: bool
    corpse: Corpse


class Fallen(TypedDict):
    state: str
    suspects: list[Suspect]
    against_undead: NotRequired[bool]


class Dose(TypedDict):
    dose: int | None


class AfterEffects(TypedDict, total=False):
    used: list[int]
    drugs: list[str]
    risks: list[tuple[int, str]]
    craves: Dose


class Heir(Named):
    why: str


class Heirs(TypedDict):
    heirs: list[Heir]


class Scattered(TypedDict):
    warriors: list[Fighter]


class Awards(TypedDict):
    awards: list[tuple[str, int]]


class Advancing(TypedDict):
    faction: str
    leads: bool


class GroupAdvancing(Advancing):
    men: list[Fighter]
    fell: list[int]
    owed: Few
    has_room: bool


class Sacrifice(Advancing):
    leader: list[Fighter]


class Loot(TypedDict, total=False):
    shards: int
    chest: bool
    other: int
    encounter: dict[str, int]


class Exploring(TypedDict):
    dice: list[tuple[str, Few]]
    augurs: list[str]
    drops_one: bool
    rerolls: int
    nudges: bool
    counters: dict[str, int]


class AtAPlace(TypedDict):
    place: str
    faction: str
    heroes: list[Fighter]
    able: list[int]
    leader: int | None
    for_hire: NotRequired[list[str]]
    weapons: NotRequired[list[tuple[int, str]]]
    has_looted: NotRequired[bool]
    has_entrance: NotRequired[bool]
    artefacts: NotRequired[list[str]]


class Selling(TypedDict):
    held: int
    size: int


class Searching(TypedDict):
    faction: str
    bonus: int
    hagglers: list[tuple[int, str]]


class Searcher(Named):
    i: int


class Looking(Dose):
    characters: list[str]
    searchers: list[Searcher]


class Awakening(TypedDict):
    zombie: list[Fighter]
    corpse: int


SHAPES = Stored(
    WarriorTracks,
    facts={
        "injury": Fallen,
        "after_effects": AfterEffects,
        "craving": Dose,
        "heir": Heirs,
        "scatter": Scattered,
        "experience": Awards,
        "advance": Advancing,
        "group_advance": GroupAdvancing,
        "sacrifice": Sacrifice,
        "loot": Loot,
        "explore": Exploring,
        "location": AtAPlace,
        "sell_wyrdstone": Selling,
        "search": Searching,
        "character": Looking,
        "awaken": Awakening,
    },
    choices={
        "attacker": Named | None,
        "blessing": tuple[int, str],
        "improve": tuple[Face, Few] | None,
        "skill_lists": list[str | None],
        "searchers": list[int | None],
        "favour": str | None,
        **dict.fromkeys(("keep", "drop"), Face),
        **dict.fromkeys(("heir", "lad", "share", "sale", "felled"), int),
        **dict.fromkeys(("hero", "haggler"), int | None),
        **dict.fromkeys(
            ("pit_fight", "known_spell", "heirs_magic", "upkeep", "graves", "in_kind"), bool
        ),
        **dict.fromkeys(
            ("stat", "other_stat", "skill", "scenario_pick", "shields", "sought", "weapon"), str
        ),
        **dict.fromkeys(("character", "magic_list"), str),
    },
)
