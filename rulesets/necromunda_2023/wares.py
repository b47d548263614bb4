"""The armoury, and what its own columns say of a ware."""

import re
from collections.abc import Iterable, Iterator

from rulesets.core.armoury import Armoury, Ware
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Item
from rulesets.core.fittings import Fitting
from rulesets.core.lists import WARES, YES, Cells, Columns, ListColumn, read_armoury, shipped_rows
from rulesets.necromunda_2023.profiles import STATS

SPECIAL, HEAVY, ARMOUR = "special weapons", "heavy weapons", "armour"
MORE_FOR_ILLEGAL = 4
BOON = Fitting("", "A territory's boon: it cannot be sold")
FREE = "boon"
"""The `offsets` of an item that a territory has given."""

COLUMNS = (
    ListColumn("rare", "Availability", "C, R9 or I9.", aliases=("rarity", "rare"), brief=True),
    ListColumn("save", "AP", aliases=("armour piercing",), brief=True),
    ListColumn("illegal", "Illegal", flag=True),
    ListColumn("slots", "Weapon slots", "1, or 2 for a bulky one. Wargear takes none.", brief=True),
    ListColumn("weapon", "Ammo for", "The weapon that it needs.", names=WARES),
    ListColumn("worn_over", "Worn with other armour", flag=True),
)
HEADINGS = ("Short", "Long", "S", "D", "AP", "Ammo")


def tidy(row: Cells) -> Cells:
    """Read an availability as the book writes it: C for common, R9 for rare, I9 for illegal."""
    if not (written := re.fullmatch(r"(?i)c|([ri]) ?([0-9]+)", row.get("rare", ""))):
        return row
    is_illegal = (written[1] or "").casefold() == "i"
    return {**row, "rare": written[2] or "", **({"illegal": "yes"} if is_illegal else {})}


def check(ware: Ware) -> Ware:
    if ware.details.get("slots", "0") not in ("0", "1", "2", "3"):
        raise RuleError("a weapon takes 1, 2 or 3 slots.")
    return ware


ARMOURY = read_armoury(
    shipped_rows(__package__, "armoury.csv"),
    STATS,
    Columns(COLUMNS, weapon=HEADINGS, tidy_ware=tidy, finish_ware=check),
)


def is_marked(ware: Ware, column: str) -> bool:
    return ware.details.get(column, "").casefold() in YES


def slots_of(ware: Ware) -> int:
    return int(ware.details.get("slots", 0))


def availability_needed(ware: Ware) -> int:
    """What a roll must reach for a ware to be had. A rare one with no number needs any roll."""
    return max(ware.rarity, ware.rare) + MORE_FOR_ILLEGAL * is_marked(ware, "illegal")


def is_armour(armoury: Armoury, item: Item) -> bool:
    return bool((ware := armoury.get(item.row_id)) and ware.category.casefold() == ARMOUR)


def with_id(items: Iterable[Item], row_id: str) -> list[Item]:
    return [item for item in items if item.has_id(row_id)]


def faults_in(armoury: Armoury) -> Iterator[str]:
    for ware in armoury.wares:
        if (weapon := ware.details.get("weapon")) and not armoury.has(weapon):
            yield f"{ware.name} is ammo for “{weapon}”, which is not in the armoury."
