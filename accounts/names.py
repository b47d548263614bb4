"""Accounts' names: how a typed one is tidied, and when two are the same."""

import unicodedata

FORMER_PLAYER = "Former player"
"""The name that a campaign shows, with a number, for someone whose account is deleted."""


def tidy_name(typed: str) -> str:
    """The name without invisible characters, and with one plain space between its words."""
    text = unicodedata.normalize("NFKC", typed)
    return " ".join("".join(char for char in text if unicodedata.category(char) != "Cf").split())


def folded_name(typed: str) -> str:
    """What names share if they differ only in case or spacing. Such names are one name."""
    return tidy_name(typed).replace(" ", "").lower()


def is_reserved(typed: str) -> bool:
    return folded_name(typed).startswith(folded_name(FORMER_PLAYER))
