"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Annotated, Literal, TypedDict

from msgspec import Meta

from rulesets.core.stored import CommonTracks, Named, Stored, Suspect

Few = Annotated[int, Meta(ge=0, le=1000)]
Ending = Literal["won", "drew", "lost"]


class FighterTracks(CommonTracks, total=False):
    resting: int
    acted: int
    escorted: int
    mishap: int
    sold_after: int
    advances: int
    promoted: bool | int
    boon: bool
    killed: bool
    memorable: bool
    kit_lost: bool


class InBattle(TypedDict):
    battle: int


class Sickened(InBattle):
    name: str


class Remedies(InBattle):
    suspects: list[Suspect]
    doses: list[int]
    sprawl: bool
    favoured: bool


class Felled(Remedies):
    state: str
    rolls: Few
    web: str


class Escaping(InBattle):
    result: Ending
    webbed: bool
    suspects: list[Suspect]


class Dying(TypedDict):
    on_field: bool
    attackers: list[Named]


class Escort(Named):
    doc: bool
    jewels: bool


class Escorted(Remedies):
    escorts: list[Escort]
    on_field: bool


class Earned(TypedDict):
    awards: list[tuple[str, int]]


class Rewards(TypedDict):
    result: Ending | Literal[""]
    other: int
    gained: int
    lost: int
    counters: dict[str, int]
    leaders: list[Named]
    fixers: list[str]


class Takings(TypedDict):
    sources: list[tuple[str, str]]
    extra: int
    counts_the_dead: bool


class Hazard(TypedDict):
    land: int
    name: str
    dice: str
    at_risk: list[Named]


class Gamble(TypedDict):
    income: int
    rivals: list[tuple[int, str]]


class Boons(TypedDict):
    join: list[str]
    stow: list[str]
    leave: list[Named]
    lose: list[int]


class Trader(Named):
    bonus: Few
    savvy: bool
    connected: bool


class Trading(InBattle):
    traders: list[Trader]
    bonus: int


class Acting(InBattle):
    able: list[Named]


class Claimant(Named):
    type: str
    why: str


class Claimants(TypedDict):
    heirs: list[Claimant]
    type: str


class Followers(TypedDict):
    followers: list[Named]


SHAPES = Stored(
    FighterTracks,
    facts={
        "injury": Felled,
        "cave_in": Remedies,
        "escape": Escaping,
        "old_wound": InBattle,
        "sickness": Sickened,
        "death": Dying,
        "escort": Escorted,
        "experience": Earned,
        "rewards": Rewards,
        "income": Takings,
        "gamble": Gamble,
        "boons": Boons,
        "trade": Trading,
        "heir": Claimants,
        **dict.fromkeys(("dome", "drift"), Hazard),
        **dict.fromkeys(("bazaar", "sale"), Acting),
        **dict.fromkeys(("excess", "home_turf"), Followers),
    },
    choices={
        "mine": tuple[int, str, str, int],
        "traders": list[int | None],
        "dome_dice": Literal[2, 3, 4, 5, 6],
        "home_turf": bool,
        **dict.fromkeys(("remedy", "escort"), int | None),
        **dict.fromkeys(("actor", "heir", "owner", "leaver"), int),
        **dict.fromkeys(
            ("pays", "suit", "ware", "advance", "stat", "skill", "skill_set", "promotion", "cure"),
            str,
        ),
    },
)
