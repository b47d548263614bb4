"""What the tests that run on every game need, worked out from the game's own data."""

from rulesets import RULESETS

FACTIONS = ("Orlock", "Escher")
TYPED_IN = {"strength": 4, "toughness": 4, "luck": 6, "actions": 2}
"""What the tests type in where a type has no value. Any other characteristic is 5."""


def factions(game):
    """Two factions: any names will do, unless the game has a list."""
    listed = game.founding.factions
    return FACTIONS if not listed or set(FACTIONS) <= set(listed) else (listed[0], listed[-1])


def types_of(game, faction=""):
    """The types that a faction may hire. By default it is the first."""
    return [kind for kind in game.types.values() if kind.is_open_to(faction or factions(game)[0])]


def usual_type(game, faction=""):
    return next(kind for kind in types_of(game, faction) if kind.usual)


def first_types(game, faction=""):
    """A leader, two of the usual type, and one who stays at home or else comes cheapest."""
    leader = next(kind for kind in types_of(game, faction) if kind.leads)
    followers = (kind for kind in types_of(game, faction) if not (kind.leads or kind.hired))
    least = min(followers, key=lambda kind: (kind.fights, kind.cost))
    return leader, *[usual_type(game, faction)] * 2, least


def typed_stats(game, kind):
    """The characteristics that must be given to hire one of this type."""
    return {name: TYPED_IN.get(name, 5) for name in game.stats if name not in kind.stats}


def profile(game, kind=None):
    """Every characteristic of a recruit, who is of the usual type unless another is given."""
    kind = kind or usual_type(game)
    return {**kind.stats, **typed_stats(game, kind)}


def hurts(game):
    """The report's fields that make a casualty by themselves."""
    return [field for field in game.report.fields.values() if field.hurts and not field.needs]


def casualty(game):
    """A line with much to roll for: the last of the report's choices, or two of a tally's."""
    field = min(hurts(game), key=lambda field: not field.choices)
    choices = list(field.choices)
    if field.kind == "choice":
        return {field.name: choices[-1]}
    return {field.name: {"tally": choices[:2], "count": 2, "flag": True}[field.kind]}


def any_line(game, dice):
    """A line at random, which may say that nothing happened."""
    return {
        field.name: {
            "flag": dice.random() < 0.2,
            "count": dice.randint(0, min(3, field.most)),
            "choice": dice.choice([*field.choices] or [""]),
            "tally": dice.choices([*field.choices] or [""], k=dice.randint(0, 2)),
        }[field.kind]
        for field in hurts(game)
        if field.kind not in ("enemy", "attacker")
    }


BASE = {name: profile(game) for name, game in RULESETS.items()}
