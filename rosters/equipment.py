"""Items in a cell: `Boltgun (35), Knife`."""

import re
from collections.abc import Iterator
from itertools import repeat

from rosters import notation
from rosters.limits import short_name
from rosters.numbers import digits_in, whole
from rosters.roster import Equipment, Unclear
from rosters.spelling import excerpt, key, phrase
from rulesets.core.fighters import Item
from rulesets.core.ruleset import Ruleset


def read_equipment(cell: str, game: Ruleset) -> Iterator[Equipment]:
    whole_names = notation.keep_whole(cell, (ware.name for ware in game.armoury.wares))
    for entry in notation.entries(whole_names):
        yield from repeat(*read_item(entry, game))


def read_item(entry: str, game: Ruleset) -> tuple[Equipment, int]:
    """Reads an item and its count, which may precede it or follow any part. A price is for one."""
    rest, outer = notation.counted(entry)
    head, notes, modifiers = notation.read_details(rest, ("implant", "offsets"), game)
    head, middle = notation.counted(head)
    name, cost = _priced(head, game)
    name, inner = _counted_name(name, game)
    kind = key(notes.get("implant", ""))
    if kind and kind not in game.implants:
        raise Unclear(f"{game.name} has no implant of the kind {excerpt(kind)}.")
    offsets = short_name(notes.get("offsets", ""))
    item = Equipment(notation.unquote(name), cost, kind, modifiers, offsets)
    return item, outer * middle * inner


def _counted_name(name: str, game: Ruleset) -> tuple[str, int]:
    """Splits a name from its count. `2 Swords` has a count, where the armoury has a sword."""
    what, count = notation.headcount(name)
    ware = what != name and game.armoury.find(phrase(what))
    is_plural = ware and not game.armoury.find(what) and not game.armoury.find(name)
    return (ware.name, count) if ware and is_plural else notation.counted(name)


def _priced(entry: str, game: Ruleset) -> tuple[str, int]:
    """Splits an entry into its name and the price in its last brackets, or 0 if it has none."""
    for pair in ("()", "[]"):
        name, price = notation.last_bracket(entry, pair)
        # `Rope (12")` gives a length, and `Mesh armour (5+)` a save.
        is_price = digits_in(price, game) and not re.search(r"""^\+|[+"”″'’]$""", price)
        if is_price or re.fullmatch(r"\d+ ?\+ ?\d*[dD]6|\d+[.,]\d+", price):
            return name, whole(price, f"The cost of {excerpt(name)}", game) or 0
    return entry, 0


def write_item(item: Equipment | Item, game: Ruleset) -> str:
    cost = f" ({item.cost})" if item.cost else ""
    notes = {"implant": item.kind, "offsets": item.offsets}
    return notation.quote(item.name) + cost + notation.write_details(notes, item.modifiers, game)
