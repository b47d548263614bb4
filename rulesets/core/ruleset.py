"""The questions that the product asks of a game. Each system is one subclass."""

import tomllib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from typing import Any

from rulesets.core.effects import Kit
from rulesets.core.fighters import Condition, Facts, Fighter, Status, Warband
from rulesets.core.parts import ConditionKind, Event, Field, FighterType, Stat, Terms, Words
from rulesets.core.procedures import sits_out
from rulesets.core.runner import Rule
from rulesets.core.situation import Plan, Situation
from rulesets.core.tables import Table
from rulesets.house.table_data import HouseRules
from rulesets.simulate.case import Case

ABSENT: Mapping[str, str] = {
    Status.CAPTURED: "Held captive",
    Status.DEAD: "Dead",
    Status.RETIRED: "Retired",
    Status.SOLD: "Sold",
    Status.DISMISSED: "Dismissed",
    Status.AVENGER: "An avenger",
}
COMMON_RULES: Mapping[str, Rule] = {"sits_out": sits_out}


@dataclass(frozen=True)
class Characteristic:
    stat: Stat
    base: int
    value: int
    reasons: tuple[str, ...]


class Ruleset(ABC):
    id: str
    name: str
    words: Words
    stats: Mapping[str, Stat]
    types: Mapping[str, FighterType]
    conditions: Mapping[str, ConditionKind]
    report_fields: Mapping[str, Field]
    rules: Mapping[str, Rule]

    tables: Mapping[str, Table] = {}
    settings: Mapping[str, Field] = {}
    traits: Mapping[str, Field] = {}
    """The tracks that a player may type in."""
    aliases: Mapping[str, Sequence[str]] = {}
    """What else players call a family of conditions on their rosters."""
    statuses: Sequence[Status] = (Status.ACTIVE, Status.DEAD, Status.RETIRED)
    factions: Sequence[str] = ()
    starting_credits = 0
    kit_of_the_dead = Kit.STASHED
    has_experience = False
    can_flee = False
    live_report = False
    """A fighter can be hurt, treated and hurt again while the battle is on."""
    captives: Terms | None = None
    calendar: Mapping[str, int] = {}
    """The units in which the game's date moves, in days."""
    territories: Mapping[str, str] = {}
    implants: Mapping[str, str] = {}
    """Kinds of item that do nothing until they are fitted."""

    @cached_property
    def sections(self) -> list[Facts]:
        """The rules page, from the `rules.toml` in the system's package."""
        text = files(type(self).__module__).joinpath("rules.toml").read_text("utf-8")
        return list(tomllib.loads(text)["section"])

    # Characteristics and conditions

    def kind_of(self, condition: Condition) -> ConditionKind:
        if condition.label or condition.name not in self.conditions:
            return ConditionKind(condition.name, condition.label or condition.name, in_battle=True)
        return self.conditions[condition.name]

    def label(self, condition: Condition) -> str:
        label = self.kind_of(condition).label
        return f"{label}: {condition.about}" if condition.about else label

    def text(self, condition: Condition) -> str:
        return condition.text or self.kind_of(condition).text

    def offset(self, fighter: Fighter) -> dict[int, str]:
        """The conditions that carried items make up for: position to the item's name."""
        found: dict[int, str] = {}
        for item in fighter.items:
            for position, condition in enumerate(fighter.conditions if item.offsets else ()):
                if condition.name == item.offsets and position not in found:
                    found[position] = item.name
                    break
        return found

    def as_felt(self, fighter: Fighter) -> Fighter:
        """The fighter without the conditions that are offset."""
        if not (offset := self.offset(fighter)):
            return fighter
        felt = (each for n, each in enumerate(fighter.conditions) if n not in offset)
        return replace(
            fighter,
            conditions=tuple(felt),
            items=tuple(replace(item, offsets="") for item in fighter.items),
        )

    def _modifiers(self, fighter: Fighter) -> Iterator[tuple[str, Mapping[str, int]]]:
        times: Counter[str] = Counter()
        for condition in fighter.conditions:
            kind = self.kind_of(condition)
            times[condition.family] += 1
            if kind.only_time in (None, times[condition.family]):
                yield self.label(condition), condition.modifiers or kind.modifiers
        for item in fighter.items:
            if item.modifiers and item.kind not in self.implants:
                yield item.name, item.modifiers

    def characteristics(self, fighter: Fighter) -> list[Characteristic]:
        """Base plus modifiers, raised to the floor, unless a condition fixes the value."""
        fighter = self.as_felt(fighter)
        values = dict(fighter.base)
        reasons: dict[str, tuple[str, ...]] = {}
        for label, modifiers in self._modifiers(fighter):
            for name, change in modifiers.items():
                values[name] += change
                reasons[name] = (*reasons.get(name, ()), f"{label} {change:+}")
        for condition in fighter.conditions:
            for name, value in self.kind_of(condition).fixes.items():
                values[name] = value
                reasons[name] = (f"{self.label(condition)}: held at {value}",)
        return [
            Characteristic(
                stat, fighter.base[name], max(values[name], stat.floor), reasons.get(name, ())
            )
            for name, stat in self.stats.items()
        ]

    def profile(self, fighter: Fighter) -> dict[str, int]:
        return {each.stat.name: each.value for each in self.characteristics(fighter)}

    def base_for(self, fighter: Fighter, current: Mapping[str, int]) -> dict[str, int]:
        """The base at which this fighter, injuries and all, shows the `current` values."""
        base = dict(current)
        for _label, modifiers in self._modifiers(self.as_felt(fighter)):
            for name, change in modifiers.items():
                if name in base:
                    base[name] -= change
        return {**fighter.base, **base}

    def recruit(self, fighter: Fighter, rules: HouseRules) -> Fighter:
        """Finish a newly hired fighter for whom no experience was given."""
        return fighter

    # What pages say about a fighter

    def unfit(self, fighter: Fighter) -> str:
        """Why the fighter cannot be fielded, or nothing."""
        if fighter.status in ABSENT:
            return ABSENT[fighter.status]
        if misses := fighter.tracks.get("misses"):
            return f"Misses {self.words.battles(misses)}"
        if fighter.type in self.types and not self.types[fighter.type].fights:
            return "Does not fight"
        return ""

    def tags(self, fighter: Fighter) -> list[str]:
        """A few words on the fighter's present state."""
        return []

    def reminders(self, fighter: Fighter, enemies: Sequence[Warband]) -> list[tuple[str, str]]:
        """What matters about this fighter against these enemies, as (name, rule)."""
        found = {
            self.label(condition): self.text(condition)
            for condition in self.as_felt(fighter).conditions
            if self.kind_of(condition).in_battle and self.concerns(condition, enemies)
        }
        return list(found.items())

    def concerns(self, condition: Condition, enemies: Sequence[Warband]) -> bool:
        return condition.target is None or any(
            condition.target in (enemy.key, *(fighter.key for fighter in enemy.present))
            for enemy in enemies
        )

    def body(self, fighter: Fighter) -> Mapping[str, str]:
        """For a body diagram: each part as "", "scar", "lost" or "implant"."""
        return {}

    def date(self, day: int, rules: HouseRules) -> str:
        return f"day {day}"

    def outlook(self, fighter: Fighter) -> list[Event]:
        return []

    def duty(self, fighter: Fighter) -> tuple[str, int | None]:
        """The duty that the fighter is fit for, and the day on which that next changes."""
        return "", None

    # The battle report

    def is_casualty(self, facts: Facts) -> bool:
        return any(
            facts.get(name) and field.hurts and not field.needs
            for name, field in self.report_fields.items()
        )

    def revise(self, fighter: Fighter, facts: Facts, name: str, value: object) -> dict[str, Any]:
        """The facts of a report line after one field is changed."""
        revised = {**facts, name: value}
        return {
            name: revised[name]
            for name, field in self.report_fields.items()
            if revised.get(name) and (not field.needs or revised.get(field.needs))
        }

    # Steps

    def briefing(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        """The rolls due before a battle."""
        return ()

    def recovery(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        """The steps after a battle, in order. Subclasses add theirs to these."""
        for fighter in now.warband.members:
            if now.battle.before.get(fighter.key, {}).get("misses"):
                yield Plan("sits_out", f"Sat this {self.words.battle} out", fighter.key)

    def errands(self, now: Situation, rules: HouseRules) -> Iterable[Plan]:
        """The steps that are due, or on offer, outside any battle."""
        return ()

    def rule(self, name: str) -> Rule:
        return COMMON_RULES.get(name) or self.rules[name]

    @abstractmethod
    def play(self, case: Case) -> dict[str, Any]:
        """Run one case of `aftermath simulate`, and give this system's fields of the result."""
