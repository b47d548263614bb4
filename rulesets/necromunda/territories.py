"""The territories: the table of them, a new gang's rolls on it, and what they do besides paying."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core.dice import D66
from rulesets.core.effects import Bargain, Become, Claim, Rework, Track
from rulesets.core.features import Land, Territories
from rulesets.core.fighters import Territory, Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.notes import Note
from rulesets.core.procedures import one_more_miner, thing_from
from rulesets.core.questions import Choice, Option
from rulesets.core.runner import Procedure, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import (
    TERRITORY,
    Result,
    Row,
    Table,
    Verb,
    d6_table,
    ids_for,
    roll_of,
    slug,
)
from rulesets.necromunda import switches
from rulesets.necromunda.gang import MINER

STARTING_TERRITORIES = 5
ANY, SETTLEMENT, OLD_RUINS, MINE = "Green Hivers", "Settlement", "Old Ruins", "Mine Workings"
LANDS = (
    (11, 11, "Chem Pit", "2D6", "On a 12 it pays nothing, and its worker causes Fear for life."),
    (12, 16, "Old Ruins", "10", ""),
    (21, 25, "Slag", "15", ""),
    (26, 26, "Mineral Outcrop", "D6x10", ""),
    (31, 35, "Settlement", "30", "After each battle, a free {juve} may join on a 6."),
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
    (65, 65, "Archeotech Hoard", "2D6x10", "Up to 6 dice, but any double leaves {ruins}."),
    (66, 66, ANY, "", "Pick any other territory."),
)
REMINDERS = {slug(name): also for _, _, name, _, also in LANDS}
SHIPPED = {
    slug(name): Land(name, income, also.format(juve="juve", ruins=OLD_RUINS))
    for _, _, name, income, also in LANDS
}
TABLE = Table(
    "territories",
    "Territory",
    D66,
    tuple(
        Row(low, high, Result(id_, name, SHIPPED[id_].reminder, does=income and f"Pays {income}."))
        for id_, (low, high, name, income, _) in zip(SHIPPED, LANDS, strict=True)
    ),
    names=TERRITORY,
    pays=True,
)
SPORES = d6_table(
    "Spore sickness",
    (1, 3, "sick", "Still sick"),
    (4, 6, "well", "Recovers"),
    switch=switches.TERRITORIES,
)


def newcomers(rules: HouseRules) -> Table:
    juve = rules.type_index.name_for("Juve").lower()
    rows = (1, 5, "nobody", "Nobody joins"), (6, 6, "juve", f"A {juve} offers to join")
    return d6_table(rules.lands.name_for(SETTLEMENT), *rows, switch=switches.TERRITORIES)


def reminder(rules: HouseRules, row_id: str, text: str) -> str:
    """A territory's reminder. Unless the group has written its own, it has today's names."""
    if (id_ := slug(row_id)) not in SHIPPED or text != SHIPPED[id_].reminder:
        return text
    juve, ruins = rules.type_index.name_for("Juve"), rules.lands.name_for(OLD_RUINS)
    return REMINDERS[id_].format(juve=juve.lower(), ruins=ruins)


def _land(result: Result, known: Land | None = None) -> Land:
    """The territory for a result. What a group's row leaves out is as `known`, or as built in."""
    usual = known or SHIPPED.get(slug(result.row_id), Land(result.name, "0", ""))
    if not result.own:
        return usual
    pays = next((str(deed.amount) for deed in result.deeds if deed.verb is Verb.CREDITS), "")
    return Land(result.name, pays or usual.income, result.text or usual.reminder, result.kept_id)


def listed(rules: HouseRules) -> list[Land]:
    results = rules.table(TABLE.id).results.values()
    lands = (_land(result) for result in results if not any(deed.table for deed in result.deeds))
    return [
        replace(land, reminder=reminder(rules, land.row_id, land.reminder))
        for land in lands
        if land.income
    ]


TERRITORIES = Territories(listed, "territories", worked_by="income")


def turned_into(rules: HouseRules, key: int, row_id: str) -> Territory:
    land = TERRITORIES.get(rules, row_id) or SHIPPED[slug(row_id)]
    return rules.lands.current(Territory(key, row_id, land.income))


def held(gang: Warband, rules: HouseRules, row_id: str) -> list[Territory]:
    """The gang's territories with this id, where territories have their effects."""
    on = rules[switches.TERRITORIES]
    return [land for land in gang.territories if on and land.has_id(row_id)]


def founding_rolls(now: Situation) -> Iterator[Plan]:
    if now.warband.founding and not now.warband.territories:
        yield Plan("territories", "Five territories", optional=True)


def first_territories(scene: Scene) -> Procedure:
    """Roll a new gang's territories. All the dice come before any choice, so one tap rolls them."""
    to_pick = 0
    for _ in range(STARTING_TERRITORIES):
        result = scene.rules.lands.identified((yield from thing_from(scene, TABLE.id)))
        if (land := _land(result, TERRITORIES.get(scene.rules, result.row_id))).income:
            yield Claim(land.name, land.income, land.kept_id)
        else:
            to_pick += 1
    lands = listed(scene.rules) or [SHIPPED[slug(OLD_RUINS)]]
    ids = ids_for(land.row_id for land in lands)
    options = tuple(
        Option(
            ids[land.row_id],
            land.name,
            [land.row_id, land.income],
            f"{land.income} credits. {land.reminder}",
        )
        for land in lands
    )
    for _ in range(to_pick):
        purpose = f"Which territory do the {scene.rules.lands.name_for(ANY)} give?"
        picked = yield Choice(key="any_territory", purpose=purpose, options=options)
        yield scene.rules.lands.current(Claim(*picked))


def settlements(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for land in held(now.warband, rules, SETTLEMENT):
        yield Plan("settlement", land.name, mark=land.key, waits=waits)


def newcomer(scene: Scene) -> Procedure:
    table = newcomers(scene.rules)
    if (yield roll_of(table, "settlement")).result == "juve":
        yield scene.rules.type_index.current(Bargain("Juve", 0, recruit=True))
    else:
        yield Note(f"Nobody joins from the {table.title}")


def sick(gang: Warband) -> Iterator[Plan]:
    """Plan each sick fighter's one roll for a battle: in its briefing, or else afterwards."""
    for fighter in gang.present:
        if fighter.tracks.get("spores"):
            yield Plan("spores", SPORES.title, fighter.key, mark="spores")


def spore_sickness(_scene: Scene) -> Procedure:
    if (yield roll_of(SPORES, "spores", is_check=True)).result == "well":
        yield Track({"spores": None}, "Over the spore sickness")
    else:
        yield Note("Still sick from the spores")


def put_to_work(scene: Scene) -> Procedure:
    mine = yield from one_more_miner(scene, held(scene.now.warband, scene.rules, MINE))
    yield Rework(mine.row_id, mine, f"{mine.name} now adds {mine.labourers} to its die")
    yield Become(MINER.name, MINER.kit)
