"""The cells of a sheet, whichever kind of file they came from."""

from dataclasses import dataclass, field

Cells = dict[int, str]
"""The cells of a row that hold anything, by column."""


@dataclass
class Grid:
    title: str = ""
    rows: dict[int, Cells] = field(default_factory=dict)
    """The rows that hold anything, by the number that a spreadsheet shows."""
    merged: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    """The row and column of each cell in a merged range, to those of its first cell."""
    widths: dict[int, int] = field(default_factory=dict)
    """The number of cells in each row of delimited text, to detect a stray separator."""
    fault: str = ""
    """The reason why the sheet cannot be read to its end, if any."""
