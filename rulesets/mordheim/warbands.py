"""The warbands' lists of types, and what their own columns say."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from rulesets.core import lists
from rulesets.core.armoury import Armoury
from rulesets.core.errors import RuleError
from rulesets.core.house_rules import HouseRules
from rulesets.core.limits import MOST_FIGHTERS
from rulesets.core.lists import (
    FACTION,
    HIRED_BY,
    Columns,
    ListColumn,
    named_parts,
    parts_of,
    read_types,
    shipped_rows,
)
from rulesets.core.names import name_key
from rulesets.core.parts import FighterType
from rulesets.core.tables import slug
from rulesets.mordheim import wares
from rulesets.mordheim.profiles import HUMAN, RACES, STATS

MARIENBURG, CULT, WITCH_HUNTERS = "Marienburg", "Cult of the Possessed", "Witch Hunters"
SISTERS, UNDEAD, SKAVEN = "Sisters of Sigmar", "Undead", "Skaven of Clan Eshin"
DEVOUT = (SISTERS, WITCH_HUNTERS)
USUAL_GOLD, USUAL_SIZE, MOST_HEROES, LARGEST_GROUP = 500, 15, 6, 5

HERO, HENCHMAN, HIRED_SWORD, CHARACTER = CLASSES = ("hero", "henchman", "hired_sword", "special")
FLAGS = {
    "wizard": "A wizard.",
    "priest": "A priest.",
    "two_spells": "Starts with two spells.",
    "large": "A large target.",
    "may_mutate": "May buy mutations on joining.",
    "must_mutate": "Must buy a mutation on joining.",
    "never_leads": "Never leads.",
    "no_armour": "Wears no armour.",
    "no_missiles": "Uses no missile weapons.",
    "no_items": "Carries nothing.",
    "passes_ld": "Passes every Ld test.",
    "any_group_size": "Forms groups of any size.",
    "augur": "Explores with two dice, and keeps one.",
    "seeker": "Turns one exploration die by 1.",
    "cook": "Makes room for one more warrior.",
    "one_battle": "Stays for one battle.",
}
TYPE_COLUMNS = (
    replace(FACTION, label="Warband"),
    ListColumn("class", "Class", "Hero, henchman, hired sword or special."),
    ListColumn("least", "At least", aliases=("min",)),
    ListColumn("most", "At most", aliases=("max",)),
    ListColumn("fee", "Upkeep", "For each battle of a hired sword or a special character."),
    ListColumn("free_kit", "Free kit", "What each starts with, with ; between.", aliases=("kit",)),
    HIRED_BY,
    ListColumn("race", "Race"),
    ListColumn(
        "maximums",
        "Maximums",
        "Nine numbers, M to Ld. Needed once for a race that the game lacks.",
        aliases=("maximum", "racial maximums"),
    ),
    ListColumn("skills", "Skill lists", "Such as combat; speed; special."),
    ListColumn("special_skills", "Special skills", "The warband's own list, with ; between."),
    ListColumn(
        "equipment",
        "Equipment",
        "Lists or items, such as mercenary; Elf bow:35.",
        names=lists.WARES,
    ),
    ListColumn("flags", "Flags", f"Any of: {', '.join(FLAGS)}."),
    ListColumn("magic", "Magic", "The title of a table of spells."),
    ListColumn("rating", "Rating", "For a hired sword or a special character.", brief=True),
    ListColumn("keywords", "Keywords", "Reminders, with ; between."),
    ListColumn("gold", "Starting gold", "On the leader's row.", brief=True),
    ListColumn("size", "Largest warband", "On the leader's row.", brief=True),
    ListColumn(
        "hires",
        "Hired swords",
        "On the leader's row: hired swords, a warband whose it shares, or “none”. "
        "A new warband that leaves it empty may hire any of the seven.",
        names=lists.TYPES,
    ),
)
NOBODY = "none"
SHIPPED_ROWS = shipped_rows(__package__, "warbands.csv")
SHIPPED_FACTIONS = {name_key(row["faction"]) for row in SHIPPED_ROWS}
USUAL_HIRELINGS = {
    name_key(row["name"]) for row in SHIPPED_ROWS if slug(row["class"]) == HIRED_SWORD
}


def flags_of(kind: FighterType) -> list[str]:
    return [slug(flag) for flag in parts_of(kind.details, "flags", ";,")]


def class_of(kind: FighterType) -> str:
    return slug(kind.details.get("class", HERO))


def race_of(kind: FighterType) -> str:
    return kind.details.get("race", "").casefold()


def _finish_type(kind: FighterType) -> FighterType:
    """Check a type's own cells, and set what the site goes by: its groups, hiring and dagger."""
    flags, sort = flags_of(kind), class_of(kind)
    if sort not in CLASSES:
        raise RuleError("its class is hero, henchman, hired sword or special.")
    if unknown := set(flags) - {*FLAGS, "leader", "no_experience"}:
        raise RuleError(f"there is no flag “{min(unknown)[:20]}”. There are: {', '.join(FLAGS)}.")
    if lacking := [stat.label for name, stat in STATS.items() if name not in kind.stats]:
        raise RuleError(f"give its {', '.join(lacking)}.")
    for column in ("rating", "gold", "size"):
        wares.require_number(kind.details.get(column, ""), column.capitalize())
    if "maximums" in kind.details and len(_numbers(kind.details["maximums"])) != len(STATS):
        raise RuleError("Maximums takes nine numbers, such as 4 6 6 4 4 3 6 4 9.")
    maximums = zip(STATS.values(), _numbers(kind.details.get("maximums", "")), strict=False)
    if over := [stat.label for stat, most in maximums if kind.stats[stat.name] > most]:
        raise RuleError(f"its {over[0]} is above its Maximums, which run from M to Ld.")
    if kind.details.get("size", "1").strip("0") == "":
        raise RuleError("Largest warband is at least 1.")
    hired, leads = sort in (HIRED_SWORD, CHARACTER), kind.leads or "leader" in flags
    if (leads and sort != HERO) or (kind.fee and not hired):
        raise RuleError("only a hero leads, and only one who is hired has upkeep.")
    has_dagger = _lists_a_dagger(kind.details.get("equipment", "")) and not hired
    details = {**kind.details, "flags": "; ".join(flag for flag in flags if flag in FLAGS)}
    largest = MOST_FIGHTERS if "any_group_size" in flags else LARGEST_GROUP
    return replace(
        kind,
        leads=leads,
        learns=kind.learns and sort != CHARACTER and "no_experience" not in flags,
        group=largest if sort == HENCHMAN else 0,
        paid_up_front=hired,
        reminder=" ".join(
            f"{word[0].upper()}{word[1:]}." for word in parts_of(details, "keywords")
        ),
        free_kit=kind.free_kit or ((wares.DAGGER,) if has_dagger else ()),
        details={column: cell for column, cell in details.items() if cell},
    )


