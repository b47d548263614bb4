"""The tables that the Rules page shows, beyond those that a group can change."""

from collections.abc import Iterator

from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Chart
from rulesets.necromunda_2023 import advances, cures, escort, followers, houses, injuries, wrap_up
from rulesets.necromunda_2023.profiles import STATS

SMALL_TABLES = (
    injuries.SUCCUMBS, injuries.WEB, injuries.BIONIC_HIT, injuries.BIONIC_HARM, wrap_up.FLARES_UP,
    escort.THE_DOC, escort.OWN_DOC, advances.TABLE, followers.HOME_TURF, cures.TAKES,
)  # fmt: skip


def charts(rules: HouseRules) -> Iterator[Chart]:
    in_stats = [
        (" or ".join(STATS[name].label for name in pair), xp, f"+{value}")
        for pair, (xp, value) in advances.PAIRS.items()
    ]
    others = [(label, xp, f"+{value}") for label, xp, value in advances.OTHERS.values()]
    yield Chart("Advances", ("Advance", "XP", "Value"), [*in_stats, *others])
    limits = [
        (stat.long, *map(stat.show, stat.limits[:: -stat.direction]))
        for stat in STATS.values()
        if stat.limits
    ]
    yield Chart("Limits", ("Characteristic", "Best", "Worst"), limits)
    sets = [
        (
            kind.name,
            *(
                ", ".join(houses.sets_of(kind, column))
                for column in (houses.PRIMARY, houses.SECONDARY)
            ),
        )
        for kind in rules.types.values()
        if houses.sets_of(kind, houses.PRIMARY)
    ]
    yield Chart("Skill sets", ("Type", "Primary", "Secondary"), sets)
