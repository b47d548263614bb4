"""Roster files in and out, in plain Python. The formats are described in docs/rosters.md."""

from rosters.export import example, write_csv, write_xlsx
from rosters.formats import read, read_pasted
from rosters.formulas import guard_cell
from rosters.limits import MOST_BYTES, TOO_LARGE
from rosters.roster import Equipment, ListedFighter, Roster, Unsettled

__all__ = [
    "MOST_BYTES",
    "TOO_LARGE",
    "Equipment",
    "ListedFighter",
    "Roster",
    "Unsettled",
    "example",
    "guard_cell",
    "read",
    "read_pasted",
    "write_csv",
    "write_xlsx",
]
