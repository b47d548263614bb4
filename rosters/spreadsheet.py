"""Goes through a sheet, and decides what each of its rows is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from rosters.draft import RosterDraft, located
from rosters.grid import Cells, Grid
from rosters.header import (
    COST,
    COUNT,
    KIT,
    LISTS,
    NAME,
    TOTAL,
    TYPE,
    Column,
    Header,
    as_header,
    export_headings,
    meanings,
)
from rosters.layout import MOST_LEFT_OUT, Choices, Layout, NoFighters
from rosters.numbers import digits_in
from rosters.roster import Roster
from rosters.sheet_layout import layout_of, pick_table
from rosters.sheet_rows import STASH, RowReader
from rosters.spelling import excerpt, is_blank, key, phrase, words
from rosters.type_names import type_names, types_named
from rosters.warband_details import DetailsReader
from rulesets.core.errors import RuleError
from rulesets.core.ruleset import Ruleset

TOTALS = {"total", "totals", "subtotal", "sum", "average", "rating"}


def read_sheet(sheets: Iterable[Grid], game: Ruleset, choices: Choices) -> Roster:
    """The roster in one of a workbook's tabs, or in one of the ways to divide a text."""
    if not (grids := list(sheets)):
        raise RuleError(_no_table(game))
    grid, header = pick_table(grids, game, choices)
    if grid.fault:
        raise RuleError(grid.fault)
    reader = SheetReader(grid, header, game, choices)
    layout = layout_of(grids, grid, header, choices)
    for other in layout.tabs:
        if other != grid.title:
            reader.draft.warn(
                f"Tab {excerpt(grid.title)} was read, and tab {excerpt(other)} was not."
            )
    try:
        roster = reader.read()
    except RuleError as error:
        raise NoFighters(str(error), reader.with_left_out(layout)) from None
    return replace(roster, layout=reader.with_left_out(layout))


def _no_table(game: Ruleset) -> str:
    example = ", ".join(["Name", "Type", *(stat.label for stat in game.stats.values())])
    return (
        "No table of fighters was found. No header in the first rows has Name or Type and at least "
        f"one more of a fighter's columns, such as: {example}."
    )


