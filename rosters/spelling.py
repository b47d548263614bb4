"""Words as players write them, and the ruleset's words that they stand for."""

import re
import unicodedata
from collections import Counter
from functools import cache

from rulesets.core.names import name_key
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


def stat_named(text: str, game: Ruleset) -> str | None:
    """The characteristic with this label or long name, or whose long name alone starts so."""
    return _stat_spellings(game).get(key(text))


@cache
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


def type_named(text: str, game: Ruleset) -> str | None:
    """The id of the one type that the text names, perhaps among other words: "Gang Leader".

    A type that has been renamed also answers to its first name, which older files have.
    """
    said = set(map(singular, words(text)))
    for names in (
        {id_: kind.name for id_, kind in game.types.items()},
        {id_: id_ for id_ in game.types},
    ):
        types = {id_: set(map(singular, words(name))) for id_, name in names.items()}
        if named := {id_: parts for id_, parts in types.items() if parts <= said}:
            fullest = (id_ for id_ in named if all(parts <= named[id_] for parts in named.values()))
            return next(fullest, None)
    return None


def type_names(game: Ruleset) -> list[str]:
    """Every name by which a file may call a fighter type."""
    return [*game.types, *(kind.name for kind in game.types.values())]


def faction_named(text: str, game: Ruleset) -> str | None:
    """The game's faction that the text names, perhaps after a title: "House Van Saar"."""
    said = key(text).removeprefix(key(game.words.faction))
    return next((faction for faction in game.founding.factions if key(faction) == said), None)
