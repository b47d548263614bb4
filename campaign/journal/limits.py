"""Refusing what is too long or too large to be written."""

from campaign.errors import Refused
from rulesets.core.limits import LARGEST_SUM, LONGEST_NAME


def require_short(what: str, text: str, most: int = LONGEST_NAME) -> None:
    if len(text) > most:
        raise Refused(f"Keep the {what} to {most:,} characters.")


def require_sums(*sums: int) -> None:
    if not all(0 <= amount <= LARGEST_SUM for amount in sums):
        raise Refused(f"Give a number from 0 to {LARGEST_SUM:,}.")
