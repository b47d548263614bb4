"""Roster files in and out, in plain Python. The formats are described in docs/rosters.md."""

from rosters.export import template_csv, template_xlsx, write_csv, write_xlsx
from rosters.formulas import guard_cell
from rosters.limits import MOST_BYTES
from rosters.reading import read, read_pasted
from rosters.roster import Equipment, Recruit, Roster, Unsettled

__all__ = [
    "MOST_BYTES",
    "Equipment",
    "Recruit",
    "Roster",
    "Unsettled",
    "guard_cell",
    "read",
    "read_pasted",
    "template_csv",
    "template_xlsx",
    "write_csv",
    "write_xlsx",
]
