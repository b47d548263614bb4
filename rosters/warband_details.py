"""The rows of a sheet that are about the whole warband: a label, and its value beside it."""

import re
from collections.abc import Iterator

from rosters import notation
from rosters.draft import RosterDraft
from rosters.grid import Cells
from rosters.roster import Unclear
from rosters.spelling import one_line, phrase, type_names
from rulesets.core.fighters import Territory, Warband
from rulesets.core.ruleset import Ruleset

LED_BY, TERRITORY = "Led by", "Territory"
INCOME = re.compile(r"(?=[^;]*\d)(?P<income>[^;]{1,20})(?:; ?(?P<labourers>\d{1,4}) labourers?)?")


class DetailsReader:
    def __init__(self, draft: RosterDraft) -> None:
        self.draft, game = draft, draft.game
        warband, money = game.words.warband, game.words.money
        written = {
            "name": (warband, f"{warband} name"),
            "faction": (game.words.faction, f"{warband} type"),
            "credits": (money, f"{money} in hand", f"stash {money}", f"{warband} {money}"),
            "rating": ("rating", f"{warband} rating"),
            "leader": (LED_BY,),
            "territory": (TERRITORY,),
        }
        self.labels = {phrase(label): what for what, labels in written.items() for label in labels}
        self.not_values = {"income", *map(phrase, type_names(game))}

    def _label(self, text: str) -> str:
        return self.labels.get(phrase(text[:60]), "")

    def read_above(self, cells: Cells, below: Cells) -> None:
        """Reads a row above the table, where labels can also have their values beneath them."""
        if sum(bool(self._label(text)) for text in cells.values()) * 2 > len(cells):
            pairs = [(self._label(text), below.get(place, "")) for place, text in cells.items()]
            self._record([(what, text) for what, text in pairs if what and not self._label(text)])
        else:
            self._record(self._pairs(cells)[0])

    def read_below(self, cells: Cells) -> bool:
        """Reads a row below the header if it holds only details, and returns whether it did."""
        pairs, rest = self._pairs(cells)
        if not rest:
            self._record(pairs)
        return not rest

    def _pairs(self, cells: Cells) -> tuple[list[tuple[str, str]], list[str]]:
        """Each label paired with its value, or values for territories, and the other cells."""
        pairs: list[tuple[str, str]] = []
        rest, what, fresh = [], "", False
        for text in (cells[place] for place in sorted(cells)):
            takes_more = fresh or (what == "territory" and not self._label(text))
            if takes_more and phrase(text[:60]) not in self.not_values:
                pairs.append((what, text))
                fresh = False
            elif not (fresh := bool(what := self._label(text))):
                rest.append(text)
        return pairs, [*rest, what] if fresh else rest

    def _record(self, pairs: list[tuple[str, str]]) -> None:
        for what, text in pairs:
            if what == "territory":
                self._add_territories(text)
            else:
                self.draft.set_detail(what, one_line(text))

    def _add_territories(self, cell: str) -> None:
        try:
            for land in read_territories(cell):
                self.draft.add_territory(land)
        except Unclear as error:
            self.draft.warn(f"{error} Add that territory yourself.")


def read_territories(cell: str) -> Iterator[Territory]:
    """Reads a cell such as `Slag, Mine Workings (D6x10; 2 labourers), Old Ruins x2`."""
    for entry, times in map(notation.counted, notation.entries(cell)):
        name, inside = notation.last_bracket(entry, "()")
        found = INCOME.fullmatch(inside)
        income, labourers = (found["income"], found["labourers"]) if found else ("", 0)
        land = Territory(0, notation.unquote(name if found else entry), income, int(labourers or 0))
        yield from [land] * times


def write_territory(land: Territory) -> str:
    labourers = f"; {land.labourers} labourers" if land.labourers else ""
    return notation.quote(land.name) + (f" ({land.income}{labourers})" if land.income else "")


def rows_of(warband: Warband, credits: int, game: Ruleset) -> Iterator[tuple[str, str | int]]:
    """Yields the label and value of each of the warband's details, for an export."""
    yield game.words.warband.capitalize(), one_line(warband.name)
    if warband.faction:
        yield game.words.faction.capitalize(), one_line(warband.faction)
    yield game.words.money.capitalize(), credits
    if (leader := warband.fighter(warband.leader)) and not leader.gone:
        yield LED_BY, one_line(leader.name)
    yield from ((TERRITORY, write_territory(land)) for land in warband.territories)
