"""An entry while it is being written."""

from typing import Any, TypeVar

from django.db import models

from campaign.errors import Refused
from campaign.journal.columns import columns, encode, kind_of, row_of
from campaign.journal.notices import Outbox
from campaign.journal.stamps import stamp_change
from campaign.journal.unsaved import Unsaved
from campaign.models import Battle, Campaign, Condition, GameRow, Warband, id_of, key_of
from campaign.schema import entries
from campaign.schema.checking import check_body, check_change, check_text
from campaign.schema.entries import Body, Change, Create, Part, Payment, Subject, Update
from campaign.schema.kinds import DEFAULTS, FIELDS
from campaign.schema.values import Context, Json
from rulesets.core.limits import LARGEST_SUM
from rulesets.core.ruleset import Ruleset

AnyRow = TypeVar("AnyRow", bound=GameRow)


class EntryDraft:
    """An open entry. Each change is checked, and applied to the given row and the database.

    The checks are an import's, but a key need only exist: services name rows that they have loaded.
    """

    def __init__(
        self,
        campaign: Campaign,
        game: Ruleset,
        body: Body,
        battle: Battle | None,
        outbox: Outbox,
        unsaved: Unsaved,
    ) -> None:
        self.body = body
        self.battle = battle
        self.number = body.number
        self.id = id_of(campaign.pk, body.number)
        self.notify, self.retract = outbox.notify, outbox.retract
        self.remarks: list[str] = []
        """Sentences on what a correction could not apply today. Previews repeat them."""
        self.details: list[str] = []
        """Sentences that are added to the entry's text, before the remarks."""
        self._campaign, self._unsaved = campaign, unsaved
        self._context = Context(game, body.number, lambda key, _: key <= campaign.last_key)
        self._touches: set[Subject] = set()
        self._relies: set[Subject] = set()

    def create(self, model: type[AnyRow], **values: Any) -> AnyRow:
        """Create a row. Missing fields get the model's defaults. The format's go unwritten."""
        kind = kind_of(model)
        left_out = set(FIELDS[kind]).difference(values)
        missing = (field for field in model._meta.concrete_fields if field.name in left_out)
        whole = _encoded(model, values | {field.name: field.get_default() for field in missing})
        given = {
            name: value
            for name, value in whole.items()
            if name not in DEFAULTS[kind] or value != DEFAULTS[kind][name]
        }
        self._campaign.last_key += 1
        row: AnyRow = row_of(self._campaign.pk, kind, self._campaign.last_key, given)
        _assign(row, _related(values))
        self.change(Create(kind, row.key, given), row)
        self._touch_bearer(row)
        return row

    def set(self, row: GameRow | Campaign, **values: Any) -> None:
        model = type(row)
        before = _encoded(model, {name: row.serializable_value(name) for name in values})
        after = _encoded(model, values)
        self.update(row, {name: (before[name], after[name]) for name in values})
        _assign(row, _related(values))

    def update(self, row: GameRow | Campaign, pairs: dict[str, tuple[Any, Any]]) -> None:
        """Change a row. `pairs` has each field's value before and after, in the stored format."""
        if changed := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
            self.change(change := Update(kind_of(type(row)), row.key, changed), row)
            _assign(row, columns(type(row), self._campaign.pk, change.values))
            self._touch_bearer(row)

    def pay(self, warband: Warband, amount: int) -> None:
        """Add to a purse, or with a negative amount take from it."""
        money = self._context.game.words.money
        if abs(amount) > LARGEST_SUM:
            raise Refused(f"No sum can be more than {LARGEST_SUM:,} {money}.")
        if warband.credits + amount < 0:
            raise Refused(f"{warband} has {warband.credits} {money}, and this takes {-amount}.")
        if amount:
            self.change(Payment("warband", warband.key, amount), warband)
            warband.credits += amount

    def change(self, change: Change, row: models.Model | None = None) -> None:
        check_change(self._context, change)
        self.body.changes.append(change)
        self._unsaved.add(change)
        stamp_change(self._campaign, row, change)

    def rely_on(self, *keys: int | None, part: Part = Part.WHOLE) -> None:
        """Have this entry voided with any earlier change to this part of these rows."""
        self._relies.update(Subject(key, part) for key in keys if key is not None)

    def relies_on(self, part: Part) -> bool:
        return any(subject.part == part for subject in self._relies)

    def touch(self, key: int) -> None:
        """Count this entry as a change to the whole of a row."""
        self._touches.add(Subject(key))

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    @property
    def is_empty(self) -> bool:
        body = self.body
        return not (body.changes or body.roll or body.noted or body.voids or self.remarks)

    def finish(self) -> tuple[Body, str]:
        """Check the entry, and return its body as it will be read back, and the text to store."""
        self.body.battle = self.battle.key if self.battle else None
        self.body.text = ". ".join(filter(None, [self.body.text, *self.details, *self.remarks]))
        self.body.touches = sorted(self._touches)
        self.body.relies = sorted(self._relies)
        check_text(text := entries.write(self.body))
        check_body(self._context, body := entries.read(text))
        return body, text

    def _touch_bearer(self, row: GameRow | Campaign) -> None:
        """A change to a fighter's conditions is a change to that fighter."""
        if isinstance(row, Condition):
            self.touch(key_of(row.fighter_id))


def _encoded(model: type[models.Model], values: Json) -> Json:
    return {name: encode(model, name, value) for name, value in values.items()}


def _related(values: Json) -> Json:
    return {name: value for name, value in values.items() if isinstance(value, models.Model)}


def _assign(row: models.Model, values: Json) -> None:
    for name, value in values.items():
        setattr(row, name, value)
