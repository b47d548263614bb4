"""The Dominion campaign: its phases, and the triumphs at its end."""

from rulesets.core.features import switch
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Field
from rulesets.core.season import THE_LEAGUE, Phase, Season, Stakes, Triumph
from rulesets.necromunda_2023.captives import half_value
from rulesets.necromunda_2023.counters import ALLOWANCE, DOWNTIME, REPUTATION, wealth
from rulesets.necromunda_2023.territories import FAVOURS, WASTES

SWITCH = switch(
    "dominion",
    "Dominion campaign",
    THE_LEAGUE,
    "Each round is a cycle of challenges for territory, and each gang has a Settlement.",
)
CYCLES = [
    Field(name.lower(), f"Cycles of {name}", "count", 3, most=20, help=does, group=THE_LEAGUE)
    for name, does in (
        ("Occupation", "The rounds before Downtime."),
        ("Takeover", "The rounds after Downtime."),
    )
]

OCCUPATION = Phase(
    "Occupation", "Gangs fight for the unclaimed territories, while any are left.", Stakes.UNCLAIMED
)
REST = Phase(
    "Downtime",
    "Recovery ends and captives go home. Juves and prospects with three advances can be promoted, "
    "and each gang has 250 credits for recruits and House equipment.",
    None,
    {ALLOWANCE.name: 250, DOWNTIME.name: 1},
)
TAKEOVER = Phase("Takeover", "Gangs fight for each other's territories.", Stakes.RIVALS)


def _phases(rules: HouseRules) -> list[Phase]:
    return [*[OCCUPATION] * rules["occupation"], REST, *[TAKEOVER] * max(rules["takeover"], 1)]


SEASON = Season(
    SWITCH.name,
    _phases,
    territories_each=3,
    favours=FAVOURS,
    picks_stake=WASTES,
    ransom=half_value,
    own_tally="taken_out",
    triumphs=(
        Triumph("Dominator", "Territories", lambda record: len(record.warband.territories)),
        Triumph("Slaughterer", "Enemies taken out", lambda record: record.taken_out),
        Triumph(
            "Creditor", "Wealth", lambda record: wealth(record.warband, record.rules, record.purse)
        ),
        Triumph("Warmonger", "Battles", lambda record: record.battles),
        Triumph("Powerbroker", "Reputation", lambda record: REPUTATION.held_by(record.warband)),
    ),
)
