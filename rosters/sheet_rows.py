"""Reads what one row of a sheet says about a fighter or the stash."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from openpyxl.utils import get_column_letter

from rosters.conditions import read_conditions
from rosters.draft import NumberReader, RosterDraft
from rosters.equipment import read_equipment
from rosters.grid import Cells, Grid
from rosters.groups import RISEN, numbered, says_promoted
from rosters.header import (
    BASE,
    COST,
    COUNT,
    EXPERIENCE,
    GROUP,
    KIT,
    NAME,
    TOTAL,
    TYPE,
    Column,
    Header,
    traits_of,
)
from rosters.limits import MOST_STASHED, at_most
from rosters.notation import counted, headcount
from rosters.roster import Equipment, ListedFighter, Unclear
from rosters.spelling import excerpt, is_blank, key, one_line, phrase
from rosters.type_names import has_groups, type_named, types_meant
from rulesets.core.limits import LONGEST_NAME, MOST_FIGHTERS
from rulesets.core.parts import FighterType

TIMES = re.compile(r"^[x×] ?(?=\d)|(?<=\d) ?[x×]$", re.IGNORECASE)
STASH = "Stash"
YES = {"yes", "y", "true", "1", "x", "✓", "✔"}
NO = {"no", "n", "false", "0"}
DEAD = re.compile(r"(?:^|\W)(?:dead|deceased|killed|kia|rip)\W*$|†", re.IGNORECASE)


class RowReader:
    def __init__(self, grid: Grid, header: Header, draft: RosterDraft, *, bare_costs: bool) -> None:
        self.bare_costs = bare_costs
        self.counts: list[int] = []
        """The number of fighters that each fighter's row stands for."""
        self.grid, self.header, self.draft, self.game = grid, header, draft, draft.game
        self.sums: dict[Column, Counter[int]] = {TOTAL: Counter(), KIT: Counter()}
        """The total cost and the equipment cost that the sheet gives, by the fighter's index."""

    def add_fighter(self, row: int, cells: Cells, *, least: int = 0) -> int:
        """Adds a row's fighter to the draft, and returns how many fighters the row stands for."""
        stray = self._check_columns(cells)
        cells = self._with_merged(row, cells)
        said = {column: cells.get(place, "") for place, column in self.header.columns.items()}
        written = "" if is_blank(said.get(TYPE, "")) else one_line(said[TYPE])
        name = said.get(NAME, "")
        if NAME in said and not name:
            self.draft.warn(f"Row {row} has no name, so its type stands in for one.")
        counting, figures = NumberReader(self.game), NumberReader(self.game)
        stated = counting.number("count", TIMES.sub("", said.get(COUNT, "")))
        if kinds := self._counted_types(written or name):
            (written, in_type), (name, in_name) = headcount(written), self._counted_name(name)
            stated = max(in_type, in_name) if stated is None else stated
        self.counts.append(max(1 if stated is None else stated, least))
        at_most(MOST_FIGHTERS, sum(self.counts), "fighters in a roster")
        unread = (text for place, text in cells.items() if place not in self.header.columns)
        hints = (text for text in (name, written, *unread) if DEAD.search(text[-LONGEST_NAME:]))
        self.draft.add_fighter(
            ListedFighter(
                name=one_line(name) or written,
                type=type_named(written, self.game),
                type_as_written=written,
                stats=figures.stats(
                    {column.name: text for column, text in said.items() if column.role == "stat"}
                ),
                experience=figures.number("experience", said.get(EXPERIENCE, "")),
                cost=figures.number("cost", said.get(BASE) or said.get(COST, "")),
                cost_is_bare=self.bare_costs or bool(said.get(BASE)),
                hint_of_death=one_line(next(hints, "")[-LONGEST_NAME:]),
                traits=dict(self._traits(said, figures)),
                unclear=figures.unclear,
                doubts=stray,
                group=self._group(row, written, said.get(GROUP, "")),
            )
        )
        for text in counting.unclear.values():
            self.draft.add_doubt(f"The count is {excerpt(text)}, so this row is read as one.")
        if self.counts[-1] > 1 and not any(kind.group for kind in kinds):
            self.draft.warn(
                f"Row {row} stands for {self.counts[-1]} fighters, each at that row's cost."
            )
        for what, count in map(headcount, (written, name)):
            if stated is None and count > 1 and type_named(what, self.game):
                self.draft.add_doubt(f"This row may stand for {count}, but is read as one.")
        self._add_lists(cells)
        return self.counts[-1]

    def _counted_types(self, written: str) -> list[FighterType]:
        """The types that a cell may mean, in a game whose rosters count them: "3 Marksmen"."""
        types = self.game.types.values() if has_groups(self.game) else ()
        return types_meant(headcount(written)[0], types)

    def _counted_name(self, name: str) -> tuple[str, int]:
        """Splits "The Watch x3" or "3 Marksmen" from its count. "7 Sins" is only a name."""
        if self.draft.matched:
            return name, 1
        what, count = headcount(name)
        return (what, count) if self._counted_types(what) else counted(name)

    def _group(self, row: int, written: str, label: str) -> str | None:
        if not has_groups(self.game):
            return ""
        if self.counts[-1] > 1:
            return f"row {row}"
        if says_promoted(written) or phrase(label) in RISEN:
            return None
        return "" if is_blank(label) else key(label)

    def _traits(self, said: dict[Column, str], figures: NumberReader) -> Iterator[tuple[str, int]]:
        for name, trait in traits_of(self.game).items():
            text = said.get(Column("trait", name), "")
            if trait.kind != "flag":
                if number := figures.number(name, text, trait.most):
                    yield name, number
            elif text.casefold() in YES:
                yield name, True
            elif not (is_blank(text) or text.casefold() in NO):
                figures.unclear[name] = text[:LONGEST_NAME]

    def _check_columns(self, cells: Cells) -> tuple[str, ...]:
        """Warns of columns that are not read, and returns a doubt if cells may have slipped."""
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
        """The cells, with a value merged down a column or across characteristics copied to each."""
        columns, filled = self.header.columns, dict(cells)
        for place in columns.keys() - cells.keys():
            top, left = self.grid.merged.get((row, place), (0, 0))
            across = left in columns and columns[left].role == columns[place].role == "stat"
            if top > self.header.row and (left == place or across):
                filled[place] = self.grid.rows.get(top, {}).get(left, "")
        return filled

    def continue_fighter(self, cells: Cells, count: str) -> None:
        """Adds a row that has only lists to the fighter above."""
        self._add_lists(cells)
        if count not in ("", "1"):
            self.draft.add_doubt(
                f"A further row has a count of {excerpt(count)}, and was taken once."
            )

    def _add_lists(self, cells: Cells) -> None:
        """Adds a row's equipment, conditions and totals to the latest fighter."""
        draft = self.draft
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role in ("conditions", "skills"):
                draft.add_belongings(
                    read_conditions(
                        cell, self.game, skills=column.role == "skills", learnt_as=column.name
                    )
                )
            elif column.role == "equipment":
                items, unclear = self._items(cell)
                draft.add_belongings(items)
                self._add_unclear(unclear)
            elif column in self.sums:
                figure = NumberReader(self.game).number("a cost", cell)
                self.sums[column][len(draft.fighters) - 1] += figure or 0
                if figure is None and not is_blank(cell):
                    heading = self.header.headings.get(place, "A cell with no heading")
                    draft.add_doubt(f"{heading} is {excerpt(cell)}, and was not used.")

    def _items(self, cell: str) -> tuple[list[Equipment], str]:
        """A cell's items, or else its text for the player to correct."""
        try:
            return list(islice(read_equipment(cell, self.game), MOST_STASHED + 1)), ""
        except Unclear:
            return [], cell

    def _add_unclear(self, equipment: str) -> None:
        unclear = self.draft.fighters[-1].unclear
        if text := ", ".join(filter(None, [unclear.get("equipment"), equipment])):
            self.draft.update_last_fighter(unclear={**unclear, "equipment": text})

    def add_stash_row(self, row: int, cells: Cells) -> None:
        for doubt in self._check_columns(cells):
            self.draft.warn(f"Row {row}: {doubt}")
        for place, column in self.header.columns.items():
            cell = cells.get(place, "")
            if column.role == "equipment":
                self.add_stash_cell(cell)
            elif key(cell) != key(STASH) and not is_blank(cell):
                self.draft.warn(f"Row {row}: {excerpt(cell)} is not part of the stash.")

    def add_stash_cell(self, cell: str) -> None:
        items, unclear = self._items(cell)
        self.draft.add_to_stash(items)
        self.draft.unclear_stash += filter(None, [unclear])

    def apply_totals(self) -> None:
        """Fits each fighter's cost to the sheet's total for them, once all rows are read."""
        for place, fighter in enumerate(self.draft.fighters):
            kit, count = self.sums[KIT][place], self.counts[place]
            total = self.sums[TOTAL][place]
            if total and count > 1:
                self.draft.fighters[place] = _at_shared_total(fighter, total, count)
            elif total := total or (kit and fighter.cost and fighter.cost + kit) or 0:
                self.draft.fighters[place] = _at_total(fighter, total)

    def expand_counts(self) -> None:
        """Repeats each fighter as often as its row's count says. This must come last."""
        rows = zip(self.draft.fighters, self.counts, strict=True)
        numbers = has_groups(self.game)
        self.draft.fighters = [
            replace(fighter, name=name) if numbers else fighter
            for fighter, count in rows
            for name in numbered(fighter.name, count)
        ]


