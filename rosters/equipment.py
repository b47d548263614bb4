"""Items in a cell: `Boltgun (35), Knife`."""

import re
from collections.abc import Iterator

from rosters import notation
from rosters.limits import short_name
from rosters.numbers import digits_in, whole
from rosters.roster import Equipment
from rosters.spelling import excerpt, key
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Item
from rulesets.core.ruleset import Ruleset


def read_equipment(cell: str, game: Ruleset) -> Iterator[Equipment]:
    for entry in notation.entries(cell):
        head, details = notation.read_details(entry, ("implant", "offsets"), game)
        name, cost = _priced(head, game)
        kind = key(details.notes.get("implant", ""))
        if kind and kind not in game.implants:
            raise RuleError(f"{game.name} has no implant of the kind {excerpt(kind)}.")
        offsets = short_name(details.notes.get("offsets", ""))
        yield Equipment(notation.unquote(name), cost, kind, details.modifiers, offsets)


def _priced(entry: str, game: Ruleset) -> tuple[str, int]:
    for pair in ("()", "[]"):
        name, price = notation.last_bracket(entry, pair)
        # `Rope (12")` gives a length, and `Mesh armour (5+)` a save.
        if digits_in(price, game) and not re.search(r"""^\+|[+"”″'’]$""", price):
            return name, whole(price, f"The cost of {excerpt(name)}", game) or 0
    return entry, 0


def write_item(item: Equipment | Item, game: Ruleset) -> str:
    cost = f" ({item.cost})" if item.cost else ""
    notes = {"implant": item.kind, "offsets": item.offsets}
    return notation.quote(item.name) + cost + notation.write_details(notes, item.modifiers, game)
