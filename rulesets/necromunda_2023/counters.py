"""What a gang keeps besides credits."""

from rulesets.core.fighters import Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import WarbandCounter, by_name
from rulesets.necromunda_2023.territories import reputation_from

REPUTATION = WarbandCounter("reputation", "Reputation", base=lambda gang: 1 + reputation_from(gang))
AVAILABILITY = WarbandCounter(
    "availability",
    "Trading Post",
    "Until the next battle, items up to Rare {} are for sale.",
    lapses=True,
)
ALLOWANCE = WarbandCounter(
    "allowance",
    "Downtime's allowance",
    "{} credits for recruits and House equipment, lost if they are not spent in this round.",
    buys=True,
)
DOWNTIME = WarbandCounter("downtime")
SETTLED = WarbandCounter("settled")
COUNTERS = by_name([REPUTATION, AVAILABILITY, ALLOWANCE, DOWNTIME, SETTLED])


def wealth(gang: Warband, rules: HouseRules, purse: int) -> int:
    return sum(own.value for own in gang.members) + sum(item.cost for item in gang.stash) + purse
