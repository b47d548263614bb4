"""The game's year: four seasons of thirteen weeks."""

from rulesets.core.house_rules import HouseRules

WEEK, MONTH, SEASON = 7, 28, 91
UNITS = {"days": 1, "weeks": WEEK, "months": MONTH, "seasons": SEASON}
SEASONS = ("Spring", "Summer", "Autumn", "Winter")


def date(day: int, rules: HouseRules) -> str:
    seasons, days = divmod(day, SEASON)
    years, season = divmod(seasons, len(SEASONS))
    return f"{days + 1} {SEASONS[season]} {(rules['year'] or 0) + years}"
