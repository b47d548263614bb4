"""A sentence about a step, stored with the data by which a page chooses whether to show it."""

from enum import StrEnum, auto
from typing import Annotated

from msgspec import Meta, Struct


class Topic(StrEnum):
    """What kind of thing a note says. The values are stored."""

    REMARK = auto()
    """Something that nothing else tells, so every page shows it."""
    ROUTINE = auto()
    """A note that a summary leaves out when it has something graver to tell."""
    WORKING = auto()
    """How an amount was reached, which a correction shows anew."""
    CONDITION = auto()
    """Names an injury or a state of health, which a summary tells in its own words."""
    ADVANCE = auto()
    """Tells an advance, which has a tale of its own in a summary."""
    FIND = auto()
    """Says what a warband found after a battle, which the digest repeats."""
    PENDING = auto()
    """Says what a later step will settle. A summary leaves it out once there is such a step."""
    STAT = auto()
    STATUS = auto()
    UNTREATED = auto()
    """A wound was left alone, in a game where wounds are treated during the battle."""
    TOO_LATE = auto()
    """Later play has overtaken the step's result."""


class ShownDice(Struct, frozen=True):
    """Some D6 to show side by side, with those that have the face `lit` picked out."""

    faces: tuple[Annotated[int, Meta(ge=1, le=6)], ...]
    lit: int = 0


class Note(Struct, frozen=True, omit_defaults=True):
    text: str
    topic: Topic = Topic.REMARK
    result: str | None = None
    """The id of a result that the text only names. It is not shown beside a roll of that result."""
    about: str = ""
    """The name of the status or the characteristic that changed."""
    by: int = 0
    now: int = 0
    """The characteristic's value, once it has changed `by` that much."""
    dice: ShownDice | None = None

    def __str__(self) -> str:
        return self.text

    def names(self, *results: str) -> bool:
        """True if the note does no more than name one of the results with these ids."""
        return self.result is not None and self.result in results