def _lists_a_dagger(equipment: str) -> bool:
    """True if an Equipment cell has a dagger. A list of the group's own is taken to have one."""
    return name_key(wares.DAGGER) in _prices(wares.ARMOURY, equipment) or any(
        not (price or name_key(name) in _equipment_lists(wares.ARMOURY) or wares.ARMOURY.get(name))
        for name, price in _equipment(equipment)
    )


def _finish_types(types: dict[str, FighterType]) -> dict[str, FighterType]:
    """Open each hired type to the warbands whose leaders' rows ask for it."""
    leaders = [kind for kind in types.values() if kind.leads]
    factions = {name_key(leader.faction) for leader in leaders}

    def is_hired_by(kind: FighterType, leader: FighterType) -> bool:
        if named := parts_of(leader.details, "hires"):
            return any(kind.has_id(name) or kind.is_open_to(name) for name in named)
        is_new = name_key(leader.faction) not in SHIPPED_FACTIONS
        is_for_all = not kind.hired_by and name_key(kind.faction) not in factions
        return is_for_all or (is_new and name_key(kind.row_id) in USUAL_HIRELINGS)

    def opened(kind: FighterType) -> FighterType:
        others = (leader for leader in leaders if not kind.is_open_to(leader.faction))
        more = (leader.faction for leader in others if is_hired_by(kind, leader))
        return replace(kind, also_hired_by=tuple(dict.fromkeys(more)))

    return {row_id: opened(kind) if kind.hired else kind for row_id, kind in types.items()}


def _for_export(kind: FighterType, armoury: Armoury) -> FighterType:
    """The type with its equipment item by item, unless the built-in armoury gives the same."""
    cell = kind.details.get("equipment", "")
    prices, ids = (
        _prices(armoury, cell),
        {name_key(ware.row_id): ware.row_id for ware in armoury.wares},
    )
    if prices == _prices(wares.ARMOURY, cell):
        return kind
    spelt_out = "; ".join(f"{ids[key]}:{price}" for key, price in prices.items())
    return replace(kind, details={**kind.details, "equipment": spelt_out})


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![0-9])[0-9]{1,2}(?![0-9])", text)]


@lru_cache(maxsize=256)
def _equipment_lists(armoury: Armoury) -> dict[str, dict[str, int]]:
    """The price of each ware's key, by the key of the list that has it."""
    found: dict[str, dict[str, int]] = {}
    for ware in armoury.wares:
        for name, price in wares.pairs_in(ware, "lists").items():
            found.setdefault(name, {})[name_key(ware.row_id)] = int(price or ware.price.fixed)
    return found


