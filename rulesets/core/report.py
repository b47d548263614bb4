"""What a game's battle report asks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core.fighters import Facts, Fighter
from rulesets.core.game import Game
from rulesets.core.parts import Field


@dataclass(frozen=True)
class Report:
    fields: Mapping[str, Field]
    can_flee: bool = False
    rolls_during_battle: bool = False
    """Casualties are marked and rolled for while the battle is on."""
    wounds_restart_recovery: bool = False
    """A fighter who was treated can be hurt again, on a new line, and then recovers afresh."""
    implies: Callable[[Game, Fighter, Facts, str, Any], Facts] | None = None
    """Gives what else changes on a line when a field is given a value. It may raise to refuse."""

    def is_casualty(self, facts: Facts) -> bool:
        return any(
            facts.get(name) and field.hurts and not field.needs
            for name, field in self.fields.items()
        )

    def revise(
        self, game: Game, fighter: Fighter, facts: Facts, name: str, value: object
    ) -> dict[str, Any]:
        """The facts of a line after one field is changed."""
        implied = self.implies(game, fighter, facts, name, value) if self.implies else {}
        revised = {**facts, **implied, name: value}
        return {
            name: revised[name]
            for name, field in self.fields.items()
            if revised.get(name) and (not field.needs or revised.get(field.needs))
        }
