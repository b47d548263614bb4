"""A campaign's own version of a game: its settings, and the tables that it rolls on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulesets.core.fighters import Facts
from rulesets.core.game import Game
from rulesets.core.tables import Result, Table


@dataclass(frozen=True)
class HouseRules:
    game: Game
    settings: Facts = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Those that take the place of the game's."""

    def __getitem__(self, name: str) -> Any:
        return self.settings.get(name, self.game.settings[name].default)

    def table(self, table_id: str) -> Table:
        return self.tables.get(table_id) or self.game.tables[table_id]

    @property
    def own_results(self) -> list[Result]:
        found = (result for table in self.tables.values() for result in table.results.values())
        return [result for result in found if result.own]
