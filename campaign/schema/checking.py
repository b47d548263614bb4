"""Holding an entry to the declarations. The writer and the import both do it with these."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, get_args

import msgspec

from campaign.errors import BrokenError
from campaign.schema.entries import LARGEST_ENTRY, Body, Change, Create, Payment
from campaign.schema.kinds import KINDS
from campaign.schema.values import Context, Holds
from rulesets.core.errors import RuleError

DEEPEST = 16


class Declared(NamedTuple):
    type: Any
    required: bool
    tests: list[Holds]


def check_change(context: Context, change: Change) -> None:
    if change.kind not in KINDS:
        raise BrokenError(f"a journal has no rows of the kind “{change.kind[:40]}”")
    if isinstance(change, Payment):
        return
    kind, values, declared = change.kind, change.values, KINDS[change.kind]
    fields, new = _fields(declared), isinstance(change, Create)
    if new and (missing := [n for n, each in fields.items() if each.required and n not in values]):
        raise BrokenError(f"its {kind} has no {missing[0]}")
    for name, value in values.items():
        if name not in fields or (not new and name in declared.settled):
            raise BrokenError(f"it cannot set “{name[:40]}” on its {kind}")
        _check(context, f"its {kind}'s {name}", fields[name], value)
    if new:
        try:
            declared.check_together(context, values)
        except msgspec.ValidationError as error:
            raise BrokenError(f"the rules cannot make sense of its {kind} ({error})") from error


def check_body(context: Context, body: Body) -> None:
    """All but its changes, in a body whose types were checked when it was read."""
    for owner, part in (("its", body), ("its roll's", body.roll)):
        for name, field in _fields(type(part)).items() if part else ():
            if field.tests:
                _check(context, f"{owner} {name}", field, getattr(part, name))
    battles = {
        each.key for each in body.changes if isinstance(each, Create) and each.kind == "battle"
    }
    agrees = {
        "its number": body.number == context.number,
        "its battle": battles <= {body.battle},
        "a face of its dice": not body.roll or max(body.roll.faces) <= body.roll.sides,
        "its flag “behalf”": "behalf" not in body.flags or body.warband,
        "its flag “modifier”": "modifier" not in body.flags or body.roll,
    }
    for what, holds in agrees.items():
        if not holds:
            raise BrokenError(f"{what} is not valid")


def check_text(text: str) -> None:
    if len(text.encode()) > LARGEST_ENTRY:
        raise BrokenError(f"it is larger than {LARGEST_ENTRY >> 20} MB")
    if "\\u0000" in text.replace("\\\\", ""):
        raise BrokenError("it holds a character that cannot be stored")


def _check(context: Context, what: str, field: Declared, given: Any) -> None:
    if _deeper_than(given, DEEPEST):
        raise BrokenError(f"{what} is nested too deep")
    try:
        value = msgspec.convert(given, field.type)
        values = [] if value is None else value if isinstance(value, list) else [value]
        fits = all(
            holds.test(context, each) is not False for holds in field.tests for each in values
        )
    except (msgspec.ValidationError, RuleError) as error:
        raise BrokenError(f"{what} is not valid ({str(error).rstrip('.')})") from error
    if not fits:
        raise BrokenError(f"{what} is not valid")


def _deeper_than(value: Any, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return not depth or any(_deeper_than(part, depth - 1) for part in parts)


@cache
def _fields(declared: type[msgspec.Struct]) -> dict[str, Declared]:
    return {
        field.name: Declared(field.type, field.required, list(_tests(field.type)))
        for field in msgspec.structs.fields(declared)
    }


def _tests(annotation: Any) -> Iterator[Holds]:
    if isinstance(annotation, Holds):
        yield annotation
    for part in get_args(annotation):
        yield from _tests(part)
