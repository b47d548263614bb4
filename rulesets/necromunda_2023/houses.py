"""The Houses' types of fighter, and what the game's own columns say of a type."""

from collections.abc import Iterator
from dataclasses import replace

from rulesets.core import lists
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import FACTION, Columns, ListColumn, parts_of, read_types, shipped_rows
from rulesets.core.parts import FighterType
from rulesets.necromunda_2023 import skills, wares
from rulesets.necromunda_2023.profiles import STATS

CATEGORIES = (
    "leader", "champion", "prospect", "juve", "ganger", "specialist", "brute", "pet", "hanger-on",
    "hired gun",
)  # fmt: skip
LEADER, CHAMPION, PROSPECT, JUVE, GANGER, SPECIALIST, BRUTE, PET, HANGER_ON, HIRED_GUN = CATEGORIES
PRIMARY, SECONDARY = "primary", "secondary"

TYPE_COLUMNS = (
    replace(FACTION, label="House", aliases=("gang",)),
    ListColumn("category", "Category", f"One of: {', '.join(CATEGORIES)}."),
    ListColumn(PRIMARY, "Primary skills", "Sets, with ; between."),
    ListColumn(SECONDARY, "Secondary skills", "Sets, with ; between."),
    ListColumn("most", "At most", aliases=("limit", "max"), brief=True),
    ListColumn("promotes_to", "Promotes to", "Types, with ; between.", names=lists.TYPES),
    ListColumn("note", "Note", aliases=("notes",)),
)


def category_of(kind: FighterType) -> str:
    """A type's category, or "" for one that the lists lack."""
    return kind.details.get("category", "")


def is_a(rules: HouseRules, fighter: Fighter, *categories: str) -> bool:
    return category_of(rules.type_of(fighter)) in categories


def _finish(kind: FighterType) -> FighterType:
    written = " ".join(category_of(kind).casefold().replace("-", " ").split())
    category = written.replace("hanger on", HANGER_ON)
    if category not in CATEGORIES:
        raise RuleError(f"give a category. It is one of: {', '.join(CATEGORIES)}.")
    return replace(
        kind,
        details={**kind.details, "category": category},
        leads=category == LEADER,
        usual=category == GANGER,
        learns=category not in (HANGER_ON, HIRED_GUN),
        reminder=kind.details.get("note", ""),
    )


COLUMNS = Columns(
    wares.COLUMNS,
    TYPE_COLUMNS,
    without=("fee", "works", "equips_as", "experience", "learns", "leads"),
    weapon=wares.HEADINGS,
    tidy_ware=wares.tidy,
    finish_ware=wares.check,
    finish_type=_finish,
)
TYPES = read_types(shipped_rows(__package__, "types.csv"), STATS, {}, COLUMNS)
HOUSES = list(dict.fromkeys(kind.faction for kind in TYPES.values() if kind.leads))


def sets_of(kind: FighterType, column: str) -> list[str]:
    """A type's primary or secondary sets. One that the lists lack may use any common set."""
    if not category_of(kind):
        return list(skills.COMMON_SETS)
    named = (name.capitalize() for name in parts_of(kind.details, column, ";,"))
    return [name for name in named if name in skills.TABLES]


def any_set(rules: HouseRules, kind: FighterType) -> list[str]:
    """The common sets, and those of the type's own House."""
    own = (other for other in rules.types.values() if other.faction == kind.faction)
    named = (
        name for other in own for column in (PRIMARY, SECONDARY) for name in sets_of(other, column)
    )
    return list(dict.fromkeys([*skills.COMMON_SETS, *named]))


def promotions_of(rules: HouseRules, kind: FighterType) -> list[FighterType]:
    found = map(rules.type_index.get, parts_of(kind.details, "promotes_to"))
    return [other for other in found if other]


def first_of(rules: HouseRules, house: str, category: str) -> FighterType | None:
    return next((kind for kind in rules.types_for(house) if category_of(kind) == category), None)


def notes_on(kind: FighterType) -> Iterator[str]:
    if category := category_of(kind):
        yield f"{category.capitalize()}."
    for column in (PRIMARY, SECONDARY) if category else ():
        if sets := parts_of(kind.details, column, ";,"):
            yield f"{column.capitalize()}: {', '.join(sets)}."
    if kind.reminder:
        yield kind.reminder


def faults_in(rules: HouseRules, kind: FighterType) -> Iterator[str]:
    for name in parts_of(kind.details, "promotes_to"):
        if not rules.type_index.has(name):
            yield f"{kind.name} promotes to “{name}”, which is not one of the types."
    for name in (
        name for column in (PRIMARY, SECONDARY) for name in parts_of(kind.details, column, ";,")
    ):
        if name.capitalize() not in skills.TABLES:
            yield f"{kind.name}: “{name}” is not a skill set. They are: {', '.join(skills.TABLES)}."
