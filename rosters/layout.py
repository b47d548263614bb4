"""The choices with which a file is read, and the alternatives that a player can pick."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rulesets.core.errors import RuleError

MOST_LEFT_OUT = 200


@dataclass(frozen=True)
class Choices:
    """A player's choices of how to read a file. Any that is not given is found from the file."""

    tab: str | None = None
    header: int | None = None
    """The row of headings, or 0 where there is none."""
    columns: Mapping[int, str] = field(default_factory=dict)
    """Each column's meaning, as in `header.meanings`. An empty one is not read."""
    fighters: frozenset[int] = frozenset()
    """The rows or selections that are fighters, though they do not look it."""
    bare_costs: bool = False
    """True if the sheet's Cost column leaves the equipment out."""


AS_FOUND = Choices()


@dataclass(frozen=True)
class Layout:
    """The choices with which a file was read, and the alternatives that it allows."""

    choices: Choices = AS_FOUND
    tabs: tuple[str, ...] = ()
    rows: Mapping[int, str] = field(default_factory=dict)
    """The start of each row that could be the header. Only a sheet has any."""
    columns: Mapping[int, str] = field(default_factory=dict)
    """Each column's letter, heading and first value."""
    left_out: Mapping[int, str] = field(default_factory=dict)
    """The rows or selections that are not fighters unless the player says so."""


class NoFighters(RuleError):
    """The file gives no roster with these choices. Its layout may show others that would."""

    def __init__(self, message: str, layout: Layout) -> None:
        super().__init__(message)
        self.layout = layout
