"""Reads a roster's types within its faction, in a game whose factions have lists of their own."""

from dataclasses import replace

from rosters.roster import ListedFighter, Roster
from rosters.spelling import key
from rosters.type_names import (
    counterpart,
    factions_hinted_at,
    has_factions_lists,
    type_within,
    types_open_to,
)
from rulesets.core.ruleset import Ruleset


def within_faction(roster: Roster, game: Ruleset, faction: str = "") -> Roster:
    """The roster with the types of this faction, or else of the one that the file points to.

    If several fit as well, the types are the first one's, and the faction is left to be chosen.
    """
    if not has_factions_lists(game):
        return roster
    stated = faction or roster.warband.faction
    if (
        game.keeps_unknown_factions
        and stated
        and not factions_hinted_at(stated, game.founding.factions)
    ):
        return _of_an_unknown_faction(roster, game, stated)
    likely = [faction] if faction else likely_factions(roster, game)
    fighters = (
        replace(fighter, type=_type_of(fighter, likely[0], game)) for fighter in roster.fighters
    )
    warband = replace(roster.warband, faction=likely[0] if len(likely) == 1 else "")
    return replace(roster, fighters=tuple(fighters), warband=warband)


def _of_an_unknown_faction(roster: Roster, game: Ruleset, faction: str) -> Roster:
    """The roster with only those types that anyone may hire, and that it names in full."""
    known = {key(kind.name): kind.row_id for kind in types_open_to(faction, game)}
    fighters = (
        replace(fighter, type=known.get(key(fighter.type_as_written)))
        for fighter in roster.fighters
    )
    return replace(roster, fighters=tuple(fighters))


def type_to_keep(fighter: ListedFighter, game: Ruleset) -> str | None:
    """The id of the fighter's type, which in some games is the name of one that is not listed."""
    return fighter.type or (game.keeps_unknown_factions and fighter.type_as_written) or None


def likely_factions(roster: Roster, game: Ruleset) -> list[str]:
    """The faction that the file states, or else those whose lists have most of its types."""
    factions, stated = game.founding.factions, roster.warband.faction
    if stated in factions:
        return [stated]
    written = {_written(fighter) for fighter in roster.fighters}
    fits = {
        faction: sum(_fit(text, faction, game) for text in written)
        for faction in factions_hinted_at(stated, factions) or factions
    }
    best = [faction for faction, fit in fits.items() if fit == max(fits.values())]
    return factions_hinted_at(roster.warband.name, best) or best or [""]


def _fit(text: str, faction: str, game: Ruleset) -> int:
    """1 for a name that the faction's list has, and 2 if the name also tells of the faction."""
    found = type_within(text, faction, game)
    return 1 + len(factions_hinted_at(text, [faction])) if found else 0


def _written(fighter: ListedFighter) -> str:
    return fighter.type_as_written or fighter.name


def _type_of(fighter: ListedFighter, faction: str, game: Ruleset) -> str | None:
    """The faction's type, unless the file gives the whole name of another."""
    kind = game.types.get(fighter.type or "")
    if kind and key(kind.name) == key(fighter.type_as_written):
        is_bare = kind.name == kind.short_name
        return (counterpart(kind, faction, game) if is_bare else None) or kind.row_id
    return type_within(_written(fighter), faction, game)
