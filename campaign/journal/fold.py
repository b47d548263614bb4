"""What a campaign's rows should be, worked out from its journal alone."""

from typing import Any

from campaign.journal.format import Body, Change, encode, fields_of


class BrokenError(Exception):
    """The journal does not hold together. The message says how."""


class Fold:
    def __init__(self) -> None:
        self.rows: dict[int, tuple[str, dict[str, Any]]] = {0: ("campaign", {})}
        """By key: the row's kind, and the fields that the journal has given it."""
        self.last_change: dict[int, int] = {0: 1}

    def add(self, body: Body) -> None:
        for change in body.get("changes", ()):
            self._apply(change)
            self.last_change[change[2]] = body["n"]

    def value(self, key: int, name: str) -> Any:
        kind, values = self.rows[key]
        if name in values:
            return values[name]
        field = fields_of(kind)[name]
        return encode(field, field.get_default())

    def _apply(self, change: Change) -> None:
        operation, kind, key, data = change
        if operation == "create":
            if key in self.rows or kind == "campaign" or not data.keys() <= fields_of(kind).keys():
                raise BrokenError(f"it cannot create that {kind}")
            self.rows[key] = (kind, data)
            return
        if key not in self.rows or self.rows[key][0] != kind:
            raise BrokenError(f"it changes a {kind} that was never created")
        values = self.rows[key][1]
        if operation == "add":
            values["credits"] = self.value(key, "credits") + data
            return
        for name, (before, after) in data.items():
            if self.value(key, name) != before:
                raise BrokenError(f"it changes a {kind}'s {name} from a value that it never had")
            values[name] = after
