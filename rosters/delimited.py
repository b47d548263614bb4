"""Splits CSV, TSV and pasted cells into grids."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from rosters.formulas import unguard_cell
from rosters.grid import Grid
from rosters.limits import MOST_COLUMNS, MOST_ROWS
from rosters.spelling import tidy

SEPARATORS = ",;\t|"
END = "\uffff"


def readings(text: str) -> Iterator[Grid]:
    """One grid for each separator in the text. The right one is that which yields a header."""
    return (_divide(text, separator) for separator in SEPARATORS if separator in text)


def _divide(text: str, separator: str) -> Grid:
    grid = Grid()
    # A quotation mark left open swallows every later row, and so this last line too.
    lines = chain(io.StringIO(text, newline=None), [END])
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        ):
            if row == [END]:
                return grid
            if not any(row):
                continue
            if number > MOST_ROWS or any(row[MOST_COLUMNS:]):
                limit = f"{MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
                grid.fault = f"Row {number}: The limit is {limit}."
                return grid
            cells = {column: tidy(unguard_cell(cell)) for column, cell in enumerate(row, 1) if cell}
            if filled := {column: cell for column, cell in cells.items() if cell}:
                grid.rows[number] = filled
                if separator != "\t":
                    grid.widths[number] = len(row)
    except csv.Error:
        grid.fault = f"Row {number + 1}: A cell is too long, or a quotation mark is never closed."
    else:
        grid.fault = f"Row {number}: A quotation mark is never closed."
    return grid
