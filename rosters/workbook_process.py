"""Prints the cells of the workbook on standard input as JSON. It is run as a process of its own.

Calamine sets aside memory for whatever size a sheet claims, and aborts if there is not that much.
Here that ends only this process. It imports nothing of the site's, so that it starts at once.
"""

import io
import json
import sys
from contextlib import suppress
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetMetadata,
)
from python_calamine import SheetTypeEnum as Kind
from python_calamine import SheetVisibleEnum as Visibility

MOST_MEMORY = 400 * 1024 * 1024


def _text(value: object) -> str:
    # Fifteen digits are what a spreadsheet shows: 0.1 * 3 * 10 is 3.
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.value if isinstance(value, CellError) else str(value)


def _is_shown(tab: SheetMetadata) -> bool:
    return (tab.typ, tab.visible) == (Kind.WorkSheet, Visibility.Visible)


def _merges(sheet: CalamineSheet) -> list[Any]:
    try:
        return sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # Calamine cannot list them for ODS.
        return []


def _tab(sheet: CalamineSheet) -> dict[str, Any]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return {
        "title": sheet.name,
        "cells": [
            (row, column, _text(value))
            for row, values in enumerate(rows, 1)
            for column, value in enumerate(values, 1)
            if value != ""
        ],
        "merges": _merges(sheet),
    }


def main(most_characters: int) -> None:
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows has none

        with suppress(ValueError, OSError):  # macOS may refuse it.
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    shown = filter(_is_shown, book.sheets_metadata)
    tabs = [_tab(book.get_sheet_by_name(tab.name)) for tab in shown]
    # One long string can be shared by every cell.
    if sum(len(text) for tab in tabs for *_, text in tab["cells"]) > most_characters:
        raise MemoryError
    json.dump(tabs, sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]))
