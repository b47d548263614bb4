"""A campaign's own version of a game: its settings, and the tables that it rolls on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulesets.core.armoury import Armoury
from rulesets.core.fighters import Facts, Fighter
from rulesets.core.game import Game
from rulesets.core.parts import FighterType
from rulesets.core.tables import Result, Table


@dataclass(frozen=True)
class HouseRules:
    game: Game
    settings: Facts = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Those that take the place of the game's."""
    own_types: Mapping[str, FighterType] | None = None
    own_armoury: Armoury | None = None

    def __getitem__(self, name: str) -> Any:
        return self.settings.get(name, self.game.settings[name].default)

    def table(self, table_id: str) -> Table:
        return self.tables.get(table_id) or self.game.tables[table_id]

    @property
    def types(self) -> Mapping[str, FighterType]:
        return self.own_types or self.game.types

    @property
    def armoury(self) -> Armoury:
        return self.game.armoury if self.own_armoury is None else self.own_armoury

    def type_of(self, fighter: Fighter) -> FighterType:
        return self.type_named(fighter.type)

    def type_named(self, name: str) -> FighterType:
        """A fighter keeps a type that has been taken off the list."""
        return self.types.get(name) or self.game.types.get(name) or FighterType(name, {})

    @property
    def own_results(self) -> list[Result]:
        found = (result for table in self.tables.values() for result in table.results.values())
        return [result for result in found if result.own]
