"""Reads the fighters under a sheet's header, and passes over whatever else is there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from openpyxl.utils import get_column_letter

from rosters import particulars
from rosters.conditions import read_conditions
from rosters.draft import Figures, RosterDraft, located
from rosters.equipment import read_equipment
from rosters.grid import Cells, Grid
from rosters.header import (
    BASE,
    COST,
    EXPERIENCE,
    KIT,
    LISTS,
    NAME,
    TOTAL,
    TYPE,
    Column,
    Header,
    as_header,
    find_header,
)
from rosters.limits import MOST_NAME, MOST_STASHED
from rosters.numbers import digits_in
from rosters.roster import Equipment, ListedFighter, Roster, Unclear
from rosters.spelling import excerpt, is_blank, key, one_line, phrase, type_named, words
from rulesets.core.errors import RuleError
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
        self.grid, self.header, self.game = grid, header, game
        self.draft = RosterDraft(game)
        self.labels = particulars.labels(game)
        self.last_row = header.row
        """The last row that was part of the table."""
        self.totals: dict[int, int] = {}
        """By a fighter's place, what the sheet says that they are worth with their equipment."""
        self.carries_on = ""
        """Whose list a row without a name would add to: "fighter", "stash" or nobody's."""

    def read(self) -> Roster:
        first = self.header.row
        top = first if self.header.headings == self.grid.rows[first] else first - 1
        for row, cells in self.grid.rows.items():
            with located(f"Row {row}"):
                if row > first:
                    self._read_row(row, cells)
                elif row < top:
                    self._read_particulars(cells)
        if self._lists_only_wares():
            raise RuleError(_no_table(self.game))
        if not self.draft.fighters and not self.draft.stash:
            raise RuleError(f"There are no fighters under the header in row {first}.")
        self._keep_to_totals()
        return self.draft.finish()

    def _lists_only_wares(self) -> bool:
        fighters = self.draft.fighters
        wares = sum(bool(self.game.armoury.find(each.name)) for each in fighters)
        return wares * 2 > len(fighters) and not any(each.type for each in fighters)

    def _read_particulars(self, cells: Cells) -> None:
        for what, text in particulars.pairs_in(cells, self.labels):
            particulars.take(self.draft, what, text)

    def _read_row(self, row: int, cells: Cells) -> None:
        pairs = particulars.pairs_in(cells, self.labels)
        if len(pairs) * 2 == len(cells) and phrase(cells[min(cells)]) != "name":
            self._read_particulars(cells)
            self.carries_on = ""
        else:
            self._read_table_row(row, cells)

    def _read_table_row(self, row: int, cells: Cells) -> None:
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
        elif self.header.is_of_weapons:
            self.draft.warn(f"The table of weapons in row {self.header.row} was left out.")
        elif not known and key(STASH) in (key(name), key(written)) and (listed or len(said) == 1):
            self._store(row, cells)
        elif not known and self._is_totals(cells, said):
            self._note_total(said)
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
        header = as_header(row, cells, self.game)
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

    def _enlist(self, row: int, cells: Cells) -> None:
        stray = self._check_columns(cells)
        cells = self._with_merged(row, cells)
        said = {column: cells.get(place, "") for place, column in self.header.columns.items()}
        written = "" if is_blank(said.get(TYPE, "")) else one_line(said[TYPE])
        if not said[NAME]:
            self.draft.warn(f"Row {row} has no name, so its type stands in for one.")
        figures = Figures(self.game)
        self.draft.enlist(
            ListedFighter(
                name=one_line(said[NAME]) or written,
                type=type_named(written, self.game),
                type_as_written=written,
                stats=figures.stats({c.name: text for c, text in said.items() if c.role == "stat"}),
                experience=figures.number("experience", said.get(EXPERIENCE, "")),
                cost=figures.number("cost", said.get(BASE) or said.get(COST, "")),
                traits=dict(self._traits(said, figures)),
                unclear=figures.unclear,
                doubts=stray,
            )
        )
        if total := self._total(said):
            self.totals[len(self.draft.fighters) - 1] = total
        self._give(cells)

    def _traits(self, said: dict[Column, str], figures: Figures) -> Iterator[tuple[str, int]]:
        for name, trait in self.game.traits.items():
            text = said.get(Column("trait", name), "")
            if trait.kind != "flag":
                if number := figures.number(name, text, trait.most):
                    yield name, number
            elif text.casefold() in YES:
                yield name, True
            elif not (is_blank(text) or text.casefold() in NO):
                figures.unclear[name] = text[:MOST_NAME]

    def _total(self, said: dict[Column, str]) -> int | None:
        """What the latest fighter is worth with their equipment, where the sheet says."""
        figures, cost = Figures(self.game), self.draft.fighters[-1].cost
        total = figures.number("total", said.get(TOTAL, ""))
        kit = figures.number("cost of the equipment", said.get(KIT, ""))
        for what, text in figures.unclear.items():
            self.draft.doubt(f"The {what} is {excerpt(text)} in the file, and was not used.")
        return total or (cost + kit if cost is not None and kit else None)

    def _keep_to_totals(self) -> None:
        """Whatever the listed items do not account for is the fighter's own cost."""
        for place, total in self.totals.items():
            fighter = self.draft.fighters[place]
            kit = sum(item.cost for item in fighter.equipment)
            doubt = f"The equipment comes to {kit}, but the file's total is only {total}."
            self.draft.fighters[place] = (
                replace(fighter, cost=total - kit)
                if kit <= total
                else replace(fighter, doubts=(*fighter.doubts, doubt))
            )

    def _check_columns(self, cells: Cells) -> tuple[str, ...]:
        """Returns any doubt about the row."""
        width = self.grid.widths.get(self.header.row)
        if width and max(cells) > max(width, *self.header.headings):
            stray = excerpt(cells[max(cells)])
            return (f"{stray} lies beyond the last heading, so cells may have slipped along.",)
        for place in sorted(cells.keys() - self.header.columns.keys()):
            heading = self.header.headings.get(place)
            called = excerpt(heading) if heading else "no heading"
            self.draft.warn(f"Column {get_column_letter(place)} ({called}) was not read.")
        return ()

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
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role in ("conditions", "skills"):
                self.draft.give(read_conditions(cell, self.game, skills=column.role == "skills"))
            elif column.role == "equipment" and (items := self._items(cell)) is not None:
                self.draft.give(items)
            elif column.role == "equipment":
                unclear = self.draft.fighters[-1].unclear
                text = ", ".join(filter(None, [unclear.get("equipment"), cell]))
                self.draft.revise(unclear={**unclear, "equipment": text})
        self.carries_on = "fighter"

    def _items(self, cell: str) -> list[Equipment] | None:
        """None for a cell that the player has to mend."""
        try:
            return list(islice(read_equipment(cell, self.game), MOST_STASHED + 1))
        except Unclear:
            return None

    def _store(self, row: int, cells: Cells) -> None:
        for doubt in self._check_columns(cells):
            self.draft.warn(f"Row {row}: {doubt}")
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role == "equipment" and (items := self._items(cell)) is not None:
                self.draft.store(items)
            elif column.role == "equipment":
                self.draft.unclear_stash.append(cell)
            elif column not in (NAME, TYPE) and not is_blank(cell):
                self.draft.warn(f"Row {row}: {excerpt(cell)} is not part of the stash.")
        self.carries_on = "stash"
