"""Reads the fighters under a sheet's header, and passes over whatever else is there."""

from collections.abc import Iterable, Iterator

from openpyxl.utils import get_column_letter

from rosters.conditions import read_conditions
from rosters.draft import Belonging, RosterDraft, located
from rosters.equipment import read_equipment
from rosters.grid import Cells, Grid
from rosters.header import (
    COST,
    EXPERIENCE,
    LISTS,
    NAME,
    TYPE,
    Column,
    Header,
    as_header,
    find_header,
)
from rosters.limits import MOST_STAT, MOST_SUM
from rosters.numbers import digits_in, whole
from rosters.roster import ListedFighter, Roster
from rosters.spelling import excerpt, is_blank, key, one_line, type_named, words
from rulesets.core.errors import RuleError
from rulesets.core.parts import Field
from rulesets.core.ruleset import Ruleset

STASH = "Stash"
TOTALS = {"total", "totals", "subtotal", "sum", "average", "rating"}
YES = {"yes", "y", "true", "1", "x", "✓", "✔"}
NO = {"no", "n", "false", "0"}


def read_sheet(grids: Iterable[Grid], game: Ruleset) -> Roster:
    """The roster in the grid with the fullest header."""
    grids = list(grids)
    found = [(grid, header) for grid in grids if (header := find_header(grid, game))]
    if not found:
        example = ", ".join(["Name", "Type", *(stat.label for stat in game.stats.values())])
        raise RuleError(
            next((grid.fault for grid in grids if grid.fault), "")
            or "No header was found. One of the first rows must name the columns, with Name and "
            f"at least one more, such as: {example}."
        )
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


class SheetReader:
    def __init__(self, grid: Grid, header: Header, game: Ruleset) -> None:
        self.grid, self.header, self.game = grid, header, game
        self.draft = RosterDraft()
        self.last_row = header.row
        """The last row that was part of the table."""
        self.carries_on = ""
        """Whose list a row without a name would add to: "fighter", "stash" or nobody's."""

    def read(self) -> Roster:
        first = self.header.row
        for row, cells in self.grid.rows.items():
            if row > first:
                with located(f"Row {row}"):
                    self._read_row(row, cells)
        if not self.draft.fighters and not self.draft.stash:
            raise RuleError(f"There are no fighters under the header in row {first}.")
        return self.draft.finish()

    def _read_row(self, row: int, cells: Cells) -> None:
        said = {
            column: cells[place]
            for place, column in self.header.columns.items()
            if place in cells and (column == NAME or not is_blank(cells[place]))
        }
        name, written = said.get(NAME, ""), said.get(TYPE, "")
        known = type_named(written, self.game)
        follows = self.carries_on if row == self.last_row + 1 else ""
        listed = any(column.role in LISTS for column in said)
        if not known and (header := self._new_header(row, cells)):
            self.header, self.carries_on = header, ""
        elif not known and key(STASH) in (key(name), key(written)) and (listed or len(said) == 1):
            self._store(row, cells)
        elif not known and self._is_totals(cells, said):
            self.carries_on = ""
            return
        elif known or (name and self._describes_a_fighter(said, row)):
            self._enlist(row, cells)
        elif listed and follows and all(column.role in LISTS for column in said):
            self._carry_on(row, cells)
        else:
            if any(not is_blank(cell) and cell != "0" for cell in cells.values()):
                content = excerpt(", ".join(cells.values()))
                self.draft.warn(f"Row {row} was left out, as it is not a fighter: {content}.")
            return
        self.last_row = row

    def _new_header(self, row: int, cells: Cells) -> Header | None:
        """A long sheet may repeat its header, perhaps with a change or two."""
        if len(set(cells.values()) & set(self.header.headings.values())) * 2 < len(cells):
            return None
        header = as_header(row, cells, self.game)
        return header if header and header.breadth * 2 > self.header.breadth else None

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

    def _enlist(self, row: int, cells: Cells) -> None:
        self._check_columns(row, cells)
        cells = self._with_merged(row, cells)
        said = {column: cells.get(place, "") for place, column in self.header.columns.items()}
        written = "" if is_blank(said.get(TYPE, "")) else one_line(said[TYPE])
        if not said[NAME]:
            self.draft.warn(f"Row {row} has no name, so its type stands in for one.")

        def number(column: Column, what: str, most: int = MOST_SUM) -> int | None:
            text = said.get(column, "")
            if not text.startswith("="):
                return whole(text, what, self.game, most)
            self.draft.warn(f"Row {row}: {what} is a formula with no saved result. Fill it in.")
            return None

        traits = {
            trait.name: _flag(said.get(Column("trait", trait.name), ""), trait)
            if trait.kind == "flag"
            else number(Column("trait", trait.name), trait.label, trait.most)
            for trait in self.game.traits.values()
        }
        self.draft.enlist(
            ListedFighter(
                name=one_line(said[NAME]) or written,
                type=type_named(written, self.game),
                type_as_written=written,
                stats={
                    name: number(Column("stat", name), stat.label, MOST_STAT)
                    for name, stat in self.game.stats.items()
                },
                experience=number(EXPERIENCE, "Experience"),
                cost=number(COST, "Cost"),
                traits={name: value for name, value in traits.items() if value},
            )
        )
        self._give(cells)

    def _check_columns(self, row: int, cells: Cells) -> None:
        width = self.grid.widths.get(self.header.row)
        if width and max(cells) > max(width, *self.header.headings):
            raise RuleError(
                f"{excerpt(cells[max(cells)])} lies beyond the last heading. A cell that holds a "
                "list needs quotation marks around it."
            )
        for place in sorted(cells.keys() - self.header.columns.keys()):
            heading = self.header.headings.get(place)
            called = excerpt(heading) if heading else "no heading"
            self.draft.warn(f"Column {get_column_letter(place)} ({called}) was not read.")

    def _with_merged(self, row: int, cells: Cells) -> Cells:
        """A value merged down a column, or across characteristics, holds for each of its cells."""
        columns, filled = self.header.columns, dict(cells)
        for place in columns.keys() - cells.keys():
            top, left = self.grid.merged.get((row, place), (0, 0))
            across = left in columns and columns[left].role == columns[place].role == "stat"
            if top > self.header.row and (left == place or across):
                filled[place] = self.grid.rows.get(top, {}).get(left, "")
        return filled

    def _carry_on(self, row: int, cells: Cells) -> None:
        if self.carries_on == "stash":
            self._store(row, cells)
        else:
            self._give(cells)

    def _give(self, cells: Cells) -> None:
        self.draft.give(self._belongings(cells))
        self.carries_on = "fighter"

    def _belongings(self, cells: Cells) -> Iterator[Belonging]:
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role == "equipment":
                yield from read_equipment(cell, self.game)
            elif column.role in LISTS:
                yield from read_conditions(cell, self.game, skills=column.role == "skills")

    def _store(self, row: int, cells: Cells) -> None:
        self._check_columns(row, cells)
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role == "equipment":
                self.draft.store(read_equipment(cell, self.game))
            elif column not in (NAME, TYPE) and not is_blank(cell):
                self.draft.warn(f"Row {row}: {excerpt(cell)} is not part of the stash.")
        self.carries_on = "stash"


def _flag(text: str, trait: Field) -> bool:
    if not is_blank(text) and text.casefold() not in YES | NO:
        raise RuleError(f"{trait.label} is {excerpt(text)}, where yes or no is needed.")
    return text.casefold() in YES
