"""Words as players write them, and the ruleset's words that they stand for."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from rulesets.core.names import name_key
from rulesets.core.parts import WarbandCounter
from rulesets.core.ruleset import Ruleset

INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
NOTHING = {"", "none", "n/a", "na", "nil", "null", "#n/a"}


def tidy(text: str) -> str:
    """The text as it looks: no invisible characters, and one kind each of space and line end."""
    lines = INVISIBLE.sub("", unicodedata.normalize("NFC", text)).splitlines()
    return re.sub(r"[^\S\n]", " ", "\n".join(lines)).strip()


def one_line(text: str) -> str:
    return tidy(text).replace("\n", " ")


def excerpt(text: str) -> str:
    return f"“{one_line(text[:60])}{'…' if len(text) > 60 else ''}”"


def is_blank(text: str) -> bool:
    return text.strip("-–—− ").casefold() in NOTHING


def words(text: str) -> list[str]:
    return re.findall(r"[^\d_+-]+|\d+", name_key(text))


def key(text: str) -> str:
    """The text in a form that ignores case, spacing and punctuation."""
    return "".join(words(text))


def singular(word: str) -> str:
    regular = word.replace("knives", "knife")
    return re.sub("ies$", "y", regular).removesuffix("s") if len(word) > 3 else word


def phrase(text: str) -> str:
    """The text's words in the singular, without case or punctuation."""
    return " ".join(map(singular, words(text)))


def counter_label(counter: WarbandCounter) -> str:
    """What a file calls a counter. It also carries those that no page shows."""
    return counter.label or counter.name.replace("_", " ").capitalize()


def money_names(game: Ruleset) -> set[str]:
    """The game's money in full, by each of its words, and by its initials: "gc"."""
    parts = words(game.words.money)
    initials = ["".join(part[0] for part in parts)] if len(parts) > 1 else []
    return {phrase(game.words.money), *map(singular, parts), *initials}


def stat_named(text: str, game: Ruleset) -> str | None:
    """The characteristic with this label or long name, or whose long name alone starts so."""
    return _stat_spellings(game).get(key(text))


@lru_cache(maxsize=64)
def _stat_spellings(game: Ruleset) -> dict[str, str]:
    starts = [
        (key(stat.long)[:length], stat.name)
        for stat in game.stats.values()
        for length in range(3, len(key(stat.long)))
    ]
    uses = Counter(start for start, _ in starts)
    return {start: name for start, name in starts if uses[start] == 1} | {
        key(text): stat.name
        for stat in game.stats.values()
        for text in (stat.name, stat.label, stat.long)
    }
