"""Checking a stranger's journal, entry by entry, before anything is made from it."""

from collections.abc import Mapping
from typing import Any

from aftermath.transfer import shapes
from aftermath.transfer.shapes import Shape, Shapes, list_of, text, whole
from campaign.journal import format as stored
from campaign.journal.fold import BrokenError, Fold
from campaign.models import Entry, Roll
from campaign.models.base import SPAN
from rulesets import RULESETS
from rulesets.core.ruleset import Ruleset

HIGHEST_KEY = SPAN // 2  # The campaign must be left with keys to go on with.
ROLL_FIELDS = {
    field.name: field
    for field in Roll._meta.concrete_fields
    if field.name not in {"entry", "at", "day", "actor", "behalf", "warband", "fighter", "battle"}
}
FIELDS: Mapping[str, stored.Fields] = {
    **{kind: stored.fields_of(kind) for kind in stored.KINDS},
    "roll": ROLL_FIELDS,
}
REQUIRED = {
    kind: {name for name, field in fields.items() if not (field.null or field.has_default())}
    for kind, fields in FIELDS.items()
}


class Inspection:
    """Each method raises `BrokenError` or `RuleError` where it can name the fault."""

    def __init__(self, first: stored.Body) -> None:
        self.number = 0
        self._kinds = {0: "campaign"}
        known = Shapes(_game_of(first), self._kinds, self._is_number)
        self._fields = {
            kind: {name: known.of(kind, field) for name, field in fields.items()}
            for kind, fields in FIELDS.items()
        }
        self._always: dict[str, Shape] = {
            "at": shapes.moment,
            "actor": known.key("member"),
            "action": known.of("entry", Entry._meta.get_field("action")),
            "text": text(shapes.LONGEST_SUMMARY),
        }
        self._sometimes: dict[str, Shape] = {
            **{kind: known.key(kind) for kind in ("warband", "fighter", "battle", "member")},
            **dict.fromkeys(("flags", "touches", "relies"), list_of(text(100))),
            **dict.fromkeys(("voids", "kept"), list_of(self._is_earlier)),
            "day": whole(),
            "reason": text(),
            "changes": list_of(lambda change: type(change) is list),
        }

    def before_folding(self, body: stored.Body) -> None:
        self.number += 1
        if body["v"] != stored.VERSION:
            raise BrokenError("it was written by a newer Aftermath, so upgrade this site first")
        _require(type(body["n"]) is int and body["n"] == self.number, "its number")
        if not shapes.storable(body):
            raise BrokenError("it holds a character or a number that cannot be stored")
        for operation, kind, key, _ in body.get("changes", ()):
            _require(kind in stored.KINDS and whole(0, HIGHEST_KEY)(key), "a row that it changes")
            if operation == "create":
                self._kinds.setdefault(key, kind)
        for name, shape in self._always.items():
            _require(shape(body[name]), f"its {name}")
        for name in self._sometimes.keys() & body.keys():
            _require(self._sometimes[name](body[name]), f"its {name}")
        for change in body.get("changes", ()):
            self._check_change(change, body)
        if "roll" in body:
            self._check_row("roll", body["roll"])
            _require(max(body["roll"]["faces"]) <= body["roll"]["sides"], "a face of its dice")
        flags = body.get("flags", ())
        _require("behalf" not in flags or "warband" in body, "its flags")
        _require("modifier" not in flags or _has_modifier(body), "its flags")

    def after_folding(self, body: stored.Body, fold: Fold) -> None:
        for operation, _, key, _ in body.get("changes", ()):
            if operation == "add" and not 0 <= fold.value(key, "credits") <= shapes.LARGEST_TOTAL:
                raise BrokenError("it takes a purse below zero, or past all reason")
        _require(fold.value(0, "rules_version"), "the campaign's house rules")

    def _check_change(self, change: stored.Change, body: stored.Body) -> None:
        operation, kind, key, data = change
        if operation == "create":
            self._check_row(kind, data)
            _require(kind != "battle" or body.get("battle") == key, "its battle")
        elif operation == "set":
            _require(kind != "answer" or "voids" in body, "its change to an answer")
            self._check_values(kind, {name: after for name, (_, after) in data.items()})
        else:
            _require((operation, kind, type(data)) == ("add", "warband", int), "a change")

    def _check_row(self, kind: str, values: stored.Body) -> None:
        if missing := REQUIRED[kind] - values.keys():
            raise BrokenError(f"its {kind} has no {min(missing)}")
        self._check_values(kind, values)

    def _check_values(self, kind: str, values: stored.Body) -> None:
        for name, value in values.items():
            if name not in self._fields[kind]:
                raise BrokenError(f"a journal cannot give a {kind} “{name[:40]}”")
            _require(self._fields[kind][name](value), f"its {kind}'s {name}")

    def _is_number(self, value: Any) -> bool:
        return type(value) is int and 0 < value <= self.number

    def _is_earlier(self, value: Any) -> bool:
        return self._is_number(value) and value != self.number


def _game_of(first: stored.Body) -> Ruleset:
    for operation, kind, _, data in first["changes"] if first["action"] == "campaign" else ():
        if (operation, kind) == ("set", "campaign"):
            if (name := data["ruleset"][1]) not in RULESETS:
                raise BrokenError(f"this site has no game called {name!a:.40}")
            return RULESETS[name]
    raise BrokenError("it does not start a campaign")


def _has_modifier(body: stored.Body) -> bool:
    return bool(body.get("roll", {}).keys() >= {"modifier", "modifier_reason"})


def _require(holds: object, what: str) -> None:
    if not holds:
        raise BrokenError(f"{what} is not one that Aftermath could have written")
