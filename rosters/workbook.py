"""Reads XLSX, XLS and ODS. Calamine has no limits of its own, so it is kept within ours."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import coordinate_to_tuple

from rosters import markup
from rosters.grid import Grid
from rosters.limits import MOST_COLUMNS, MOST_ROWS, MOST_TABS, MOST_TAGS, MOST_UNPACKED, at_most
from rosters.spelling import excerpt, tidy
from rulesets.core.errors import RuleError

MOST_MERGED = 100_000
MOST_SECONDS = 10
READER = Path(__file__).with_name("workbook_process.py")
UNREADABLE = (
    "This is not a workbook that can be read. It may be damaged, have a password, be an old Word "
    f"document, or reach far beyond {MOST_ROWS:,} rows and {MOST_COLUMNS} columns. Copy the "
    "roster into a new workbook, and save it as XLSX."
)

Cell = tuple[int, int, str]


def tabs(data: bytes, parts: Mapping[str, bytes]) -> list[Grid]:
    """The visible tabs, with the one that was open first. `parts` holds any unzipped files."""
    trees = _parse_parts(parts)
    try:
        formulas = {
            title: list(_unsaved_formulas(title, tree)) for title, tree in _sheets(trees).items()
        }
        found = _read(data)
    except RuleError:
        raise
    except (subprocess.SubprocessError, LookupError, ValueError) as error:
        raise RuleError(UNREADABLE) from error
    at_most(MOST_TABS, len(found), "tabs in a workbook")
    at_most(MOST_TAGS, sum(len(tab["cells"]) for tab in found), "cells in a workbook")
    was_open = _open_tab(trees)
    found.sort(key=lambda tab: tab["title"] != was_open)
    return [_grid(tab, formulas.get(tab["title"], [])) for tab in found]


def _read(data: bytes) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", str(READER), str(MOST_UNPACKED)]
    done = subprocess.run(  # noqa: S603 - our own script, with the file only as its input
        command, input=data, capture_output=True, timeout=MOST_SECONDS, check=True
    )
    return list(json.loads(done.stdout))


def _parse_parts(parts: Mapping[str, bytes]) -> dict[str, Element]:
    """Parses a workbook's XML parts, and refuses a workbook that is over the limits."""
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


def _find_all(trees: Mapping[str, Element], path: str) -> list[Element]:
    return [element for tree in trees.values() for element in tree.iterfind(path)]


def _sheets(trees: Mapping[str, Element]) -> dict[str, Element]:
    """The visible sheets of an XLSX, by title."""
    by_file = {PurePosixPath(name).name: tree for name, tree in trees.items()}
    links = by_file.get("workbook.xml.rels", Element(""))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    return {
        sheet.get("name", ""): by_file[files[value]]
        for sheet in _find_all(trees, "sheets/sheet")
        for name, value in sheet.items()
        if name.endswith("}id") and sheet.get("state", "visible") == "visible"
    }


def _open_tab(trees: Mapping[str, Element]) -> str | None:
    sheets = _find_all(trees, "sheets/sheet")
    titles = {str(index): sheet.get("name") for index, sheet in enumerate(sheets)}
    views = _find_all(trees, "bookViews/workbookView")
    return titles.get(views[0].get("activeTab", "0")) if views else None


def _unsaved_formulas(title: str, tree: Element) -> Iterator[Cell]:
    """The formulas, for cells where no result was saved. Calamine gives those as empty."""
    row = 0
    for line in tree.iterfind("sheetData/row"):
        row, column = int(line.get("r", row + 1)), 0
        for cell in line:
            column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            if len(cell):
                _require_within_limits(title, row, column)
            if (formula := cell.findtext("f")) is not None and cell.get("t") != "str":
                yield row, column, f"={formula}"


def _require_within_limits(title: str, row: int, column: int) -> None:
    if row > MOST_ROWS or column > MOST_COLUMNS:
        raise RuleError(
            f"Tab {excerpt(title)} has something in row {row:,}, column {column:,}. "
            f"The limit is {MOST_ROWS:,} rows and {MOST_COLUMNS} columns."
        )


def _grid(tab: Mapping[str, Any], formulas: list[Cell]) -> Grid:
    grid = Grid(tab["title"])
    cells = {(row, column): text for row, column, text in (*formulas, *tab["cells"])}
    for (row, column), written in sorted(cells.items()):
        _require_within_limits(grid.title, row, column)
        if text := tidy(written):
            grid.rows.setdefault(row, {})[column] = text
    height, width = (max((position[axis] for position in cells), default=1) for axis in (0, 1))
    covered = 0
    for (top, left), (bottom, right) in tab["merges"]:
        rows = range(top + 1, min(bottom + 1, height) + 1)
        columns = range(left + 1, min(right + 1, width) + 1)
        covered += len(rows) * len(columns)
        at_most(MOST_MERGED, covered, "merged cells in a tab")
        if rows and columns:
            grid.merged.update(dict.fromkeys(product(rows, columns), (top + 1, left + 1)))
    return grid