def _equipment(cell: str) -> list[tuple[str, str]]:
    return named_parts({"equipment": cell}, "equipment")


@lru_cache(maxsize=1024)
def _prices(armoury: Armoury, cell: str) -> dict[str, int]:
    prices: dict[str, int] = {}
    for name, price in _equipment(cell):
        wares.require_number(price, "Equipment")
        if listed := _equipment_lists(armoury).get(name_key(name)):
            prices |= listed
        elif ware := armoury.get(name):
            prices[name_key(ware.row_id)] = int(price or ware.price.fixed)
    return prices


def equipment_of(rules: HouseRules, kind: FighterType) -> Mapping[str, int]:
    """A type's equipment list: the price of each ware, by the key of its id."""
    return _prices(rules.armoury, kind.details.get("equipment", ""))


COLUMNS = Columns(
    wares.WARE_COLUMNS,
    TYPE_COLUMNS,
    without=(*wares.UNUSED, "works", "equips_as"),
    weapon=wares.HEADINGS,
    finish_ware=wares.check_ware,
    finish_type=_finish_type,
    finish_types=_finish_types,
    for_export=_for_export,
)
TYPES = {
    row_id: replace(kind, usual=bool(kind.group and kind.learns and kind.most is None))
    for row_id, kind in read_types(SHIPPED_ROWS, STATS, {}, COLUMNS).items()
}


def leader_type(rules: HouseRules, faction: str) -> FighterType | None:
    return next((kind for kind in rules.types_for(faction) if kind.leads), None)


def _on_leaders_row(rules: HouseRules, faction: str, column: str, usual: int) -> int:
    leader = leader_type(rules, faction)
    return int(leader.details.get(column, usual)) if leader else usual


def extra_gold(rules: HouseRules, faction: str) -> int:
    return _on_leaders_row(rules, faction, "gold", USUAL_GOLD) - USUAL_GOLD


def largest_size(rules: HouseRules, faction: str) -> int:
    return _on_leaders_row(rules, faction, "size", USUAL_SIZE)


def _given_maximums(rules: HouseRules, kind: FighterType) -> list[int]:
    """A type's own maximums, or those on another row of its race, or else the game's for it."""
    race = race_of(kind)
    alike = (other for other in rules.types_for(kind.faction) if race and race_of(other) == race)
    cell = next(filter(None, (other.details.get("maximums") for other in (kind, *alike))), "")
    return _numbers(cell) or list(RACES.get(race, ()))


def maximums_of(rules: HouseRules, kind: FighterType) -> dict[str, int]:
    return dict(zip(STATS, _given_maximums(rules, kind) or RACES[HUMAN], strict=True))


def faults_in(rules: HouseRules, kind: FighterType) -> Iterator[str]:
    """A sentence for each of a type's cells that names what the campaign lacks."""
    if kind.learns and not _given_maximums(rules, kind):
        yield f"{kind.name} needs Maximums, or one of these races: {', '.join(RACES)}."
    for name, _ in _equipment(kind.details.get("equipment", "")):
        wanted = rules.armoury.behind(name)
        if not (wanted or name_key(name) in _equipment_lists(rules.armoury)):
            yield f"{kind.name}: the armoury has no list or item “{name}”. Add it there first."
        elif wanted and wanted[0].price.weapon_share:
            yield (
                f"{kind.name}: {wanted[0].name} has no price of its own. For a list, add an item "
                "such as Gromril axe to the armoury, with Axe under Counts as."
            )
    known = {NOBODY, *map(name_key, rules.factions)}
    for name in parts_of(kind.details, "hires"):
        hireling = rules.type_index.get(name)
        if not kind.leads:
            yield f"{kind.name}: Hired swords belongs on the leader's row."
        elif not (name_key(name) in known or (hireling and hireling.hired)):
            yield f"{kind.name}: “{name}” is not a hired sword or a warband."
    if not (kind.hired or kind.faction):
        yield f"{kind.name} needs a warband."
    elif not (kind.hired_by or kind.hired or leader_type(rules, kind.faction)):
        yield f"{kind.faction} needs a hero who leads."


def notes_on(kind: FighterType) -> Iterator[str]:
    yield (
        class_of(kind).replace("_", " ").replace(CHARACTER, "special character").capitalize() + "."
    )
    if kind.hired and "equipment" in kind.details:
        yield f"Pick his kit from: {'; '.join(parts_of(kind.details, 'equipment'))}."
    yield from (FLAGS[flag] for flag in flags_of(kind))
    if kind.reminder:
        yield kind.reminder
