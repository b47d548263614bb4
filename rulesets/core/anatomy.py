"""The feature of a game whose fighters lose parts of their bodies, and have them replaced."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from rulesets.core.fighters import Fighter, Item

Shade = Literal["", "marked", "missing", "replaced"]


@dataclass(frozen=True)
class Anatomy:
    implants: Mapping[str, str]
    """The kinds of item that do nothing until they are fitted, each with its label."""
    fitting: str
    """The sentence that tells a player how to have an implant fitted."""
    outlines: Mapping[str, str]
    """Each part of the body as an SVG path, in a box of 100 by 170."""
    shade: Callable[[Fighter, str], Shade]
    legend: str
    modifiers: Callable[[Fighter], Iterable[tuple[str, Mapping[str, int]]]]
    """What the body as a whole does to the characteristics, each with its reason."""

    def kind_of(self, item: Item) -> str:
        """The item's kind of implant, or "". An item whose id is an implant's label counts too."""
        name = item.row_id.strip().casefold()
        named = (kind for kind, label in self.implants.items() if label.casefold() == name)
        return item.kind or next(named, "")

    def diagram(self, fighter: Fighter) -> list[tuple[str, Shade]]:
        return [(outline, self.shade(fighter, part)) for part, outline in self.outlines.items()]
