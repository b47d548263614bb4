"""The tables that the Rules page shows, beyond those that a group can change."""

from collections.abc import Iterator
from itertools import pairwise

from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Chart
from rulesets.core.procedures import SIDE
from rulesets.core.tables import Table
from rulesets.mordheim import (
    advances,
    after_effects,
    briefing,
    encounters,
    experience,
    exploration,
    finds,
    injuries,
    locations,
    scenarios,
    skills,
    wyrdstone,
)
from rulesets.mordheim.profiles import STATS
from rulesets.mordheim.warbands import HERO, class_of, maximums_of, race_of


def small_tables() -> Iterator[Table]:
    yield from (
        injuries.ARM,
        injuries.MADNESS,
        injuries.LEG,
        SIDE,
        injuries.ENMITY,
        briefing.OLD_WOUND,
    )
    yield from (
        *after_effects.DRUGS.values(),
        *after_effects.RISKS.values(),
        *advances.PAIRS.values(),
    )
    yield from (place.table for place in locations.PLACES.values() if place.table)
    yield from (encounters.PIT, finds.MAPS)


def _bands(starts: tuple[int, ...]) -> list[str]:
    return [*(f"{low}–{high - 1}" for low, high in pairwise(starts)), f"{starts[-1]}+"]


def charts(rules: HouseRules) -> Iterator[Chart]:
    places = [
        (str(face) * size, place.name, place.text)
        for (size, face), place in locations.PLACES.items()
    ]
    yield Chart("Places", ("Dice", "Place", "What is there"), places)
    yield Chart(
        "Shards found",
        ("Sum", "Shards"),
        [(band, count) for count, band in enumerate(_bands(exploration.SUMS), 1)],
    )
    prices = [(count, *row) for count, row in enumerate(wyrdstone.PRICES, 1)]
    yield Chart(
        "Selling wyrdstone",
        ("Shards", *wyrdstone.SIZES),
        prices,
        "Gold for the whole lot, by the warband's size. More than 8 fetch no more.",
    )
    gaps = _bands((0, *(gap + 1 for gap in experience.UNDERDOG)))
    yield Chart(
        "Underdog bonus",
        ("Gap in rating", "Experience"),
        [(band, bonus) for bonus, band in enumerate(gaps)],
    )
    totals = {"Heroes": experience.HEROES, "Groups and hired swords": experience.HENCHMEN}
    yield Chart(
        "Advances",
        ("Who", "At this experience"),
        [(who, ", ".join(map(str, at))) for who, at in totals.items()],
    )
    races = {race_of(kind): kind for kind in rules.types.values() if kind.learns}
    maximums = [
        (race.capitalize(), *maximums_of(rules, kind).values()) for race, kind in races.items()
    ]
    yield Chart("Maximums", ("Race", *(stat.label for stat in STATS.values())), maximums)
    learners = (
        kind
        for kind in rules.types.values()
        if class_of(kind) == HERO or skills.lists_of_type(kind)
    )
    yield Chart(
        "Skill lists",
        ("Type", "Lists"),
        [(kind.name, ", ".join(skills.lists_of_type(kind))) for kind in learners],
    )
    yield Chart(
        "Scenarios",
        ("Scenario", "What it gives"),
        [(known.name, known.text) for known in scenarios.KNOWN],
    )
