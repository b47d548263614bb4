"""XLSX. Its parts are checked against the limits before openpyxl is let near them."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

from rosters import markup
from rosters.grid import Grid
from rosters.limits import MOST_COLUMNS, MOST_ROWS, MOST_TABS, MOST_TAGS, MOST_UNPACKED, at_most
from rosters.spelling import excerpt, tidy
from rulesets.core.errors import RuleError

MOST_MERGED = 100_000


def tabs(data: bytes, parts: Mapping[str, bytes]) -> list[Grid]:
    """The visible tabs, with the one that was open first."""
    trees = _checked(parts)
    try:
        # openpyxl warns of every feature that it would not save again.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(
                openpyxl.load_workbook(
                    io.BytesIO(data), read_only=True, data_only=True, keep_links=False
                )
            ) as book,
        ):
            sheets: list[Any] = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
            sheets.sort(key=lambda sheet: sheet is not book.active)
            return _grids(sheets, trees)
    except RuleError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part.
        raise RuleError("The workbook is damaged. Open it and save it again.") from error


def _checked(parts: Mapping[str, bytes]) -> dict[str, Element]:
    tags = [part.count(b"<") for part in parts.values() if b"<" in part[:64]]
    at_most(MOST_TAGS, sum(tags), "XML tags in a file")
    trees = {}
    for name, part in parts.items():
        with suppress(markup.Malformed):
            trees[name] = markup.parse(part)
    count = sum(len(tree.findall("sheets/*")) for tree in trees.values())
    at_most(MOST_TABS, count, "tabs in a workbook")
    # Every tab could name the same large part, which would then be parsed for each.
    if count * max(tags, default=0) > 5 * MOST_TAGS:
        raise RuleError("The workbook is too large. Copy the roster's tab into a new one.")
    return trees


def _grids(sheets: list[Any], trees: Mapping[str, Element]) -> list[Grid]:
    grids = []
    characters = 0
    for sheet in sheets:
        # Read-only sheets keep memory flat, but tell nothing of merges or of unsaved results.
        tree = trees[sheet._worksheet_path]
        grid = Grid(sheet.title)
        filled = list(_filled(tree, sheet.title))
        height = max((row for row, _, _ in filled), default=1)
        width = max((column for _, column, _ in filled), default=1)
        values = list(sheet.iter_rows(max_row=height, max_col=width, values_only=True))
        for row, column, formula in filled:
            value = values[row - 1][column - 1]
            text = formula if value is None else _text(value)
            # One long string can be shared by every cell.
            characters += len(text)
            at_most(MOST_UNPACKED, characters, "characters in a workbook")
            if text := tidy(text):
                grid.rows.setdefault(row, {})[column] = text
        grid.merged = _merged(tree, height, width)
        grids.append(grid)
    return grids


def _filled(tree: Element, title: str) -> Iterator[tuple[int, int, str]]:
    """The row and column of each cell with content, and its formula if no result was saved."""
    row = 0
    for line in tree.iterfind("sheetData/row"):
        row, column = int(line.get("r", row + 1)), 0
        for cell in line:
            column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            if not len(cell):
                continue
            if row > MOST_ROWS or column > MOST_COLUMNS:
                raise RuleError(
                    f"Tab {excerpt(title)} has something in row {row:,}, column {column:,}. "
                    f"The limit is {MOST_ROWS:,} rows and {MOST_COLUMNS} columns."
                )
            formula = cell.findtext("f")
            yield row, column, "" if formula is None or cell.get("t") == "str" else f"={formula}"


def _text(value: object) -> str:
    # Fifteen digits are what a spreadsheet shows: 0.1 * 3 * 10 is 3.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _merged(tree: Element, height: int, width: int) -> dict[tuple[int, int], tuple[int, int]]:
    merged = {}
    covered = 0
    for merge in tree.iterfind("mergeCells/mergeCell"):
        area = CellRange(merge.attrib["ref"])
        rows = range(area.min_row, min(area.max_row, height) + 1)
        columns = range(area.min_col, min(area.max_col, width) + 1)
        covered += len(rows) * len(columns)
        at_most(MOST_MERGED, covered, "merged cells in a tab")
        if rows and columns:
            merged.update(dict.fromkeys(product(rows, columns), (area.min_row, area.min_col)))
    return merged
