"""Keeps a spreadsheet from running a CSV cell as a formula."""

import re

# Apostrophes already there count too, so that taking the guard off is exact.
RISKY = re.compile(r"['\s]*[=+@-]|'*[\t\r]")


def guard_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if RISKY.match(text) else text


def unguard_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and RISKY.match(text, 1) else text
