"""What each value in a journal may look like. A shape is a test of one value."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import date, datetime
from typing import Any

from django.db import models

from campaign.journal.format import kind_of
from campaign.models import Entry
from campaign.models.base import SPAN
from recovery.captives.deals import CALL_OFF, FATES
from rulesets.core.dice import MOST_SIDES, Dice
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Status
from rulesets.core.limits import LONGEST_NAME, LONGEST_NOTE
from rulesets.core.parts import Field
from rulesets.core.ruleset import Ruleset
from rulesets.house.table_data import read_table

Shape = Callable[[Any], object]

LARGEST_TOTAL = 10**15
LONGEST_TEXT = 2 * LONGEST_NOTE  # A note, and the sentence that quotes it.
LONGEST_SUMMARY = 200_000  # An entry's text may list a whole table, or a whole stash.
DEEPEST = 16
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
CHANCE = re.compile(r"\d{1,40}(/[1-9]\d{0,40})?", re.ASCII)


def whole(least: int = 0, most: int = SPAN) -> Shape:
    return lambda value: type(value) is int and least <= value <= most


def text(longest: int = LONGEST_TEXT) -> Shape:
    return lambda value: type(value) is str and len(value) <= longest


def flag(value: Any) -> bool:
    return type(value) is bool


def one_of(allowed: Collection[Any]) -> Shape:
    return lambda value: type(value) in (str, int) and value in allowed


def either(*shapes: Shape) -> Shape:
    return lambda value: any(shape(value) for shape in shapes)


def maybe(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def list_of(shape: Shape, most: int = SPAN) -> Shape:
    return lambda value: type(value) is list and len(value) <= most and all(map(shape, value))


def dict_of(names: Shape, shape: Shape) -> Shape:
    return lambda value: (
        type(value) is dict and all(map(names, value)) and all(map(shape, value.values()))
    )


def some_of(parts: Mapping[str, Shape], others: Shape = lambda _: False) -> Shape:
    return lambda value: (
        type(value) is dict and all(parts.get(name, others)(each) for name, each in value.items())
    )


def all_of(**parts: Shape) -> Shape:
    fits = some_of(parts)
    return lambda value: fits(value) and len(value) == len(parts)


def storable(value: Any, depth: int = 0) -> bool:
    """JSON that both databases keep exactly as it is."""
    if isinstance(value, str):
        return not UNSTORABLE.search(value)
    if isinstance(value, list | dict):
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return depth < DEEPEST and all(storable(part, depth + 1) for part in parts)
    return value is None or (isinstance(value, int) and abs(value) <= LARGEST_TOTAL)


def moment(value: Any) -> bool:
    at = datetime.fromisoformat(value)
    return at.tzinfo is not None and 1900 < at.year < 9000


def dice(value: Any) -> bool:
    try:
        return str(Dice.parse(value)) == value and len(value) <= 20
    except RuleError:
        return False


def _odds(value: Any) -> bool:
    return bool(list_of(text())(value) and len(value) == 4 and CHANCE.fullmatch(value[3]))


class Shapes:
    """The shapes of one game's fields, given the rows and entries that have come so far."""

    def __init__(self, game: Ruleset, kinds: Mapping[int, str], number: Shape) -> None:
        self._game, self._kinds, self._number = game, kinds, number
        self._special = self._of_fighters() | self._of_play()

    def key(self, *kinds: str) -> Shape:
        return lambda value: type(value) is int and self._kinds.get(value) in kinds

    def of(self, kind: str, field: "models.Field[Any, Any]") -> Shape:
        shape = self._special.get(f"{kind}.{field.name}") or self._of_column(field)
        return maybe(shape) if field.null else shape

    def _of_column(self, field: "models.Field[Any, Any]") -> Shape:
        if field.is_relation:
            target: Any = field.related_model
            return self._number if target is Entry else self.key(kind_of(target))
        if field.choices:
            return one_of({field.get_default(), *dict(field.flatchoices)})
        shapes: dict[str, Shape] = {
            "BooleanField": flag,
            "CharField": text(field.max_length or 0),
            "TextField": text(),
            "DateField": lambda value: type(value) is str and date.fromisoformat(value),
            "SmallIntegerField": whole(-32_767, 32_767),
            "PositiveSmallIntegerField": whole(0, 32_767),
            "IntegerField": whole(-SPAN),
            "PositiveIntegerField": whole(),
            "BigIntegerField": whole(-LARGEST_TOTAL, LARGEST_TOTAL),
            "PositiveBigIntegerField": whole(0, LARGEST_TOTAL),
        }
        return shapes[field.get_internal_type()]

    def _entered(self, fields: Mapping[str, Field]) -> dict[str, Shape]:
        def shape_of(field: Field) -> Shape:
            return {
                "flag": flag,
                "count": whole(0, field.most),
                "choice": one_of(field.choices),
                "tally": list_of(one_of(field.choices), field.most),
                "enemy": self.key("warband"),
                "attacker": self.key("warband", "fighter"),
            }[field.kind]

        return {name: shape_of(field) for name, field in fields.items()}

    def _of_fighters(self) -> dict[str, Shape]:
        game, name = self._game, text(LONGEST_NAME)
        amount = whole(-SPAN)
        base = all_of(**dict.fromkeys(game.stats, amount))
        modifiers = dict_of(one_of(game.stats), amount)
        # Play can take a count past what may be typed in. The rehearsal tries a game's own tracks.
        traits = {n: flag if each.kind == "flag" else whole() for n, each in game.traits.items()}
        tracks = some_of(
            traits | {"misses": whole(), "fresh_experience": whole(-SPAN)},
            others=either(flag, whole(), dict_of(name, whole()), list_of(some_of({}, storable))),
        )
        condition = all_of(
            **dict.fromkeys(("name", "label", "text", "about"), text()),
            target=maybe(whole()),
            modifiers=modifiers,
            day=maybe(whole()),
        )
        item = all_of(
            **dict.fromkeys(("name", "kind", "offsets"), text()),
            key=self.key("item"),
            cost=whole(),
            modifiers=modifiers,
            acquired=whole(),
        )
        fighter = all_of(
            **dict.fromkeys(("key", "experience", "cost"), whole()),
            name=name,
            type=one_of({"", *game.types}),
            base=either(base, all_of()),
            status=one_of(list(Status)),
            captor=maybe(self.key("warband")),
            tracks=tracks,
            conditions=list_of(condition),
            items=list_of(item),
        )
        return {
            "fighter.type": one_of(game.types),
            "fighter.status": one_of(list(Status)),
            "fighter.base": base,
            "fighter.tracks": tracks,
            "condition.modifiers": modifiers,
            "item.modifiers": modifiers,
            "territory.income": dice,
            "side.before": dict_of(re.compile("[0-9]{1,9}").fullmatch, tracks),
            "step.snapshot": all_of(fighter=fighter, facts=some_of({}, storable)),
        }

    def _of_play(self) -> dict[str, Shape]:
        game = self._game
        settings = {
            name: maybe(shape) if game.settings[name].default is None else shape
            for name, shape in self._entered(game.settings).items()
        }
        ending = all_of(
            credits_to=one_of(("captor", "owner")), fates=dict_of(text(), one_of(FATES))
        )
        faces = list_of(whole(1, MOST_SIDES), 100)
        return {
            "campaign.ruleset": one_of([game.id]),
            "rules.settings": some_of(settings),
            "rules.tables": lambda tables: all(read_table(game, *each) for each in tables.items()),
            "side.fit": list_of(self.key("fighter")),
            "line.facts": some_of(self._entered(game.report_fields)),
            "step.line": self.key("line"),
            "step.notes": list_of(text(LONGEST_SUMMARY)),
            "step.memo": dict_of(text(), either(flag, whole(-SPAN), text())),
            "answer.faces": faces,
            "answer.value": storable,
            "deal.captives": list_of(self.key("fighter")),
            "deal.proposal": lambda value: value == CALL_OFF or ending(value),
            "roll.step": self.key("step"),
            "roll.dice": dice,
            "roll.sides": whole(2, MOST_SIDES),
            "roll.faces": faces,
            "roll.table": one_of({"", *game.tables}),
            "roll.odds": list_of(_odds),
            "roll.changed": list_of(text(LONGEST_SUMMARY)),
        }
