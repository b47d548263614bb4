"""The shapes of what a game's rules leave in a campaign's journal.

The site checks all that it writes or imports against them. They are a stored format: add to them
freely, but change or remove nothing without a step in `campaign/schema/upgrades.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from msgspec import Meta


class CommonTracks(TypedDict, total=False):
    misses: int
    misses_for: dict[str, int]
    fresh_experience: int
    overdrawn: dict[str, int]
    group: Annotated[int, Meta(gt=0)]
    fate: str
    follows: int


class Named(TypedDict):
    key: int
    name: str


class Suspect(Named):
    faction: str
    leader: Named | None


@dataclass(frozen=True)
class Stored:
    tracks: type
    facts: Mapping[str, type]
    """The shape of a step's facts, by its rule."""
    choices: Mapping[str, Any]
    """The value that an answer records, by the question's key up to any colon."""
