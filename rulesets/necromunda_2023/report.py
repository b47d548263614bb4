"""What a battle's report asks, its scenarios, and what is marked while it is played."""

from dataclasses import dataclass

from rulesets.core.dice import D6
from rulesets.core.features import AT_THE_TABLE, Scenario, Scenarios, switch
from rulesets.core.fighters import Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Field, Stat, by_name
from rulesets.core.report import Report
from rulesets.core.situation import Situation
from rulesets.core.tables import TableRoll, roll_of, two_way_table
from rulesets.core.tabletop import FAILED, PASSED, Marker, RoutTest
from rulesets.necromunda_2023.houses import HANGER_ON, is_a

INJURED, OUT = "injured", "out"
WEBBED, COCOONED = "webbed", "cocooned"
STATES = {"": "Standing", INJURED: "Seriously injured", OUT: "Out of action"}
WEBS = {WEBBED: "Webbed", COCOONED: "Went out on a recovery roll while webbed"}
RESULTS = {"2": "Two results", "3": "Three results", "4": "Four results"}


def _count(name: str, label: str, most: int = 20, **more: str) -> Field:
    return Field(name, label, "count", most=most, hurts=False, help=more.get("help", ""))


NAMED_COUNT = "Enemies whose own report names this fighter count by themselves."
HARM = (
    Field("state", "At the end", "choice", choices=STATES, up_front=True),
    Field("by", "Which gang did it", "enemy", needs="state", up_front=True),
    Field("attacker", "Who did it", "attacker", needs="state"),
    Field(
        "results", "More than one Out of Action result", "choice", choices=RESULTS, needs="state"
    ),
    Field("web", "Webbed", "choice", choices=WEBS, needs="state"),
)
DEEDS = (
    _count("taken_out", "Foes taken out", help=NAMED_COUNT),
    _count("leaders", "Leader or champion takedowns"),
    _count("injured", "Foes seriously injured", help="Not one whom the same activation took out."),
    _count("rallied", "Rally tests passed"),
    _count("assisted", "Assists", help="To a fighter who then recovered."),
    _count("bonus", "Other XP", 100),
)
FOR_A_SIDE = (
    Field("bottled", "Bottled out", "flag", up_front=True),
    Field("left_field", "Ended with nobody on the field", "flag", up_front=True),
    Field("reputation_won", "Reputation gained", "count", most=20, up_front=True),
    Field("reputation_lost", "Reputation lost", "count", most=20, up_front=True),
    Field("no_xp", "The scenario pays for taking part", "flag", up_front=True),
)


def _asks(rules: HouseRules, warband: Warband, fighter: Fighter, field: Field) -> Field | None:
    return field if field.hurts or rules.type_of(fighter).learns else None


REPORT = Report(
    by_name([*HARM, *DEEDS]),
    by_name(FOR_A_SIDE),
    _asks,
    rolls_during_battle=True,
    credits_attackers=True,
)

THE_TRAP = Scenario(
    "The Trap", "It gives the usual rewards. So does any scenario that you type in."
)
RESCUE = Scenario(
    "Rescue Mission", "A fight to free captives, for the usual rewards.", frees_captives=True
)
OWN_REWARDS = Scenario(
    "Own rewards",
    "Roll the scenario's rewards yourselves, and enter them as other income, reputation and XP.",
    asks=("reputation_won", "reputation_lost", "no_xp"),
)
SCENARIOS = Scenarios("", (THE_TRAP, RESCUE, OWN_REWARDS))

MARKERS = (
    Marker("pinned", "Pinned"),
    Marker("broken", "Broken"),
    Marker("wounds", "Wounds left", "loss", stat="w"),
    Marker("flesh_wounds", "Flesh wounds", "count", modifiers={"t": -1}),
    Marker("ammo", "Out of ammo", "ammo"),
)
BOTTLE_SWITCH = switch(
    "bottle_test",
    "Bottle test",
    AT_THE_TABLE,
    "The play screen says when one is due, and rolls it.",
)


@dataclass(frozen=True)
class BottleTest(RoutTest):
    """A test that fails if a D6 and the number lost come to more than the starting crew."""

    def due_at(self, crew_size: int, rules: HouseRules) -> int:
        return int(rules[self.setting])

    def words(self, stat: Stat, value: int) -> str:
        return self.name

    def roll(self, purpose: str, value: int, standing: int) -> TableRoll:
        return roll_of(two_way_table(purpose, D6, standing, PASSED, FAILED), "rout")


BOTTLE_TEST = BottleTest(
    "Bottle test",
    "cl",
    lost={"state": (INJURED, OUT)},
    lost_word="injured or out",
    on_failing="bottle out",
    setting=BOTTLE_SWITCH.name,
    sets="bottled",
)


def result_of(now: Situation) -> str:
    return "won" if now.battle.won else "drew" if now.battle.drawn else "lost"


def held_the_field(now: Situation, rules: HouseRules) -> bool:
    """True if the gang ended the battle with a fighter on the field."""
    battle = now.battle
    return not battle.facts.get("left_field") and any(
        battle.facts_of(fighter).get("state") != OUT and not is_a(rules, fighter, HANGER_ON)
        for fighter in battle.mustered.members
        if fighter.key in battle.fought
    )


def casualty_line(now: Situation, fighter: Fighter) -> int | None:
    """The key of the line that says how a fighter fell, if one does."""
    return next((line.key for line in now.battle.lines_of(fighter) if "state" in line.facts), None)
