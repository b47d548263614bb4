"""The tables that are looked up, as the rules page shows them."""

from collections.abc import Sequence

from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Chart
from rulesets.necromunda import switches
from rulesets.necromunda.experience import RATING_GAPS, underdog
from rulesets.necromunda.income import GANG_SIZES, PROFITS
from rulesets.necromunda.scenarios import SCENARIOS
from rulesets.necromunda.skills import BY_HOUSE


def _bands(starts: Sequence[int]) -> list[str]:
    ends = [f"\N{EN DASH}{start - 1}" for start in starts[1:]]
    return [f"{start}{end}" for start, end in zip(starts, [*ends, "+"], strict=True)]


CHARTS = (
    Chart(
        "Profit",
        ["Income", *_bands(GANG_SIZES)],
        [[band, *row] for band, row in zip(_bands(list(PROFITS)), PROFITS.values(), strict=True)],
        note="Find the income on the left, and the number of fighters along the top.",
    ),
    Chart(
        "The underdog's bonus",
        ["Gap in rating", "Experience after a win", "Experience otherwise", "Income after a win"],
        [
            [band, won.experience, underdog(gap, won=False).experience, won.income]
            for band, gap in zip(_bands(RATING_GAPS), RATING_GAPS, strict=True)
            for won in [underdog(gap, won=True)]
        ],
    ),
    Chart(
        "What each scenario gives",
        ["Scenario", "Besides the D6 and wounding hits"],
        [[scenario.name, scenario.text] for scenario in SCENARIOS.known],
        switch=switches.SCENARIOS,
    ),
)


def skill_lists(rules: HouseRules) -> Chart:
    rows = [
        [f"{house} {rules.type_index.name_for(rank).lower()}", ", ".join(lists)]
        for house, ranks in BY_HOUSE.items()
        for rank, lists in ranks.items()
    ]
    return Chart("Skill lists, by House", ["Who", "Lists"], rows, switch=switches.SKILLS)
