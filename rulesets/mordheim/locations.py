"""The thirty places that matching dice lead to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulesets.core.dice import D3, D6, Dice
from rulesets.core.fighters import Facts
from rulesets.core.house_rules import HouseRules
from rulesets.core.runner import Procedure, Rule, Scene
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Result, Row, Table, roll_of, slug
from rulesets.mordheim import counters, encounters
from rulesets.mordheim.finds import (
    ARTEFACTS,
    MAP,
    artefact,
    gems,
    gold,
    in_turn,
    items,
    jewel,
    maybe,
    on_a,
    read_map,
    shards,
)
from rulesets.mordheim.succession import acting_leader
from rulesets.mordheim.warbands import CULT, DEVOUT, HIRED_SWORD, SKAVEN, UNDEAD, class_of
from rulesets.mordheim.wares import MELEE, MISSILE, SHADE, category_of
from rulesets.mordheim.warriors import (
    able_heroes,
    as_facts,
    heroes_among,
)

PAIR = Dice(0, 0, 2)


@dataclass(frozen=True)
class Place:
    name: str
    text: str
    rule: Rule
    table: Table | None = None
    """The D6 table on which the place is searched, if it has one."""


def _searched(name: str, *rows: tuple[int, int, str, Rule]) -> Place:
    table = Table(
        "",
        name,
        D6,
        tuple(
            Row(low, high, Result(slug(label), label, rule=rule)) for low, high, label, rule in rows
        ),
    )

    def search(scene: Scene) -> Procedure:
        if found := table.results[(yield roll_of(table, "search")).result].rule:
            yield from found(scene)

    return Place(name, "A D6 says what is there.", search, table)


def _item(
    low: int, high: int, row_id: str, count: Dice | None = None
) -> tuple[int, int, str, Rule]:
    return (
        (low, high, f"{row_id} × {count}", items(row_id, count))
        if count
        else (low, high, row_id, items(row_id))
    )


def _gold(low: int, high: int, dice: str) -> tuple[int, int, str, Rule]:
    return low, high, f"{dice} gold crowns", gold(dice)


def _for_gold(name: str, dice: str) -> Place:
    return Place(name, f"{dice} gold crowns.", gold(dice))


TWO_HANDED = "Double-handed weapon"
PLACES = {
    (2, 1): Place(
        "Well", "A hero rolls at or under his T for a shard, or misses a battle.", encounters.well
    ),
    (2, 2): Place("Shop", "D6 gold crowns, and on a 1 a lucky charm.", encounters.shop),
    (2, 3): _searched(
        "Corpse",
        _gold(1, 2, "D6"),
        _item(3, 3, "Dagger"),
        _item(4, 4, "Axe"),
        _item(5, 5, "Sword"),
        _item(6, 6, "Light armour"),
    ),
    (2, 4): Place(
        "Straggler",
        "Skaven sell him for 2D6, the Cult's leader gains 1 experience, and Undead a "
        "Zombie. Others have one more die next time.",
        encounters.by_warband(
            encounters.promise(counters.STRAGGLER),
            {
                SKAVEN: gold("2D6"),
                CULT: encounters.leader_gains,
                UNDEAD: encounters.zombies(Dice(0, 0, 1)),
            },
        ),
    ),
    (2, 5): _searched(
        "Overturned Cart",
        (1, 2, MAP, read_map),
        _gold(3, 4, "2D6"),
        (
            5,
            6,
            "A jewelled sword and dagger",
            in_turn(items("Jewelled sword"), items("Jewelled dagger")),
        ),
    ),
    (2, 6): _for_gold("Ruined Hovels", "D6"),
    (3, 1): Place(
        "Tavern",
        "4D6 gold crowns if the leader passes an Ld test, or else D6. Undead, Sisters and "
        "Witch Hunters need no test.",
        encounters.tavern,
    ),
    (3, 2): _searched(
        "Smithy",
        _item(1, 1, "Sword"),
        _item(2, 2, TWO_HANDED),
        _item(3, 3, "Flail"),
        _item(4, 4, "Halberd", D3),
        _item(5, 5, "Lance"),
        _gold(6, 6, "2D6"),
    ),
    (3, 3): Place(
        "Prisoners",
        "The Cult's heroes share D3 experience, Undead gain D3 Zombies, and Skaven 3D6 gold "
        "crowns. Others have 2D6, and a free henchman.",
        encounters.by_warband(
            in_turn(gold("2D6"), encounters.promise(counters.FREED)),
            {
                CULT: encounters.shared_experience(D3),
                UNDEAD: encounters.zombies(D3),
                SKAVEN: gold("3D6"),
            },
        ),
    ),
    (3, 4): _searched(
        "Fletcher",
        _item(1, 2, "Short bow", D3),
        _item(3, 3, "Bow", D3),
        _item(4, 4, "Long bow", D3),
        _item(5, 5, "Hunting arrows"),
        _item(6, 6, "Crossbow", D3),
    ),
    (3, 5): _for_gold("Market Hall", "2D6"),
    (3, 6): Place(
        "Returning a Favour",
        "A hired sword joins for the next battle, with no fee.",
        encounters.favour,
    ),
    (4, 1): _searched(
        "Gunsmith",
        _item(1, 1, "Blunderbuss"),
        _item(2, 2, "Pistol", PAIR),
        _item(3, 3, "Duelling pistol", PAIR),
        _item(4, 4, "Handgun", D3),
        _item(5, 5, "Superior blackpowder", D3),
        _item(6, 6, "Hochland long rifle"),
    ),
    (4, 2): Place(
        "Shrine",
        "3D6 gold crowns. Sisters and Witch Hunters have a weapon blessed too.",
        encounters.by_warband(
            gold("3D6"), dict.fromkeys(DEVOUT, in_turn(gold("3D6"), encounters.blessing))
        ),
    ),
    (4, 3): _for_gold("Townhouse", "3D6"),
    (4, 4): _searched(
        "Armourer",
        (1, 2, "Shield or buckler × D3", encounters.shields_or_bucklers),
        _item(3, 3, "Helmet", D3),
        _item(4, 4, "Light armour", D3),
        _item(5, 5, "Heavy armour", D3),
        _item(6, 6, "Ithilmar armour"),
    ),
    (4, 5): Place(
        "Graveyard",
        "The heroes of Sisters and Witch Hunters share D6 experience. Others may loot D6x10 "
        "gold crowns, and be hated for it.",
        encounters.by_warband(
            encounters.graves, dict.fromkeys(DEVOUT, encounters.shared_experience(D6))
        ),
    ),
    (4, 6): Place(
        "Catacombs",
        "Three warriors can come up anywhere in the next battle.",
        encounters.promise(counters.CATACOMBS),
    ),
    (5, 1): _for_gold("Moneylender's House", "D6x10"),
    (5, 2): Place(
        "Alchemist's Laboratory",
        "3D6 gold crowns, and the academic list for one hero.",
        in_turn(gold("3D6"), encounters.notes_of_an_alchemist),
    ),
    (5, 3): _searched(
        "Jewelsmith",
        (1, 2, "Quartz, worth D6x5", jewel("Quartz", "D6x5")),
        (3, 4, "An amethyst, worth 20", jewel("Amethyst", "20")),
        (5, 5, "A necklace, worth 50", jewel("Necklace", "50")),
        (6, 6, "A ruby, worth D6x15", jewel("Ruby", "D6x15")),
    ),
    (5, 4): Place(
        "Merchant's House",
        "2D6x5 gold crowns, or on a double the Freetraders' symbol.",
        encounters.merchant,
    ),
    (5, 5): Place(
        "Shattered Building",
        "D3 shards, and a wardog if the leader passes an Ld test.",
        in_turn(shards(D3), encounters.stray_dog),
    ),
    (5, 6): Place(
        "Entrance to the Catacombs", "One re-roll at every later exploration.", encounters.entrance
    ),
    (6, 1): Place(
        "The Pit", "A hero may climb in for D6+1 shards. On a 1 he dies.", encounters.pit
    ),
    (6, 2): Place(
        "Hidden Treasure",
        "5D6x5 gold crowns, with a chance of shards, a relic, heavy armour, gems, an Elven "
        "cloak, a holy tome and an artefact.",
        in_turn(
            on_a(4, "Wyrdstone", shards(D3)),
            gold("5D6x5"),
            maybe(5, "Holy or unholy relic"),
            maybe(5, "Heavy armour"),
            on_a(4, "Gems", gems),
            maybe(5, "Elven cloak"),
            maybe(5, "Holy tome"),
            on_a(5, "An artefact", artefact),
        ),
    ),
    (6, 3): _searched(
        "Dwarf Smithy",
        _item(1, 1, TWO_HANDED, D3),
        _item(2, 2, "Heavy armour", D3),
        _item(3, 3, "Gromril weapon (Axe)"),
        _item(4, 4, "Gromril weapon (Club, mace or hammer)"),
        _item(5, 5, f"Gromril weapon ({TWO_HANDED})"),
        _item(6, 6, "Gromril armour"),
    ),
    (6, 4): Place(
        "Slaughtered Warband",
        "3D6x5 gold crowns and D6 daggers, with a chance of armour, a map, halberds, "
        "swords, shields, bows and helmets.",
        in_turn(
            gold("3D6x5"),
            maybe(4, "Light armour", D3),
            maybe(5, "Heavy armour"),
            items("Dagger", D6),
            on_a(4, MAP, read_map),
            maybe(5, "Halberd", D3),
            maybe(3, "Sword", D3),
            maybe(2, "Shield", D3),
            maybe(4, "Bow", D3),
            maybe(2, "Helmet", D3),
        ),
    ),
    (6, 5): Place(
        "Fighting Arena",
        "A training manual, to study or to sell for 100 gold crowns.",
        items("Training manual"),
    ),
    (6, 6): _searched(
        "Noble's Villa",
        _gold(1, 2, "D6x10"),
        _item(3, 4, SHADE, D6),
        (5, 6, "An artefact", artefact),
    ),
}
"""By how many dice match, and the face that they show."""
BY_NAME = {place.name: place for place in PLACES.values()}


def plan(now: Situation, rules: HouseRules, waits: str) -> Iterator[Plan]:
    for name in now.recall("place"):
        warband, leader = now.warband, acting_leader(now, rules)
        heroes = [
            hero
            for hero in heroes_among(rules, warband.present)
            if hero.key not in now.left_early()
        ]
        facts = {
            "place": name,
            "faction": warband.faction,
            "heroes": as_facts(heroes),
            "able": [hero.key for hero in able_heroes(now, rules)],
            "leader": leader and leader.key,
        }
        step = Plan("location", name, None, facts, slug(name), waits=waits)
        yield (
            replace(step, facts={**facts, **_facts_of_place(now, rules, name)})
            if now.pending([step])
            else step
        )


def _facts_of_place(now: Situation, rules: HouseRules, name: str) -> Facts:
    """The facts that only one place or two need."""
    warband = now.warband
    match name:
        case "Returning a Favour":
            had = {fighter.type for fighter in warband.members}
            swords = (
                kind.row_id
                for kind in rules.types_for(warband.faction)
                if class_of(kind) == HIRED_SWORD
            )
            return {"for_hire": [row_id for row_id in swords if row_id not in had]}
        case "Shrine":
            holders = [(hero.name, hero.items) for hero in heroes_among(rules, warband.present)]
            return {
                "weapons": [
                    (item.key, f"{item.name} ({holder})")
                    for holder, held in (*holders, ("in the stash", now.battle.mustered.stash))
                    for item in held
                    if category_of(rules.armoury, item) in (MELEE, MISSILE) and not item.offsets
                ]
            }
        case "Graveyard":
            return {"has_looted": counters.GRAVEYARD.name in warband.counters}
        case "Entrance to the Catacombs":
            return {"has_entrance": counters.ENTRANCE.name in warband.counters}
        case "Hidden Treasure" | "Noble's Villa":
            owned = (
                *warband.stash,
                *(item for fighter in warband.fighters for item in fighter.items),
            )
            brought = (slug(item.row_id) for item in owned if item.acquired < now.battle.began)
            seen = {*map(str, now.taken_elsewhere("artefact")), *brought}
            return {"artefacts": sorted(seen & rules.table(ARTEFACTS.id).results.keys())}
    return {}


def visit(scene: Scene) -> Procedure:
    yield from BY_NAME[scene.facts["place"]].rule(scene)
