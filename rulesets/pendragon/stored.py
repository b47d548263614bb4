"""What these rules leave in a journal. See `rulesets.core.stored`."""

from typing import Literal, NotRequired, TypedDict

from rulesets.core.stored import CommonTracks, Stored

Level = Literal["healthy", "injured", "wounded", "mortal"]


class Dated(TypedDict):
    day: int


class DatedLevel(Dated):
    level: Level


class Due(Dated):
    rule: Literal["mend", "chirurgery", "death"]
    level: NotRequired[Level]


class KnightTracks(CommonTracks, total=False):
    notable_healer: bool
    passion: int
    unconscious: bool
    needs_rest: bool
    paused: int
    due: list[Due]


class Treatment(TypedDict, total=False):
    where: Literal["field", "reserves", "squire"]
    healer: int
    name: str
    skill: int
    passion: int | None
    bonus: int | None


SHAPES = Stored(
    KnightTracks,
    facts={
        **dict.fromkeys(("first_aid", "mend"), DatedLevel),
        **dict.fromkeys(
            ("con", "chirurgery", "death", "cure", "pause", "resume", "service"), Dated
        ),
    },
    choices={
        "treatment": Treatment | None,
        "use_passion": bool,
        "again": bool,
        "healer": dict[str, int] | None,
    },
)
