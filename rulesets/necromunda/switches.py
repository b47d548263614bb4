"""The parts of the evening that a campaign can do without."""

from rulesets.core.features import KEEP_ROLLING
from rulesets.core.parts import Field

BRIEFING, SCENARIOS, SKILLS, ITEMS = "briefing", "scenarios", "skills", "items"
TERRITORIES, TRADE, HEIR = "territories", "trade", "heir"

SWITCHES = (
    Field(BRIEFING, "The briefing gives ratings, the scenario roll and reminders", "flag", True),
    Field(SCENARIOS, "The report asks about the scenario and territory", "flag", True),
    Field(SKILLS, "Skills come from the House's lists, and four of them act", "flag", True),
    Field(ITEMS, "Bionics, chips, blades, fuel rods and vases act", "flag", True),
    Field(TERRITORIES, "Territories have their effects", "flag", True),
    Field(TRADE, "Rare trade is rolled", "flag", True),
    Field(HEIR, "A new leader is proposed", "flag", True),
    KEEP_ROLLING,
)
