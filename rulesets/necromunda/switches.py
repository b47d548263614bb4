"""The parts of the evening that a campaign can do without."""

from rulesets.core.features import AFTERWARDS, AT_THE_TABLE, KEEP_ROLLING, STARTING_OUT, switch

BRIEFING, SCENARIOS, SKILLS, ITEMS = "briefing", "scenarios", "skills", "items"
TERRITORIES, TRADE, HEIR = "territories", "trade", "heir"

SPECIAL_RULES = "Skills, items and territories"

STARTING_EXPERIENCE = switch(
    "starting_experience",
    "Roll starting experience for recruits",
    STARTING_OUT,
    "A new fighter rolls for the experience that his type begins with.",
)
TABLE_SWITCHES = (
    switch(
        BRIEFING,
        "Brief both gangs",
        AT_THE_TABLE,
        "Before a battle, show the ratings and reminders, and offer the scenario roll. Off, "
        "only injuries are shown.",
    ),
    switch(
        SCENARIOS,
        "Use scenario rules",
        AT_THE_TABLE,
        "The report asks about loot, who attacked, and territory won or lost. Off, a scenario "
        "is only a name.",
    ),
)
STEPS = (
    switch(
        "experience",
        "Roll experience after a battle",
        AFTERWARDS,
        "Fighters gain it for surviving, for wounding hits and for leading the winners.",
    ),
    switch(
        "advances",
        "Roll advances",
        AFTERWARDS,
        "A fighter with enough experience rolls for a skill or a better characteristic.",
    ),
    switch(
        "income",
        "Collect income",
        AFTERWARDS,
        "Gangers work the territories, and the profit goes into the gang's credits.",
    ),
)
LATER_SWITCHES = (
    switch(
        SKILLS,
        "Use House skill lists",
        SPECIAL_RULES,
        "Skills are rolled by House and type, and Medic, Escape Artist, Fixer and Inventor "
        "take effect. Off, players name their skills.",
    ),
    switch(
        ITEMS,
        "Apply item effects",
        SPECIAL_RULES,
        "Bionics make up for injuries, and chips, concealed blades, fuel rods and vases do "
        "what the rules say.",
    ),
    switch(
        TERRITORIES,
        "Apply territory effects",
        SPECIAL_RULES,
        "A Settlement may bring a recruit, a Chem Pit may scar its worker, and so on. Off, a "
        "territory only pays.",
    ),
    switch(
        TRADE,
        "Roll for rare trade",
        AFTERWARDS,
        "The leader is offered a few rare items. Off, players buy them as they like.",
    ),
    switch(
        HEIR,
        "Suggest a new leader",
        AFTERWARDS,
        "When a leader is lost, name his heir by Ld and experience. Off, the player picks.",
    ),
    KEEP_ROLLING,
)
