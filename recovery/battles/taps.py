"""Reading taps on the report. A tap names a change, since the state that was drawn may be old."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from campaign.errors import Refused
from rulesets.core.parts import Field

ON, OFF, ANOTHER = "+", "-", "*"


@dataclass(frozen=True)
class Adjust:
    """A change to a list, or with no `what` one more or one fewer on a count."""

    how: str
    what: Any = None


@dataclass(frozen=True)
class Unpick:
    """The taking back of a choice. It leaves alone any other that has been made since."""

    what: str


def adjusted(current: Any, value: Any) -> Any:
    """Return what a field holds after it is given a plain value, an `Adjust` or an `Unpick`."""
    if isinstance(value, Unpick):
        return None if str(current) == value.what else current
    if not isinstance(value, Adjust):
        return value
    if value.what is None:
        return max(0, (current or 0) + (1 if value.how == ON else -1))
    found = list(current or ())
    if value.how == OFF and value.what in found:
        found.remove(value.what)
    elif value.how == ANOTHER or (value.how == ON and value.what not in found):
        found.append(value.what)
    return found


def read_tap(fields: Mapping[str, Field], sets: str, typed: str) -> tuple[str, Any]:
    """Parse a tap, such as `state=out` or `injuries=+head`, into a field's name and value."""
    name, _, text = sets.partition("=")
    kind = fields[name].kind if name in fields else "flag"
    if kind == "flag":
        return name, bool(text)
    if kind in ("choice", "enemy", "attacker") and text.startswith(OFF):
        return name, Unpick(text[1:])
    if kind == "choice":
        return name, text
    if kind == "tally":
        if text[:1] not in (ON, OFF, ANOTHER) or not text[1:]:
            raise Refused(f"Pick {fields[name].label.lower()} from the list.")
        return name, Adjust(text[0], text[1:])
    if kind == "count" and text in (ON, OFF):
        return name, Adjust(text)
    problem = f"{fields[name].label} takes a whole number."
    return name, _whole_number(text or typed.strip() or "0", problem)


def read_sides(text: str) -> Adjust | list[int]:
    """Parse a tap on a side: `+key` adds it, `-key` removes it, `key` picks it alone, "" none."""
    problem = "Pick from those who were there."
    if text[:1] in (ON, OFF):
        return Adjust(text[0], _whole_number(text[1:], problem))
    return [_whole_number(text, problem)] if text else []


def read_draw(chosen: list[str], count: str) -> tuple[list[int], int | None]:
    """Parse the keys of those chosen for a crew, and how many to draw. A blank rolls for that."""
    keys = [_whole_number(key, "Choose from the list.") for key in chosen]
    count = count.strip()
    return keys, _whole_number(count, "Say how many to draw, as a number.") if count else None


def _whole_number(text: str, problem: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise Refused(problem)
    return int(text)


def read_scenario(data: Mapping[str, Any]) -> dict[str, Any]:
    readers: dict[str, Callable[[str], Any]] = {
        "scenario": lambda text: " ".join(text.split()),
        "attacker": lambda text: _whole_number(text, "Pick from those who were there."),
        "doubled": bool,
    }
    return {name: read(data[name]) for name, read in readers.items() if name in data}
