"""What a fighter's type gives them for nothing."""

import re
from collections.abc import Iterable

from rulesets.core.armoury import Armoury
from rulesets.core.fighters import Item
from rulesets.core.names import name_key
from rulesets.core.parts import FighterType


def free_kit(kind: FighterType, armoury: Armoury) -> list[Item]:
    return [armoury.current(Item(0, row_id)) for row_id in kind.free_kit]


def free_among(kind: FighterType, items: Iterable[Item]) -> set[int]:
    """The positions of the items that came with the type: the first unpriced ones of each id."""
    owed, found = list(map(_letters, kind.free_kit)), set()
    for position, item in enumerate(items):
        if not item.cost and _letters(item.row_id) in owed:
            owed.remove(_letters(item.row_id))
            found.add(position)
    return found


def _letters(name: str) -> str:
    return re.sub("[_+-]", "", name_key(name))


def beyond_free_kit(kind: FighterType, items: Iterable[Item]) -> list[Item]:
    free = free_among(kind, items := list(items))
    return [item for position, item in enumerate(items) if position not in free]