def _at_shared_total(fighter: ListedFighter, total: int, count: int) -> ListedFighter:
    """Checks the total in a row of several fighters, which may be for one or for them all."""
    if fighter.cost is None:
        return replace(fighter, unclear={"cost": f"{total} in a row of {count}", **fighter.unclear})
    known = fighter.cost + sum(item.cost for item in fighter.equipment)
    doubt = f"The file's total for this row of {count} is {total}, and was not used."
    fits = total in (known, known * count)
    return fighter if fits else replace(fighter, doubts=(*fighter.doubts, doubt))


def _at_total(fighter: ListedFighter, total: int) -> ListedFighter:
    """Raises the fighter's cost to meet the total, if unpriced items can explain the gap."""
    if "equipment" in fighter.unclear and fighter.cost is None:
        return replace(fighter, unclear={**fighter.unclear, "cost": f"{total} with equipment"})
    known = (fighter.cost or 0) + sum(item.cost for item in fighter.equipment)
    all_priced = fighter.equipment and all(item.cost for item in fighter.equipment)
    stands = fighter.cost is not None and (all_priced or total - known == fighter.experience)
    if total == known or (total > known and not stands and "equipment" not in fighter.unclear):
        return replace(fighter, cost=(fighter.cost or 0) + total - known, cost_is_bare=False)
    doubt = f"The file's total is {total}, but the cost and the priced items come to {known}."
    return replace(fighter, doubts=(*fighter.doubts, doubt))
