"""A campaign's two lists as data. They are stored, and shared, among its tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from rulesets.core import lists
from rulesets.core.armoury import AS_WEAPON, STASH
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Facts
from rulesets.core.game import Game
from rulesets.core.house_rules import HouseRules
from rulesets.core.lists import Cells, ListColumn
from rulesets.core.names import looks_blank, name_key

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
    return f"{name_key(row.get('name', ''))}.{name_key(row.get('mode', ''))}"


def merged(list_id: str, rows: Sequence[Cells], changes: Sequence[Cells]) -> list[Cells]:
    """Each change adds a row, or sets the cells that it has in the row of its name and mode.

    An item's modes share what is not their profile. So a price needs no mode, and is given once.
    """
    _require_few_and_distinct(list_id, changes)
    found = {key_of_row(row): dict(row) for row in rows}
    own = {*lists.PROFILE, "keywords"} if list_id == ARMOURY else set()
    blank, seen = ({"learns": "yes"} if list_id == TYPES else {}), set()
    for change in changes:
        name, key = name_key(change.get("name", "")), key_of_row(change)
        namesakes = [row for other, row in found.items() if other.startswith(f"{name}.")]
        shared = {
            column: cell
            for column, cell in change.items()
            if column not in {*own, "name"} and (cell or name not in seen)
        }
        seen.add(name)
        has_profile = any(change.get(column) for column in own)
        if namesakes and has_profile and not change.get("mode") and key not in found:
            key = _only_mode(change, namesakes)
        if not namesakes or has_profile or key in found:
            first = namesakes[0] if namesakes else {**blank, "name": change.get("name", "")}
            row = found.setdefault(key, {c: cell for c, cell in first.items() if c not in own})
            row.update({column: cell for column, cell in change.items() if column in own})
            namesakes.append(row)
        for row in namesakes:
            row.update(shared)
    return list(found.values())


def _only_mode(change: Cells, namesakes: Sequence[Cells]) -> str:
    """The key of the row that a profile with no mode is for."""
    if len(namesakes) > 1 or "mode" in change:
        modes = ", ".join(row["mode"] for row in namesakes)
        raise RuleError(f"{namesakes[0]['name']} has modes ({modes}). Say which under Mode.")
    return key_of_row(namesakes[0])


def named_in(changes: Sequence[Cells], rows: Sequence[Cells]) -> list[Cells]:
    """The rows that the changes name, in that order. A name with no mode stands for them all."""
    found = {key_of_row(row): row for row in rows}
    named: dict[str, Cells] = {}
    for key in map(key_of_row, changes):
        is_whole = key.endswith(".") and key not in found
        named |= {
            at: row for at, row in found.items() if at == key or (is_whole and at.startswith(key))
        }
    return list(named.values())


def _require_few_and_distinct(list_id: str, rows: Sequence[Cells]) -> None:
    if len(rows) > MOST_ROWS[list_id]:
        raise RuleError(f"That list has at most {MOST_ROWS[list_id]} rows.")
    keys = set()
    for row in rows:
        if looks_blank(row.get("name", "")):
            raise RuleError("Give each row a name.")
        if (key := key_of_row(row)) in keys:
            raise RuleError(f"{row['name']} is there twice.")
        keys.add(key)


def require_known_users(rules: HouseRules, rows: Sequence[Cells], learnt: Iterable[str]) -> None:
    """A misspelt one would bar everybody from the item. `learnt` has the fighters' skills."""
    own = (
        row.result.name for table in rules.tables.values() if table.is_list for row in table.rows
    )
    known = set(map(name_key, [*rules.types, *rules.game.skills, *own, *learnt, *STASH, AS_WEAPON]))
    known.update(name_key(user) for ware in rules.armoury.wares for user in ware.users)
    for row in rows:
        for user in lists.users_of(row):
            if name_key(user) not in known:
                raise RuleError(
                    f"{row.get('name', '')[:40]}: “{user}” is not a type or a skill. "
                    "Mend it, or add it first."
                )


class RowChange(NamedTuple):
    did: str
    name: str
    mode: str
    cells: list[tuple[str, str, str]]
    """Each column that differs: its label, what it held, and what it holds."""


def row_changes(
    was: Sequence[Cells], now: Sequence[Cells], columns: Sequence[ListColumn] = ()
) -> Iterator[RowChange]:
    """The rows that were added, then those that were changed, then those that were removed."""
    before, after = ({key_of_row(row): row for row in rows} for rows in (was, now))
    groups = {
        "added": [row for key, row in after.items() if key not in before],
        "changed": [row for key, row in after.items() if before.get(key, row) != row],
        "removed": [row for key, row in before.items() if key not in after],
    }
    shown = [each for each in columns if each.name not in ("name", "mode")]
    for did, rows in groups.items():
        for row in rows:
            old = before.get(key_of_row(row), {})
            cells = ((each.label, old.get(each.name, ""), row.get(each.name, "")) for each in shown)
            differing = [cell for cell in cells if cell[1] != cell[2]]
            yield RowChange(did, row["name"], row.get("mode", ""), differing)


def differences(was: Sequence[Cells], now: Sequence[Cells]) -> str:
    return "; ".join(
        f"{did} {', '.join(dict.fromkeys(row.name for row in rows))}"
        for did, rows in groupby(row_changes(was, now), key=lambda row: row.did)
    )