class SheetReader:
    def __init__(self, grid: Grid, header: Header, game: Ruleset, choices: Choices) -> None:
        self.grid, self.game, self.choices = grid, game, choices
        self.first_header = header
        self.left_out: dict[int, str] = {}
        self.draft = RosterDraft(game)
        is_our_export = list(header.headings.values()) == export_headings(game)
        self.draft.matched = is_our_export and not choices.bare_costs
        self.rows = RowReader(grid, header, self.draft, bare_costs=choices.bare_costs)
        self.details = DetailsReader(self.draft)
        self.last_row = header.row
        """The last row that was part of the table."""
        self.open_list = ""
        """The list that a row without a name would add to: "fighter", "stash" or none."""

    @property
    def header(self) -> Header:
        return self.rows.header

    def with_left_out(self, layout: Layout) -> Layout:
        return replace(layout, left_out=dict(islice(self.left_out.items(), MOST_LEFT_OUT)))

    def _check_header(self) -> None:
        header, chosen = self.header, self.choices.columns
        if chosen and not header.has_name_or_type:
            raise RuleError("Say which column holds the names, or the types.")
        if not (chosen or as_header(self.grid, header.row, header.headings, self.game)):
            raise RuleError(_no_table(self.game))
        for column, count in Counter(header.columns.values()).items():
            if count > 1 and column.role not in LISTS:
                raise RuleError(f"Only one column can hold “{meanings(self.game)[column.code]}”.")

    def read(self) -> Roster:
        self._check_header()
        first, rows = self.header.row, self.grid.rows
        top = first if self.header.headings == rows.get(first) else first - 1
        for row, cells in rows.items():
            with located(f"Row {row}"):
                if row < top:
                    self.details.read_above(cells, rows.get(row + 1, {}) if row + 1 < top else {})
                elif row > first and self.details.read_below(cells):
                    self.open_list = ""
                elif row > first:
                    self._read_row(row, cells)
        if not self.choices.columns and self._lists_only_wares():
            raise RuleError(_no_table(self.game))
        self.rows.apply_totals()
        self.rows.expand_counts()
        if not self.draft.fighters and not self.draft.stash:
            raise RuleError(f"There are no fighters under the header in row {first}.")
        return self.draft.finish()

    def _lists_only_wares(self) -> bool:
        """Detects a price list that has been read as a table of fighters."""
        fighters = self.draft.fighters
        wares = sum(bool(self.game.armoury.find(fighter.name)) for fighter in fighters)
        return wares * 4 > len(fighters) * 3 and not self.header.is_of_people

    def _read_row(self, row: int, cells: Cells) -> None:
        """Reads a row below the header as a fighter, more of a list, a header or a total."""
        said = {
            column: cells[place]
            for place, column in self.header.columns.items()
            if place in cells and (column == NAME or not is_blank(cells[place]))
        }
        written = said.get(TYPE, "")
        name = said.get(NAME, "") if NAME in self.header.columns.values() else written
        known = types_named(written, self.game.types.values())
        roles = {column.role for column in said}
        follows = self.open_list if row == self.last_row + 1 else ""
        only_lists = roles & {*LISTS} and roles <= {*LISTS, KIT.role, COUNT.role}
        is_stash = not known and key(STASH) in (key(name), key(written)) and "stat" not in roles
        if row in self.choices.fighters:
            self._note_left_out(row, cells)
            self.rows.add_fighter(row, cells, least=1)
            self.open_list = "fighter"
        elif not known and (header := self._new_header(row, cells)):
            self.rows.header, self.open_list = header, ""
        elif self.header.is_of_weapons:
            self.draft.warn(f"The table of weapons in row {self.header.row} was left out.")
        elif beside := self._beside_stash(cells):
            self.rows.add_stash_cell(beside)
            self.open_list = "stash"
        elif is_stash or (only_lists and follows == "stash"):
            self.rows.add_stash_row(row, cells)
            self.open_list = "stash"
        elif not known and self._is_totals(cells, said):
            self._note_total(said)
            self.open_list = ""
            return
        elif known or (name and self._describes_a_fighter(said, row)):
            if not self.rows.add_fighter(row, cells):
                self._leave_out(row, cells, "its count is 0")
            self.open_list = "fighter"
        elif only_lists and follows:
            self.rows.continue_fighter(cells, said.get(COUNT, ""))
        else:
            self._leave_out(row, cells, "it is not a fighter")
            return
        self.last_row = row

    def _note_left_out(self, row: int, cells: Cells) -> None:
        self.left_out[row] = f"Row {row}, {excerpt(', '.join(cells.values()))}"

    def _leave_out(self, row: int, cells: Cells, why: str) -> None:
        if all(is_blank(cell) or cell == "0" for cell in cells.values()):
            return
        self._note_left_out(row, cells)
        self.draft.warn(f"Row {row} was left out, as {why}: {excerpt(', '.join(cells.values()))}.")

    def _beside_stash(self, cells: Cells) -> str:
        """The list in a row that is only the label Stash and its value, whatever their columns."""
        label, value, *rest = [*(cells[place] for place in sorted(cells)), ""]
        if len(rest) != 1 or key(label) != key(STASH) or digits_in(value, self.game):
            return ""
        return "" if phrase(value) in map(phrase, type_names(self.game)) else value

    def _new_header(self, row: int, cells: Cells) -> Header | None:
        """The header in this row, if any. A long sheet may repeat its own, with a few changes."""
        if cells == self.first_header.headings:
            return replace(self.first_header, row=row)
        header = as_header(self.grid, row, cells, self.game)
        if not header or header.is_of_weapons or self.header.is_of_weapons:
            return header
        shared = set(cells.values()) & set(self.header.headings.values())
        alike = len(shared) * 2 >= len(cells) and header.breadth * 2 > self.header.breadth
        return header if alike else None

    def _note_total(self, said: dict[Column, str]) -> None:
        label = set(words(said.get(NAME) or said.get(TYPE, "")))
        figure = said.get(TOTAL) or said.get(COST, "")
        is_grand_total = label & {"total", "totals", "rating"} and "sub" not in label
        if is_grand_total and digits_in(figure, self.game):
            self.draft.set_detail("rating" if "rating" in label else "total", figure)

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
