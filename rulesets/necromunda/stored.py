"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Literal, NotRequired, TypedDict

from rulesets.core.stored import CommonTracks, Named, Stored, Suspect


class GangerTracks(CommonTracks, total=False):
    recruit: bool
    advances_carried: int


class AdvanceFacts(TypedDict):
    suspects: list[Suspect]
    reached: NotRequired[int]
    rolls: NotRequired[int]


class InjuryFacts(TypedDict):
    suspects: list[Suspect]
    state: Literal["down", "out"]
    house: str


class ExperienceFacts(TypedDict):
    awards: list[tuple[str, int]]


class IncomeFacts(TypedDict):
    workers: int
    size: int
    territories: list[tuple[str, str]]
    underdog: int


SHAPES = Stored(
    GangerTracks,
    facts={
        "injury": InjuryFacts,
        "experience": ExperienceFacts,
        "advances": AdvanceFacts,
        "income": IncomeFacts,
    },
    choices={
        "attacker": Named | None,
        "skill_list": str | None,
        "other_stat": str,
        "fee": bool,
        "any_territory": tuple[str, str],
        "territories": list[tuple[str, str]],
    },
)
