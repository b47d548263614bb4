"""The fighter type and the faction that a player's words stand for."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rosters.spelling import key, singular, words
from rulesets.core.parts import FighterType
from rulesets.core.ruleset import Ruleset

ENDINGS = (("men$", "man"), ("lve$", "lf"), ("rve$", "rf"), ("ie$", "y"))
"""What makes one word of marksmen and marksman, wolves and wolf, or zombies and zombie."""
SHORTEST_TELLING_WORD = 4


@lru_cache(maxsize=4096)
def _plain(text: str) -> tuple[str, ...]:
    found = list(map(singular, words(text)))
    for ending, plain in ENDINGS:
        found = [re.sub(ending, plain, word) for word in found]
    return tuple(found)


def has_groups(game: Ruleset) -> bool:
    return any(kind.group for kind in game.types.values())


def has_factions_lists(game: Ruleset) -> bool:
    return any(kind.faction for kind in game.types.values())


def types_open_to(faction: str, game: Ruleset) -> list[FighterType]:
    return [kind for kind in game.types.values() if kind.is_open_to(faction)]


def types_named(text: str, types: Iterable[FighterType]) -> list[FighterType]:
    """The types that the text may name, perhaps among other words: "Gang Leader".

    A type that has been renamed also answers to its first name, which older files have.
    """
    said, types = set(_plain(text[:200])), list(types)
    for names in (
        [(kind, name) for kind in types for name in (kind.name, kind.short_name)],
        [(kind, kind.row_id) for kind in types],
    ):
        named = [(kind, parts) for kind, name in names if (parts := set(_plain(name))) <= said]
        if named:
            fullest = (kind for kind, parts in named if all(other <= parts for _, other in named))
            return list({kind.row_id: kind for kind in fullest}.values())
    return []


def type_named(text: str, game: Ruleset) -> str | None:
    """The id of the one type that the text names."""
    return _only(types_named(text, game.types.values()))


def types_meant(text: str, types: Iterable[FighterType]) -> list[FighterType]:
    """The types that the text may name, if only by their end: "Captain"."""
    types, written = list(types), _plain(text[:200])

    def is_short_for(kind: FighterType) -> bool:
        name, faction = _plain(kind.short_name), _plain(kind.faction)
        if not (said := written[len(faction) :] if written[: len(faction)] == faction else written):
            return False
        is_part = set(said) <= set(name) if kind.hired else name[-len(said) :] == said
        return is_part or "".join(said) == "".join(name)

    return types_named(text, types) or [kind for kind in types if is_short_for(kind)]


def type_within(text: str, faction: str, game: Ruleset) -> str | None:
    """The id of the one type on the faction's list that the text means."""
    return _only(types_meant(text, types_open_to(faction, game)))


def counterpart(kind: FighterType, faction: str, game: Ruleset) -> str | None:
    """The id of the faction's type that has the same name at home, such as its own Champion."""
    types = types_open_to(faction, game)
    return _only([other for other in types if other.short_name == kind.short_name])


def _only(types: Sequence[FighterType]) -> str | None:
    return types[0].row_id if len(types) == 1 else None


def type_names(game: Ruleset) -> list[str]:
    """Every name by which a file may call a fighter type."""
    names = (name for kind in game.types.values() for name in (kind.name, kind.short_name))
    return [*game.types, *names]


def faction_named(text: str, game: Ruleset) -> str | None:
    """The game's faction that the text names, perhaps after a title: "House Van Saar"."""
    said = key(text).removeprefix(key(game.words.faction))
    return next((faction for faction in game.founding.factions if key(faction) == said), None)


def factions_hinted_at(text: str, factions: Iterable[str]) -> list[str]:
    """Those of the factions that have a word in the text, as Reikland has in "Reiklanders"."""
    said = _plain(text)
    return [
        faction
        for faction in factions
        for telling in [tuple(w for w in _plain(faction) if len(w) >= SHORTEST_TELLING_WORD)]
        if any(word.startswith(telling) for word in said)
    ]
