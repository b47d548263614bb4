"""How a file was read, and what a player can say to have it read otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rulesets.core.errors import RuleError

MOST_LEFT_OUT = 200


@dataclass(frozen=True)
class Choices:
    """Whatever is not given is found from the file."""

    tab: str | None = None
    header: int | None = None
    """The row of headings, or 0 where there is none."""
    columns: Mapping[int, str] = field(default_factory=dict)
    """Each column's meaning, as in `header.meanings`. An empty one is not read."""
    fighters: frozenset[int] = frozenset()
    """The rows or selections that are fighters, though they do not look it."""
    bare_costs: bool = False
    """A sheet's Cost leaves the equipment out."""


AS_FOUND = Choices()


@dataclass(frozen=True)
class Layout:
    """The choices with which a file was read, and the others that it offers."""

    choices: Choices = AS_FOUND
    tabs: tuple[str, ...] = ()
    rows: Mapping[int, str] = field(default_factory=dict)
    """How each row that could be the header starts. Only a sheet has any."""
    columns: Mapping[int, str] = field(default_factory=dict)
    """Each column's letter, heading and first value."""
    left_out: Mapping[int, str] = field(default_factory=dict)
    """The rows or selections that are not fighters unless the player says so."""


class NoFighters(RuleError):
    """Read this way, the file gives no roster. Its layout may offer a way that does."""

    def __init__(self, message: str, layout: Layout) -> None:
        super().__init__(message)
        self.layout = layout
