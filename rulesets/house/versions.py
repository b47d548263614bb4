"""House rules as a campaign stores them, so that they read the same under every release.

A game's `baseline.json` holds the settings and tables that a stored campaign has where it says
nothing. It is a stored format: add to it, and change nothing. Whatever a release ships in their
place is written into the campaigns that play by it.
"""

import json
from collections.abc import Mapping
from functools import cache, lru_cache

from rulesets.core.fighters import Facts
from rulesets.core.house_rules import HouseRules
from rulesets.core.ruleset import Ruleset
from rulesets.core.tables import Table
from rulesets.house.table_data import read_table, write_table

TableData = Mapping[str, Facts]
"""By the ids of the tables."""


def read_rules(game: Ruleset, settings: Facts, tables: TableData) -> HouseRules:
    """With today's built-in tables wherever the group has none of its own."""
    read = {id_: _table(game, id_, json.dumps(data)) for id_, data in tables.items()}
    return HouseRules(game, {**_baseline(game)["settings"], **settings}, read)


def as_shipped_then(game: Ruleset, built_in: TableData) -> TableData:
    """The built-in tables of a version that stored `built_in`, where they may not be today's."""
    changed = {*built_in, *changed_tables(game)}
    return {
        id_: data
        for id_, data in {**_baseline(game)["tables"], **built_in}.items()
        if id_ in changed
    }


@cache
def changed_tables(game: Ruleset) -> TableData:
    """Today's built-in tables, where they are not the baseline's."""
    today = {id_: write_table(table) for id_, table in game.tables.items()}
    return {id_: data for id_, data in today.items() if data != _baseline(game)["tables"].get(id_)}


def changed_defaults(game: Ruleset) -> Facts:
    """Today's default settings, where they are not the baseline's."""
    today = {name: setting.default for name, setting in game.settings.items()}
    return dict(today.items() - _baseline(game)["settings"].items())


@cache
def _baseline(game: Ruleset) -> Facts:
    return dict(json.loads(game.read("baseline.json")))


@lru_cache(maxsize=256)
def _table(game: Ruleset, table_id: str, text: str) -> Table:
    return read_table(game, table_id, json.loads(text))
