"""The territories, and the rolls that give a new gang its own."""

from collections.abc import Iterator

from rulesets.core.dice import D66
from rulesets.core.effects import Claim
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, roll_of, slug

AT_FIRST = 5
ANY = "Green Hivers"
LANDS = (
    (11, 11, "Chem Pit", "2D6", "On a 12 it pays nothing, and its worker causes Fear for life."),
    (12, 16, "Old Ruins", "10", ""),
    (21, 25, "Slag", "15", ""),
    (26, 26, "Mineral Outcrop", "D6x10", ""),
    (31, 35, "Settlement", "30", "After each battle, a free juve may join on a 6."),
    (36, 36, "Mine Workings", "D6x10", "Each captive who is put to work adds 1 to the die."),
    (41, 42, "Tunnels", "10", "Three fighters may be set up anywhere on the ground."),
    (43, 44, "Vents", "10", "Three fighters may be set up anywhere above the ground."),
    (45, 46, "Holestead", "D6x10", ""),
    (51, 52, "Water Still", "D6x10", ""),
    (53, 54, "Drinking Hole", "D6x10", ""),
    (55, 56, "Guilder Contact", "D6x10", "Each loot counter brings 5 more."),
    (61, 61, "Friendly Doc", "D6x10", "Each of the gang's own dead brings D6x5."),
    (62, 62, "Workshop", "D6x10", "The first ammo roll of a battle is passed."),
    (63, 63, "Gambling Den", "2D6x10", "On a double, that much is lost."),
    (64, 64, "Spore Cave", "2D6x10", "On a double 1, its worker falls sick until he rolls 4+."),
    (65, 65, "Archeotech Hoard", "2D6x10", "Up to 6 dice, but any double leaves Old Ruins."),
    (66, 66, ANY, "", "Pick any other territory."),
)
INCOMES = {name: income for _, _, name, income, _ in LANDS if income}
REMINDERS = {name: also for _, _, name, _, also in LANDS if also}
TABLE = Table(
    "",
    "Territory",
    D66,
    tuple(Row(low, high, Result(slug(name), name, also)) for low, high, name, _, also in LANDS),
)


def founding_rolls(now: Situation) -> Iterator[Plan]:
    if now.warband.founding and not now.warband.territories:
        yield Plan("territories", "Five territories", optional=True)


def first_territories(_scene: Scene) -> Procedure:
    """Every die comes before any choice, so that one tap rolls them all."""
    to_pick = 0
    for _ in range(AT_FIRST):
        name = TABLE.results[(yield roll_of(TABLE, "territory")).result].name
        if name == ANY:
            to_pick += 1
        else:
            yield Claim(name, INCOMES[name])
    options = tuple(
        Option(slug(name), name, [name, pays], f"{pays} credits. {REMINDERS.get(name, '')}")
        for name, pays in INCOMES.items()
    )
    for _ in range(to_pick):
        purpose = f"Which territory do the {ANY} give?"
        yield Claim(*(yield Choice(key="any_territory", purpose=purpose, options=options)))
