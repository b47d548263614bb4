"""Works out what a campaign's rows should be, from its journal alone."""

import sys
import zlib
from typing import NamedTuple

import msgspec

from campaign.errors import BrokenError
from campaign.schema.entries import Body, Change, Create, Payment
from campaign.schema.kinds import DEFAULTS, FIELDS
from campaign.schema.values import Json


class Folded(NamedTuple):
    """One row, as the entries so far have left it."""

    kind: str
    last_change: int
    packed: bytes
    """The row's fields as compressed JSON. Dicts would take ten times the memory."""

    @classmethod
    def of(cls, kind: str, number: int, given: Json) -> "Folded":
        return cls(sys.intern(kind), number, zlib.compress(msgspec.json.encode(given), 1))

    def given(self) -> Json:
        """The fields that the journal has given the row."""
        return dict(msgspec.json.decode(zlib.decompress(self.packed)))

    def values(self) -> Json:
        return DEFAULTS[self.kind] | self.given()


class Fold:
    def __init__(self) -> None:
        self.rows = {0: Folded.of("campaign", 1, {})}

    def add(self, body: Body) -> None:
        for change in body.changes:
            self.change(body.number, change)

    def change(self, number: int, change: Change) -> None:
        self.rows[change.key] = Folded.of(change.kind, number, self._after(change))

    def _after(self, change: Change) -> Json:
        kind, row = change.kind, self.rows.get(change.key)
        if isinstance(change, Create):
            if row or kind == "campaign" or not change.values.keys() <= set(FIELDS[kind]):
                raise BrokenError(f"it cannot create that {kind}")
            return change.values
        if row is None or row.kind != kind:
            raise BrokenError(f"it changes a {kind} that was never created")
        given = row.given()
        values = DEFAULTS[kind] | given
        if isinstance(change, Payment):
            return given | {"credits": values["credits"] + change.amount}
        for name, (before, _) in change.pairs.items():
            if values[name] != before:
                raise BrokenError(f"it changes a {kind}'s {name} from a value that it never had")
        return given | change.values
