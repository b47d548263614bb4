"""Chooses which tab of a file is read, its row of headings, and what each column means."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from openpyxl.utils import get_column_letter

from rosters.grid import Grid
from rosters.header import SEARCHED_ROWS, Column, Header, columns_in, find_header, meanings
from rosters.layout import Choices, Layout
from rosters.spelling import excerpt
from rulesets.core.ruleset import Ruleset


def pick_table(grids: Sequence[Grid], game: Ruleset, choices: Choices) -> tuple[Grid, Header]:
    """The grid with the fullest header, and that header, unless the player chose others."""
    grids = [grid for grid in grids if grid.title == choices.tab] or grids
    found = [(grid, header) for grid in grids if (header := find_header(grid, game))]
    if found:
        grid, header = max(
            found, key=lambda pair: (max(pair[0].rows) > pair[1].row, pair[1].breadth)
        )
    else:
        grid = max(grids, key=lambda grid: (bool(grid.fault), sum(map(len, grid.rows.values()))))
        header = _header_at(grid, min(grid.rows, default=0), game)
    if choices.header not in (None, header.row):
        header = _header_at(grid, choices.header or 0, game)
    if choices.columns:
        allowed, filled = meanings(game), _filled_columns(grid, header)
        columns = {
            place: Column.from_code(code)
            for place, code in sorted(choices.columns.items())
            if code in allowed and place in filled
        }
        header = replace(header, columns=columns)
    return grid, header


def _header_at(grid: Grid, row: int, game: Ruleset) -> Header:
    if row not in grid.rows:
        return Header(0, {}, {})
    return Header(row, grid.rows[row], columns_in(grid, row, grid.rows[row], game))


def _filled_columns(grid: Grid, header: Header) -> dict[int, str]:
    """Each column that has a heading or a value, with its first value."""
    first: dict[int, str] = {}
    for row, cells in grid.rows.items():
        if row > header.row:
            first = cells | first
    return dict(sorted((dict.fromkeys(header.headings, "") | first).items()))


def layout_of(grids: Sequence[Grid], grid: Grid, header: Header, choices: Choices) -> Layout:
    """Describes how a sheet was read, with the tabs, rows and columns that a player can pick."""
    labels = {}
    for place, first in _filled_columns(grid, header).items():
        heading = f", {excerpt(header.headings[place])}" if place in header.headings else ""
        example = f", such as {excerpt(first)}" if first else ""
        labels[place] = f"Column {get_column_letter(place)}{heading}{example}"
    codes = dict.fromkeys(labels, "") | {
        place: column.code for place, column in header.columns.items()
    }
    return Layout(
        replace(choices, tab=grid.title, header=header.row, columns=codes),
        tabs=tuple(tab.title for tab in grids if tab.title and tab.rows),
        rows={
            row: excerpt(", ".join(cells.values()))
            for row, cells in islice(grid.rows.items(), SEARCHED_ROWS)
        },
        columns=labels,
    )
