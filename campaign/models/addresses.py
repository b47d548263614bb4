"""The addresses of rows' pages. A page links to dozens, so each pattern is reversed only once."""

from functools import cache

from django.urls import reverse

STAND_IN = "987654321"


def row_url(name: str, pk: int) -> str:
    """Return `reverse(name, args=[pk])`."""
    before, after = _around_the_id(name)
    return f"{before}{pk:d}{after}"


@cache
def _around_the_id(name: str) -> list[str]:
    return reverse(name, args=[STAND_IN]).split(STAND_IN)
