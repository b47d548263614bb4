"""Telling typed names apart, in any script."""

import re
import unicodedata
from functools import lru_cache

FILLERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Letters and signs that are drawn as empty space."""


def looks_blank(text: str) -> bool:
    """True if the text has only spaces, invisible characters, and marks with no letter."""
    unseen = ("Cf", "Mn", "Me")
    return all(
        char.isspace() or char in FILLERS or unicodedata.category(char) in unseen for char in text
    )


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """A key for comparing names, which ignores letter case, spacing and punctuation.

    Unlike a `slug`, it keeps the marks that are vowels and tones in Thai, Hindi and other scripts.
    """
    text = unicodedata.normalize("NFKC", name).casefold()
    marks = "".join(filter(_is_part_of_a_letter, set(text)))
    return re.sub(rf"[^\w{marks}+-]+", "_", text).strip("_")


def _is_part_of_a_letter(character: str) -> bool:
    is_mark = unicodedata.category(character).startswith("M")
    return is_mark and "VARIATION SELECTOR" not in unicodedata.name(character, "")
