"""The armoury, and what its own columns say."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rulesets.core.armoury import Armoury, Ware
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Item
from rulesets.core.lists import (
    ALSO_CALLED,
    TYPES,
    WARES,
    Columns,
    ListColumn,
    parts_of,
    read_armoury,
    shipped_rows,
)
from rulesets.core.names import name_key
from rulesets.mordheim.profiles import STATS

MELEE, MISSILE, ARMOUR, MUTATION = "melee", "missile", "armour", "mutation"
ARTEFACT, SPECIAL = "artefact", "special"
"""The categories of what is only ever found, or comes with a hired sword."""
DAGGER, SHADE, WARDOG, BARDING = "Dagger", "Crimson Shade", "Wardog", "Barding"
SELLS_FOR = ("", "all", "nothing")

WARE_COLUMNS = (
    ListColumn("rare", "Rarity", "The roll that finds it. Empty is common.", brief=True),
    ListColumn("long", "Range", brief=True),
    ListColumn(
        "rarity_for", "Rarity for", "Exceptions, such as Undead:7; Vampire:common.", names=TYPES
    ),
    ListColumn(
        "only_for", "Only for", "The warbands, races or types that may buy it.", names=TYPES
    ),
    ListColumn("not_for", "Not for", "Those that may not.", names=TYPES),
    ListColumn(
        "lists", "Lists", "The equipment lists that have it, as in mercenary:10; undead:15."
    ),
    ListColumn("counts_as", "Counts as", "The plain item that it is carried as.", names=WARES),
    ListColumn("sells_for", "Sells for", "“all” of its value, or “nothing”. Empty is half."),
    ListColumn("rating", "Rating", "What it adds when a hero has it.", brief=True),
    ALSO_CALLED,
)
OTHER_NAMES = {
    DAGGER: "Free dagger; Knife",
    "Double-handed weapon": (
        "Two-handed weapon; Two-handed sword; Two-handed axe; Two-handed hammer; "
        "Double-handed sword; Double-handed axe; Double-handed hammer; Great weapon; Great sword"
    ),
    "Duelling pistol": "Dueling pistol",
    "Hochland long rifle": "Hunting rifle; Long rifle",
    "Throwing knives or stars": "Throwing knife",
    "Holy or unholy relic": "Holy relic; Relic",
    "Blessed water": "Holy water",
    "Rope and hook": "Rope & hook",
    "Cloven hoofs": "Cloven hooves",
}
UNUSED = ("mode", "users", "short", "hit_short", "hit_long", "damage", "ammo")
HEADINGS = ("", "Range", "S", "", "Save", "")


def pairs_in(ware: Ware, column: str) -> dict[str, str]:
    """The parts of a cell such as "mercenary:10; undead:15", by the key of each name."""
    pairs = (part.partition(":") for part in parts_of(ware.details, column))
    return {name_key(name): value.strip().casefold() for name, _, value in pairs}


def require_number(text: str, column: str, *words: str) -> None:
    if text not in ("", *words) and not (text.isascii() and text.isdigit() and len(text) < 7):
        raise RuleError(f"“{text[:20]}” under {column} is not a whole number.")


def check_ware(ware: Ware) -> Ware:
    for price in pairs_in(ware, "lists").values():
        require_number(price, "Lists")
    for rarity in pairs_in(ware, "rarity_for").values():
        require_number(rarity, "Rarity for", "common")
    require_number(ware.details.get("rating", ""), "Rating")
    if ware.details.get("sells_for", "").casefold() not in SELLS_FOR:
        raise RuleError("Sells for is “all”, “nothing” or empty.")
    return ware


def faults_in(armoury: Armoury) -> Iterator[str]:
    for ware in armoury.wares:
        if (plain := ware.details.get("counts_as")) and not armoury.get(plain):
            yield f"{ware.name} counts as “{plain}”, which the armoury lacks."


ARMOURY = read_armoury(
    [
        {**row, ALSO_CALLED.name: OTHER_NAMES.get(row["name"], "")}
        for row in shipped_rows(__package__, "armoury.csv")
    ],
    STATS,
    Columns(WARE_COLUMNS, weapon=HEADINGS, finish_ware=check_ware),
)


@lru_cache(maxsize=4096)
def plain_ware(armoury: Armoury, row_id: str) -> Ware | None:
    """What an item is carried as: a gromril sword as a sword, and so on."""
    if not (wares := armoury.behind(row_id)):
        return None
    return armoury.get(wares[-1].details.get("counts_as", "")) or wares[-1]


def category_of(armoury: Armoury, item: Item) -> str:
    ware = plain_ware(armoury, item.row_id)
    return ware.category.casefold() if ware else ""


def is_marked(ware: Ware | None, keyword: str) -> bool:
    return ware is not None and keyword in map(str.casefold, ware.modes[0].keywords)


def is_bound(armoury: Armoury, item: Item) -> bool:
    """True for a mutation or the free dagger, which never leave their bearer."""
    return (item.has_id(DAGGER) and not item.cost) or category_of(armoury, item) == MUTATION


def arms_among(armoury: Armoury, items: Iterable[Item]) -> list[Item]:
    """The weapons and armour, without the free dagger or a horse's barding."""
    return [
        item
        for item in items
        if category_of(armoury, item) in (MELEE, MISSILE, ARMOUR)
        if not (is_bound(armoury, item) or item.has_id(BARDING))
    ]


def with_id(items: Iterable[Item], row_id: str) -> list[Item]:
    return [item for item in items if item.has_id(row_id)]


def new_item(armoury: Armoury, row_id: str) -> Item:
    """A new item under today's name, even if the group has taken it out of the armoury."""
    wares = armoury.behind(row_id) or ARMOURY.behind(row_id)
    return wares[0].item(*wares[1:]) if wares else Item(0, row_id)
