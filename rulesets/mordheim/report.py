"""What a battle's report asks, and what is marked while it is played."""

from dataclasses import replace

from rulesets.core.fighters import Fighter, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.parts import Field, by_name
from rulesets.core.report import Report
from rulesets.core.tabletop import Marker, RoutTest
from rulesets.mordheim.wares import WARDOG, is_marked, with_id
from rulesets.mordheim.warriors import is_hero, knows

OUT, STRUCK_DOWN = "out", "eye_of_god"
STATES = {"": "Standing", STRUCK_DOWN: "Taken by the Eye of God", OUT: "Out of action"}


def _deed(name: str, label: str, most: int = 0) -> Field:
    return Field(name, label, "count" if most else "flag", most=most, hurts=False, up_front=True)


FOR_ANYONE = (
    Field("state", "At the end", "choice", choices=STATES, up_front=True),
    Field("by", "Which warband did it", "enemy", needs="state", up_front=True),
    _deed("counters", "Wyrdstone counters held", 4),
    _deed("broke_through", "Broke through"),
)
FOR_HEROES = (
    _deed("felled", "Foes put out of action", 20),
    _deed("escaped", "First to get out"),
    _deed("chest", "Found the chest"),
    Field("used", "Used up", "tally", most=20, hurts=False),
    Field("wardogs", "Wardogs out of action", "count", most=5, hurts=False),
    Field("mounted", "Rode his mount", "flag", hurts=False),
)
FOR_A_SIDE = (
    _deed("heroes_inside", "Heroes in the building at the end", 3),
    Field("heroes_felled", "Enemy heroes put out of action", "count", most=6),
    Field("own_shards", "Shards that it began with", "count", most=3),
    Field("enemy_shards", "Shards that the enemy began with", "count", most=3),
)
"""The loot's step settles those that are not up front, which are there to be corrected."""


def _asks(rules: HouseRules, warband: Warband, fighter: Fighter, field: Field) -> Field | None:
    """A field as it is put about one warrior, who is asked only about what he has."""
    if field.name == "state" and not any(knows(own, "Eye of God") for own in warband.members):
        return replace(field, choices={state: STATES[state] for state in ("", OUT)})
    if field in FOR_ANYONE:
        return field
    if not is_hero(rules, fighter):
        return None
    if field.name == "used":
        spendable = {
            item.row_id: item.name
            for item in fighter.items
            if is_marked(rules.armoury.get(item.row_id), "one use")
        }
        return replace(field, choices=spendable) if spendable else None
    if field.name == "wardogs":
        return (
            replace(field, most=min(dogs, field.most))
            if (dogs := len(with_id(fighter.items, WARDOG)))
            else None
        )
    mounts = (is_marked(rules.armoury.get(item.row_id), "mount") for item in fighter.items)
    return field if field.name != "mounted" or any(mounts) else None


REPORT = Report(by_name([*FOR_ANYONE, *FOR_HEROES]), by_name(FOR_A_SIDE), _asks)
MARKERS = (
    Marker("knocked_down", "Knocked down"),
    Marker("stunned", "Stunned"),
    Marker("wounds", "Wounds left", "loss", stat="w"),
)
ROUT_TEST = RoutTest(
    "Rout test",
    "ld",
    lost={"state": (OUT, STRUCK_DOWN)},
    lost_word="out of action",
    on_failing="rout",
    not_while=("stunned",),
)
