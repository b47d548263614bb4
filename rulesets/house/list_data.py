"""A campaign's two lists as data. They are stored, and shared, among its tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec

from rulesets.core import lists
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Facts
from rulesets.core.game import Game
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import Cells, ListColumn
from rulesets.core.tables import slug

ARMOURY, TYPES = "armoury", "types"
MOST_ROWS = {ARMOURY: 500, TYPES: 50}
LISTS = tuple(MOST_ROWS)


def title_of(game: Game, list_id: str) -> str:
    return "Armoury" if list_id == ARMOURY else f"{game.words.fighter.capitalize()} types"


def columns_of(game: Game, list_id: str) -> Sequence[ListColumn]:
    return lists.WARE_COLUMNS if list_id == ARMOURY else lists.type_columns(game.stats)


def read_list(game: Game, list_id: str, data: object) -> Any:
    """An `Armoury`, or types by name, from untrusted data."""
    try:
        given = msgspec.convert(data, dict[str, list[dict[str, str | int]]])["rows"]
    except (msgspec.ValidationError, KeyError):
        raise RuleError(f"{title_of(game, list_id)} needs a list of rows, each of texts.") from None
    if len(given) > MOST_ROWS[list_id]:
        raise RuleError(f"{title_of(game, list_id)} has at most {MOST_ROWS[list_id]} rows.")
    rows = [{name: text for name in row if (text := str(row[name]).strip())} for row in given]
    if unknown := set().union(*rows) - {each.name for each in columns_of(game, list_id)}:
        raise RuleError(f"There is no column called “{min(unknown)[:40]}”.")
    if list_id == ARMOURY:
        return lists.read_armoury(rows, game.stats)
    return lists.read_types(rows, game.stats, game.types)


def rows_of(rules: HouseRules, list_id: str) -> list[Cells]:
    if list_id == ARMOURY:
        return lists.write_armoury(rules.armoury, rules.game.stats)
    return lists.write_types(rules.types)


def own_lists(rules: HouseRules) -> list[str]:
    return [id_ for id_ in LISTS if getattr(rules, f"own_{id_}") is not None]


def checked(game: Game, list_id: str, data: object) -> Facts:
    """The same list, as Aftermath would write it."""
    read = read_list(game, list_id, data)
    rules = HouseRules(game, **{f"own_{list_id}": read})
    return {"rows": rows_of(rules, list_id)}


def key_of_row(row: Cells) -> str:
    return f"{slug(row.get('name', ''))}.{slug(row.get('mode', ''))}"


def merged(list_id: str, rows: Sequence[Cells], changes: Sequence[Cells]) -> list[Cells]:
    """Each change adds a row, or sets the cells that it has in the row of its name and mode.

    An item's modes share what is not their profile, so a price needs no mode.
    """
    if len(changes) > MOST_ROWS[list_id]:
        raise RuleError(f"That list has at most {MOST_ROWS[list_id]} rows.")
    found = {key_of_row(row): dict(row) for row in rows}
    own = {*lists.PROFILE, "keywords"} if list_id == ARMOURY else set()
    for key, times in Counter(map(key_of_row, changes)).items():
        if times > 1:
            name = next(each.get("name") for each in reversed(changes) if key_of_row(each) == key)
            raise RuleError(f"{name or 'An empty name'} is there twice.")
    for change in changes:
        shared = {name: cell for name, cell in change.items() if name not in {*own, "name"}}
        name, key = slug(change.get("name", "")), key_of_row(change)
        namesakes = [row for key, row in found.items() if key.startswith(f"{name}.")]
        for row in namesakes:
            row.update(shared)
        if not namesakes or any(change.get(each) for each in own) or key in found:
            blank = {"learns": "yes"} if list_id == TYPES else {}
            spelt = {"name": namesakes[0]["name"]} if namesakes else {}
            found[key] = {**blank, **found.get(key, {}), **change, **spelt}
    return list(found.values())


def differences(was: Sequence[Cells], now: Sequence[Cells]) -> str:
    before, after = ({key_of_row(row): row for row in rows} for rows in (was, now))
    groups = {
        "added": [row for key, row in after.items() if key not in before],
        "changed": [row for key, row in after.items() if before.get(key, row) != row],
        "removed": [row for key, row in before.items() if key not in after],
    }
    return "; ".join(
        f"{did} {', '.join(dict.fromkeys(row['name'] for row in rows))}"
        for did, rows in groups.items()
        if rows
    )
