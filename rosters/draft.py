"""A roster as it is gathered, held to the limits at each step so that excess is refused early."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rosters import limits
from rosters.limits import at_most, short_name
from rosters.roster import Equipment, ListedFighter, Roster, Unsettled
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Condition

Belonging = Equipment | Condition | Unsettled

MOST_WARNINGS = 50


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say where in the file a refusal comes from."""
    try:
        yield
    except RuleError as error:
        raise RuleError(f"{place}: {error}") from None


class RosterDraft:
    def __init__(self) -> None:
        self.fighters: list[ListedFighter] = []
        self.stash: list[Equipment] = []
        self.warnings: dict[str, None] = {}

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None

    def enlist(self, fighter: ListedFighter) -> None:
        at_most(limits.MOST_FIGHTERS, len(self.fighters) + 1, "fighters in a roster")
        short_name(fighter.name)
        short_name(fighter.type_as_written)
        self.fighters.append(fighter)

    def give(self, belongings: Iterable[Belonging], to: int = -1) -> None:
        fighter = self.fighters[to]
        equipment, conditions = list(fighter.equipment), list(fighter.conditions)
        unsettled = list(fighter.unsettled)
        for each in belongings:
            if isinstance(each, Equipment):
                short_name(each.name)
                equipment.append(each)
            elif isinstance(each, Condition):
                conditions.append(each)
            else:
                unsettled.append(each)
            at_most(limits.MOST_ITEMS, len(equipment), "items on a fighter")
            count = len(conditions) + len(unsettled)
            at_most(limits.MOST_CONDITIONS, count, "conditions on a fighter")
        value = (fighter.cost or 0) + sum(item.cost for item in equipment)
        at_most(limits.MOST_SUM, value, "for a fighter's cost with equipment")
        self.fighters[to] = replace(
            fighter,
            equipment=tuple(equipment),
            conditions=tuple(conditions),
            unsettled=tuple(unsettled),
        )

    def store(self, items: Iterable[Equipment]) -> None:
        for item in items:
            at_most(limits.MOST_STASHED, len(self.stash) + 1, "items in the stash")
            short_name(item.name)
            self.stash.append(item)

    def finish(self) -> Roster:
        warnings = list(self.warnings)
        if (more := len(warnings) - MOST_WARNINGS) > 0:
            warnings[MOST_WARNINGS:] = [f"There are {more:,} more warnings."]
        return Roster(tuple(self.fighters), tuple(self.stash), tuple(warnings))
