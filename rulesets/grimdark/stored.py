"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from rulesets.core.stored import CommonTracks, Named, Stored, Suspect

Damage = Annotated[int, Meta(ge=0, le=10_000)]
"""Damage, for which each point is a die. Play can take it past what one report may hold."""
Injury = Literal[
    "head", "lung", "groin", "gut", "arm:left", "arm:right", "leg:left", "leg:right", "flesh"
]


class BodyTracks(CommonTracks, total=False):
    damage: Damage
    unconscious: bool
    resting: bool
    surgery: dict[str, int]


class Attacker(Named):
    gone: NotRequired[bool]


class RecoveryFacts(TypedDict):
    damage: NotRequired[Damage]
    injuries: NotRequired[list[Injury]]
    unconscious: NotRequired[bool]
    by: Attacker | None
    ask_who: NotRequired[bool]
    fate: Literal["kidnapped", "both_fled", "unknown"] | None
    suspects: list[Suspect]
    mission: int
    already_tested: NotRequired[Damage]


class RestFacts(TypedDict):
    hurt: list[int]


class SurgeryFacts(TypedDict):
    part: str
    implant: int
    mission: int


class AvengerFacts(TypedDict):
    names: list[str]


class KillFacts(TypedDict):
    captor: str


class Operation(TypedDict):
    surgeon: str
    sagacity: int
    implant: int
    name: str
    modifiers: dict[str, int]


class MissionLeader(TypedDict):
    name: str
    luck: int


SHAPES = Stored(
    BodyTracks,
    facts={
        "recovery": RecoveryFacts,
        "grant_rest": RestFacts,
        "surgery": SurgeryFacts,
        "avengers": AvengerFacts,
        "kill": KillFacts,
    },
    choices={
        "surgeon": Operation | None,
        "leader": MissionLeader,
        "fled": Literal["kidnapped", "both_fled"] | None,
        "knocked_out_by": Attacker | None,
    },
)
