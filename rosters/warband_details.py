"""The rows of a sheet that are about the whole warband: a label, and its value beside it."""

import re
from collections.abc import Iterator

from rosters import notation
from rosters.draft import RosterDraft
from rosters.grid import Cells
from rosters.roster import Unclear
from rosters.spelling import counter_label, money_names, one_line, phrase
from rosters.type_names import type_names
from rulesets.core.fighters import Territory, Warband
from rulesets.core.ruleset import Ruleset

LED_BY, TERRITORY = "Led by", "Territory"
COUNTER = "counter:"
INCOME = re.compile(r"(?=[^;]*\d)(?P<income>[^;]{1,20})(?:; ?(?P<labourers>\d{1,4}) labourers?)?")


class DetailsReader:
    def __init__(self, draft: RosterDraft) -> None:
        self.draft, game = draft, draft.game
        warband, money = game.words.warband, game.words.money
        written = {
            "name": (warband, f"{warband} name"),
            "faction": (game.words.faction, f"{warband} type"),
            "credits": (
                *money_names(game),
                *("treasury", "purse", f"{money} in hand", f"stash {money}", f"{warband} {money}"),
            ),
            "rating": ("rating", f"{warband} rating"),
            "leader": (LED_BY,),
            "territory": (TERRITORY,),
            **{
                COUNTER + name: (counter_label(counter), name, f"{counter.label} {name}")
                for name, counter in game.counters.items()
            },
        }
        self.labels = {phrase(label): what for what, labels in written.items() for label in labels}
        self.could_be_names = {
            COUNTER + name for name, counter in game.counters.items() if not counter.is_a_figure
        }
        """The labels that only count as such before a number, since a fighter may be called so."""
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
        rest: list[str] = []
        what, fresh = "", False
        for text in (part for place in sorted(cells) for part in self._parts(cells[place])):
            takes_more = fresh or (what == "territory" and not self._label(text))
            if fresh and what in self.could_be_names and not text.isdecimal():
                return pairs, [*rest, text]
            if takes_more and phrase(text[:60]) not in self.not_values:
                pairs.append((what, text))
                fresh = False
            elif not (fresh := bool(what := self._label(text))):
                rest.append(text)
        return pairs, [*rest, what] if fresh else rest

    def _parts(self, cell: str) -> list[str]:
        """A cell such as "Treasury: 35" as its label and its value, and any other as it is."""
        label, _, value = cell.partition(": ")
        return [label, value.strip()] if value.strip() and self._label(label) else [cell]

    def _record(self, pairs: list[tuple[str, str]]) -> None:
        for what, text in pairs:
            if what == "territory":
                self._add_territories(text)
            elif what.startswith(COUNTER):
                self.draft.set_counter(what.removeprefix(COUNTER), one_line(text))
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


def heirs_row(warband: Warband, game: Ruleset) -> Iterator[tuple[str, str]]:
    """Yields who leads, if the fighters' types would not tell an import that."""
    leader = warband.fighter(warband.leader)
    kind = leader and game.types.get(leader.type)
    if game.succession and leader and not leader.gone and not (kind and kind.leads):
        yield LED_BY, one_line(leader.name)


def rows_of(warband: Warband, credits: int, game: Ruleset) -> Iterator[tuple[str, str | int]]:
    """Yields the label and value of each of the warband's details, for an export."""
    yield game.words.warband.capitalize(), one_line(warband.name)
    if warband.faction:
        yield game.words.faction.capitalize(), one_line(warband.faction)
    yield game.words.money.capitalize(), credits
    for name, counter in game.counters.items():
        if counter.is_a_figure or name in warband.counters:
            yield counter_label(counter), counter.held_by(warband)
    if (leader := warband.fighter(warband.leader)) and not leader.gone:
        yield LED_BY, one_line(leader.name)
    yield from ((TERRITORY, write_territory(land)) for land in warband.territories)
