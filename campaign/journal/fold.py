"""What a campaign's rows should be, worked out from its journal alone."""

import json
import sys
import zlib
from functools import cache
from typing import Any, NamedTuple

from campaign.journal.format import Body, Change, dump, encode, fields_of


class BrokenError(Exception):
    """The journal does not hold together. The message says how."""


class Folded(NamedTuple):
    kind: str
    last_change: int
    packed: bytes
    """As dicts, the steps of a long campaign would take ten times the memory."""

    @classmethod
    def of(cls, kind: str, number: int, given: Body) -> "Folded":
        return cls(sys.intern(kind), number, zlib.compress(dump(given).encode(), 1))

    def given(self) -> dict[str, Any]:
        """The fields that the journal has given the row."""
        return dict(json.loads(zlib.decompress(self.packed)))

    def values(self) -> dict[str, Any]:
        return {**_defaults(self.kind), **self.given()}


@cache
def _defaults(kind: str) -> Body:
    return {name: encode(field, field.get_default()) for name, field in fields_of(kind).items()}


class Fold:
    def __init__(self) -> None:
        self.rows = {0: Folded.of("campaign", 1, {})}

    def add(self, body: Body) -> None:
        for change in body.get("changes", ()):
            _, kind, key, _ = change
            self.rows[key] = Folded.of(kind, body["n"], self._after(change))

    def value(self, key: int, name: str) -> Any:
        return self.rows[key].values()[name]

    def _after(self, change: Change) -> Body:
        operation, kind, key, data = change
        if operation == "create":
            if key in self.rows or kind == "campaign" or not data.keys() <= fields_of(kind).keys():
                raise BrokenError(f"it cannot create that {kind}")
            return dict(data)
        if key not in self.rows or self.rows[key].kind != kind:
            raise BrokenError(f"it changes a {kind} that was never created")
        given = self.rows[key].given()
        values = {**_defaults(kind), **given}
        if operation == "add":
            return {**given, "credits": values["credits"] + data}
        for name, (before, after) in data.items():
            if values[name] != before:
                raise BrokenError(f"it changes a {kind}'s {name} from a value that it never had")
            given[name] = after
        return given
