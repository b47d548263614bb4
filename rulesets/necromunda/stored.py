"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Literal, NotRequired, TypedDict

from rulesets.core.stored import CommonTracks, Named, Stored, Suspect
from rulesets.necromunda.takings import Holding, Worker


class GangerTracks(CommonTracks, total=False):
    recruit: bool
    advances_carried: int
    spores: bool
    bounty: tuple[int, int]


class AdvanceFacts(TypedDict):
    suspects: list[Suspect]
    reached: NotRequired[int]
    rolls: NotRequired[int]
    house: NotRequired[str]
    rank: NotRequired[str]


class InjuryFacts(TypedDict):
    suspects: list[Suspect]
    state: Literal["down", "out"]
    house: str
    attacker: NotRequired[Named]
    medics: NotRequired[list[int]]
    escapes: NotRequired[str]
    taken: NotRequired[bool]
    hunters: NotRequired[list[int]]


class ExperienceFacts(TypedDict):
    awards: list[tuple[str, int]]
    doubled: NotRequired[bool]


class IncomeFacts(TypedDict):
    workers: int
    size: int
    territories: list[Holding]
    underdog: int
    hands: NotRequired[list[Worker]]
    loot: NotRequired[int]
    contact: NotRequired[bool]
    dead: NotRequired[list[tuple[int, str]]]
    other: NotRequired[int]
    bounties: NotRequired[list[tuple[str, int]]]
    claims: NotRequired[list[tuple[int, str, Holding | None]]]


class StandInFacts(TypedDict):
    name: str
    hazard: str
    hands: list[tuple[int, str]]


class ScenarioFacts(TypedDict):
    lower: Named
    higher: Named


class TradeFacts(TypedDict, total=False):
    searchers: int
    why_not: str


class ItemFacts(TypedDict):
    item: int


SHAPES = Stored(
    GangerTracks,
    facts={
        "injury": InjuryFacts,
        "experience": ExperienceFacts,
        "advances": AdvanceFacts,
        "income": IncomeFacts,
        "stand_in": StandInFacts,
        "used_up": Named,
        "scenario": ScenarioFacts,
        "trade": TradeFacts,
        "fuel_rod": ItemFacts,
        "vase": ItemFacts,
    },
    choices={
        "attacker": Named | None,
        "skill_list": str | None,
        "other_stat": str,
        "fee": bool,
        "any_territory": tuple[str, str],
        "territories": list[Holding | None],
        "other_skill": str,
        "medic": bool,
        "bionic": bool,
        "try_blade": bool,
        "hand_in": bool,
        "instead": int,
        "post": int,
        "worker": Worker | None,
        "stand_in": int,
        "hoard_dice": Literal[2, 3, 4, 5, 6],
        "fix": int,
        "weapon": str,
        "settle": tuple[int, str],
        "mine": tuple[int, str, str, int],
    },
)
