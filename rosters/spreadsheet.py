"""Goes through a sheet, and decides what each of its rows is."""

from collections.abc import Iterable

from rosters.draft import RosterDraft, located
from rosters.grid import Cells, Grid
from rosters.header import (
    COST,
    KIT,
    LISTS,
    NAME,
    TOTAL,
    TYPE,
    Column,
    Header,
    as_header,
    export_headings,
    find_header,
)
from rosters.numbers import digits_in
from rosters.particulars import ParticularsReader
from rosters.roster import Roster
from rosters.sheet_rows import RowReader
from rosters.spelling import excerpt, is_blank, key, type_named, words
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

STASH = "Stash"
TOTALS = {"total", "totals", "subtotal", "sum", "average", "rating"}


def read_sheet(grids: Iterable[Grid], game: Ruleset) -> Roster:
    """The roster in the grid with the fullest header."""
    grids = list(grids)
    found = [(grid, header) for grid in grids if (header := find_header(grid, game))]
    if not found:
        raise RuleError(next((grid.fault for grid in grids if grid.fault), "") or _no_table(game))
    grid, header = max(found, key=lambda pair: (max(pair[0].rows) > pair[1].row, pair[1].breadth))
    if grid.fault:
        raise RuleError(grid.fault)
    reader = SheetReader(grid, header, game)
    for other, _ in found:
        if other.title != grid.title:
            reader.draft.warn(
                f"Tab {excerpt(grid.title)} was read, and tab {excerpt(other.title)} was not."
            )
    return reader.read()


def _no_table(game: Ruleset) -> str:
    example = ", ".join(["Name", "Type", *(stat.label for stat in game.stats.values())])
    return (
        "No table of fighters was found. No header in the first rows has Name and at least one "
        f"more of a fighter's columns, such as: {example}."
    )


class SheetReader:
    def __init__(self, grid: Grid, header: Header, game: Ruleset) -> None:
        self.grid, self.game = grid, game
        self.draft = RosterDraft(game)
        self.draft.matched = list(header.headings.values()) == export_headings(game)
        self.rows = RowReader(grid, header, self.draft)
        self.block = ParticularsReader(self.draft)
        self.last_row = header.row
        """The last row that was part of the table."""
        self.carries_on = ""
        """Whose list a row without a name would add to: "fighter", "stash" or nobody's."""

    @property
    def header(self) -> Header:
        return self.rows.header

    def read(self) -> Roster:
        first, rows = self.header.row, self.grid.rows
        top = first if self.header.headings == rows[first] else first - 1
        for row, cells in rows.items():
            with located(f"Row {row}"):
                if row < top:
                    self.block.read_above(cells, rows.get(row + 1, {}) if row + 1 < top else {})
                elif row > first and self.block.read_below(cells):
                    self.carries_on = ""
                elif row > first:
                    self._read_row(row, cells)
        if self._lists_only_wares():
            raise RuleError(_no_table(self.game))
        if not self.draft.fighters and not self.draft.stash:
            raise RuleError(f"There are no fighters under the header in row {first}.")
        self.rows.keep_to_totals()
        return self.draft.finish()

    def _lists_only_wares(self) -> bool:
        fighters = self.draft.fighters
        wares = sum(bool(self.game.armoury.find(each.name)) for each in fighters)
        return wares * 4 > len(fighters) * 3 and not self.header.is_of_people

    def _read_row(self, row: int, cells: Cells) -> None:
        said = {
            column: cells[place]
            for place, column in self.header.columns.items()
            if place in cells and (column == NAME or not is_blank(cells[place]))
        }
        name, written = said.get(NAME, ""), said.get(TYPE, "")
        known, roles = type_named(written, self.game), {column.role for column in said}
        follows = self.carries_on if row == self.last_row + 1 else ""
        only_lists = roles & {*LISTS} and roles <= {*LISTS, KIT.role}
        is_stash = not known and key(STASH) in (key(name), key(written)) and "stat" not in roles
        if not known and (header := self._new_header(row, cells)):
            self.rows.header, self.carries_on = header, ""
        elif self.header.is_of_weapons:
            self.draft.warn(f"The table of weapons in row {self.header.row} was left out.")
        elif is_stash or (only_lists and follows == "stash"):
            self.rows.store(row, cells)
            self.carries_on = "stash"
        elif not known and self._is_totals(cells, said):
            self._note_total(said)
            self.carries_on = ""
            return
        elif known or (name and self._describes_a_fighter(said, row)):
            self.rows.enlist(row, cells)
            self.carries_on = "fighter"
        elif only_lists and follows:
            self.rows.give(cells)
        else:
            if any(not is_blank(cell) and cell != "0" for cell in cells.values()):
                content = excerpt(", ".join(cells.values()))
                self.draft.warn(f"Row {row} was left out, as it is not a fighter: {content}.")
            return
        self.last_row = row

    def _new_header(self, row: int, cells: Cells) -> Header | None:
        """A long sheet may repeat its header, perhaps with a change or two."""
        header = as_header(self.grid, row, cells, self.game)
        if not header or header.is_of_weapons or self.header.is_of_weapons:
            return header
        shared = set(cells.values()) & set(self.header.headings.values())
        alike = len(shared) * 2 >= len(cells) and header.breadth * 2 > self.header.breadth
        return header if alike else None

    def _note_total(self, said: dict[Column, str]) -> None:
        label, figure = set(words(said.get(NAME, ""))), said.get(TOTAL) or said.get(COST, "")
        if (
            label & {"total", "totals", "rating"}
            and "sub" not in label
            and digits_in(figure, self.game)
        ):
            self.draft.state("rating" if "rating" in label else "total", figure)

    def _is_totals(self, cells: Cells, said: dict[Column, str]) -> bool:
        label = said.get(NAME) or cells[min(cells)]
        if TYPE in said and NAME in said and not digits_in(said[TYPE][:20].split()[0], self.game):
            return False
        plain = TOTALS | {"grand", "sub", "cost", "value", self.game.words.warband}
        return bool(TOTALS & set(words(label))) and set(words(label)) <= plain

    def _describes_a_fighter(self, said: dict[Column, str], row: int) -> bool:
        """Tells a fighter of an unknown type from a heading, a footnote or `Credits, 120`."""
        if digits_in(said.get(TYPE, ""), self.game):
            return len(said) > 2
        in_table = row == self.last_row + 1 or self.header.breadth == 2
        return len(said) > (1 if in_table else 2)
