"""A campaign's two lists as data. They are stored, and shared, among its tables."""

from collections.abc import Sequence
from typing import Any

import msgspec

from rulesets.core import lists
from rulesets.core.armoury import AS_WEAPON, STASH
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

    An item's modes share what is not their profile. So a price needs no mode, and is given once.
    """
    _require_few_and_distinct(list_id, changes)
    found = {key_of_row(row): dict(row) for row in rows}
    own = {*lists.PROFILE, "keywords"} if list_id == ARMOURY else set()
    blank, seen = ({"learns": "yes"} if list_id == TYPES else {}), set()
    for change in changes:
        name, key = slug(change.get("name", "")), key_of_row(change)
        namesakes = [row for other, row in found.items() if other.startswith(f"{name}.")]
        shared = {
            column: cell
            for column, cell in change.items()
            if column not in {*own, "name"} and (cell or name not in seen)
        }
        seen.add(name)
        if not namesakes or any(change.get(column) for column in own) or key in found:
            first = namesakes[0] if namesakes else {**blank, "name": change.get("name", "")}
            row = found.setdefault(key, {c: cell for c, cell in first.items() if c not in own})
            row.update({column: cell for column, cell in change.items() if column in own})
            namesakes.append(row)
        for row in namesakes:
            row.update(shared)
    return list(found.values())


def _require_few_and_distinct(list_id: str, rows: Sequence[Cells]) -> None:
    if len(rows) > MOST_ROWS[list_id]:
        raise RuleError(f"That list has at most {MOST_ROWS[list_id]} rows.")
    keys = set()
    for row in rows:
        if (key := key_of_row(row)) in keys:
            raise RuleError(f"{row.get('name') or 'An empty name'} is there twice.")
        keys.add(key)


def require_known_users(rules: HouseRules, rows: Sequence[Cells]) -> None:
    """A misspelt one would bar everybody from the item."""
    known = set(map(slug, [*rules.types, *rules.game.skills, *STASH, AS_WEAPON]))
    known.update(slug(user) for ware in rules.armoury.wares for user in ware.users)
    for row in rows:
        for user in lists.users_of(row):
            if slug(user) not in known:
                raise RuleError(
                    f"{row.get('name', '')[:40]}: “{user}” is not a type or a skill. "
                    "Mend it, or add that type first."
                )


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
