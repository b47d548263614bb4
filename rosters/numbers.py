"""Whole numbers as they are written on a roster: 4, 4", 4+, 4.0, 1,200 or 35 credits."""

import re

from rosters.limits import at_most
from rosters.roster import Unclear
from rosters.spelling import excerpt, is_blank, money_names, phrase
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.ruleset import Ruleset

NUMBER = re.compile(
    r"""['+£$€¢]?\ ?
    (?P<digits>[1-9]\d{0,2}(?:[,.\ '’]\d{3}){1,4}|\d{1,15})
    (?:[.,]0*)?\ ?
    (?:[+"”“″£$€¢]|''|’’|(?P<unit>[a-z]+(?:\ [a-z]+)?)\.?)?""",
    re.VERBOSE | re.IGNORECASE,
)
SCIENTIFIC = re.compile(r"\d(\.\d{1,20})?e[+-]\d{1,2}", re.IGNORECASE)
UNITS = {"", "c", "cr", "cred", "credit", "pt", "pts", "point", "xp", "exp", "in", "inch", "inche"}


def digits_in(text: str, game: Ruleset) -> str | None:
    """The digits of a whole number, as they are grouped, or None for any other text."""
    if SCIENTIFIC.fullmatch(text):
        text = f"{float(text):.15g}"
    found = NUMBER.fullmatch(text)
    if not found:
        return None
    unit = phrase(found["unit"] or "")
    is_known = unit in UNITS or unit in money_names(game) or unit in map(phrase, game.counters)
    return found["digits"] if is_known else None


def whole(text: str, what: str, game: Ruleset) -> int | None:
    """Reads a whole number, or None from a blank. `what` names the number in errors."""
    if is_blank(text):
        return None
    digits = digits_in(text, game)
    if digits is None:
        raise Unclear(f"{what} is {excerpt(text)}, where a whole number of 0 or more is needed.")
    if re.fullmatch(r"\d+\.000", digits):
        raise Unclear(
            f"{what} is {excerpt(text)}, which may mean {digits[:-4]} or {digits[:-4]}000. "
            "Write it without the point."
        )
    number = int(re.sub(r"\D", "", digits))
    at_most(LARGEST_SUM, number, f"for {what}, which is {number:,}")
    return number
