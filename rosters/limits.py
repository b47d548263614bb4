"""The limits on a roster's size."""

from rulesets.core.errors import RuleError
from rulesets.core.limits import LONGEST_NAME

MOST_BYTES = 2 * 1024 * 1024
TOO_LARGE = "The roster is larger than the limit of 2 MB."
MOST_UNPACKED = 20 * 1024 * 1024
MOST_PARTS = 1_000
MOST_TAGS = 400_000
MOST_SELECTIONS = 30_000
MOST_DEPTH = 64
MOST_TABS = 50
MOST_ROWS = 10_000
MOST_COLUMNS = 256

MOST_STASHED = 5_000
MOST_TERRITORIES = 100
MOST_CONDITIONS = 500
MOST_STAT = 999


def at_most(most: int, count: int, what: str) -> None:
    if count > most:
        raise RuleError(f"The limit is {most:,} {what}.")


def short_name(name: str) -> str:
    at_most(LONGEST_NAME, len(name), f"characters in a name, and “{name[:30]}…” has {len(name):,}")
    return name
