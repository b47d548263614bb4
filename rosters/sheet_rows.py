"""Reads what one row of a sheet says about a fighter or the stash."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from openpyxl.utils import get_column_letter

from rosters.conditions import read_conditions
from rosters.draft import Figures, RosterDraft
from rosters.equipment import read_equipment
from rosters.grid import Cells, Grid
from rosters.header import BASE, COST, EXPERIENCE, KIT, NAME, TOTAL, TYPE, Column, Header
from rosters.limits import MOST_STASHED
from rosters.notation import headcount
from rosters.roster import Equipment, ListedFighter, Unclear
from rosters.spelling import excerpt, is_blank, one_line, type_named
from rulesets.core.limits import LONGEST_NAME

YES = {"yes", "y", "true", "1", "x", "✓", "✔"}
NO = {"no", "n", "false", "0"}


class RowReader:
    def __init__(self, grid: Grid, header: Header, draft: RosterDraft) -> None:
        self.grid, self.header, self.draft, self.game = grid, header, draft, draft.game
        self.sums: dict[Column, Counter[int]] = {TOTAL: Counter(), KIT: Counter()}
        """What the sheet gives as each fighter's total, and their equipment's, by their place."""

    def enlist(self, row: int, cells: Cells) -> None:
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
                cost_is_bare=bool(said.get(BASE)),
                traits=dict(self._traits(said, figures)),
                unclear=figures.unclear,
                doubts=stray,
            )
        )
        for what, count in map(headcount, (written, said[NAME])):
            if count > 1 and type_named(what, self.game):
                self.draft.doubt(f"This row may stand for {count}, but is read as one.")
        self.give(cells)

    def _traits(self, said: dict[Column, str], figures: Figures) -> Iterator[tuple[str, int]]:
        for name, trait in self.game.traits.items():
            text = said.get(Column("trait", name), "")
            if trait.kind != "flag":
                if number := figures.number(name, text, trait.most):
                    yield name, number
            elif text.casefold() in YES:
                yield name, True
            elif not (is_blank(text) or text.casefold() in NO):
                figures.unclear[name] = text[:LONGEST_NAME]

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

    def give(self, cells: Cells) -> None:
        """To the latest fighter."""
        draft = self.draft
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role in ("conditions", "skills"):
                draft.give(read_conditions(cell, self.game, skills=column.role == "skills"))
            elif column.role == "equipment":
                items, unclear = self._items(cell)
                draft.give(items)
                self._add_unclear(unclear)
            elif column in self.sums:
                figure = Figures(self.game).number("a cost", cell)
                self.sums[column][len(draft.fighters) - 1] += figure or 0
                if figure is None and not is_blank(cell):
                    draft.doubt(
                        f"{self.header.headings[place]} is {excerpt(cell)}, and was not used."
                    )

    def _items(self, cell: str) -> tuple[list[Equipment], str]:
        """Its items, or else its text for the player to mend."""
        try:
            return list(islice(read_equipment(cell, self.game), MOST_STASHED + 1)), ""
        except Unclear:
            return [], cell

    def _add_unclear(self, equipment: str) -> None:
        unclear = self.draft.fighters[-1].unclear
        if text := ", ".join(filter(None, [unclear.get("equipment"), equipment])):
            self.draft.revise(unclear={**unclear, "equipment": text})

    def store(self, row: int, cells: Cells) -> None:
        for doubt in self._check_columns(cells):
            self.draft.warn(f"Row {row}: {doubt}")
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role == "equipment":
                items, unclear = self._items(cell)
                self.draft.store(items)
                self.draft.unclear_stash += filter(None, [unclear])
            elif column not in (NAME, TYPE) and not is_blank(cell):
                self.draft.warn(f"Row {row}: {excerpt(cell)} is not part of the stash.")

    def keep_to_totals(self) -> None:
        """Once all the rows are read."""
        for place, fighter in enumerate(self.draft.fighters):
            kit = self.sums[KIT][place]
            if total := self.sums[TOTAL][place] or (kit and fighter.cost and fighter.cost + kit):
                self.draft.fighters[place] = _at_total(fighter, total)


def _at_total(fighter: ListedFighter, total: int) -> ListedFighter:
    """The cost takes in the rest of the total, if that can be for items that have no price."""
    if "equipment" in fighter.unclear and fighter.cost is None:
        return replace(fighter, unclear={**fighter.unclear, "cost": f"{total} with equipment"})
    known = (fighter.cost or 0) + sum(item.cost for item in fighter.equipment)
    all_priced = fighter.equipment and all(item.cost for item in fighter.equipment)
    stands = fighter.cost is not None and (all_priced or total - known == fighter.experience)
    if total == known or (total > known and not stands and "equipment" not in fighter.unclear):
        return replace(fighter, cost=(fighter.cost or 0) + total - known, cost_is_bare=False)
    doubt = f"The file's total is {total}, but the cost and the priced items come to {known}."
    return replace(fighter, doubts=(*fighter.doubts, doubt))
