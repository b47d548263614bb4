"""What the pages of a knight and of a unit say about duty and recovery."""

from collections.abc import Iterator

from rulesets.core.features import Panel, PanelLine, Today
from rulesets.core.fighters import Fighter, Warband
from rulesets.pendragon.convalescence import duty, outlook
from rulesets.pendragon.dates import date

UNTREATED = "Hurt, and first aid is still to roll"


def fit_for(knight: Fighter, today: Today) -> str:
    if knight.key in today.still_to_roll:
        return UNTREATED
    return current.fit_for if (current := duty(knight)) else ""


def to_come(knight: Fighter, today: Today) -> Iterator[Panel]:
    if knight.gone:
        return
    lines = [
        PanelLine(event.text, date(event.day, today.rules), grave=event.fatal)
        for event in reversed(outlook(knight))
    ]
    now = ": ".join(filter(None, ["Today", fit_for(knight, today).lower()]))
    yield Panel("To come", [*lines, PanelLine(now, date(today.day, today.rules), is_today=True)])


def duties(unit: Warband, today: Today) -> Iterator[Panel]:
    if lines := [line for knight in unit.members if (line := _duty_line(knight, today))]:
        yield Panel(f"Duty on {date(today.day, today.rules)}", lines)


def _duty_line(knight: Fighter, today: Today) -> PanelLine | None:
    if not (current := duty(knight)):
        return None
    if knight.key in today.still_to_roll:
        return PanelLine(knight.name, "Hurt", "first aid is still to roll")
    if not current.next:
        return PanelLine(knight.name, current.fit_for)
    change = f"{current.next.text} {date(current.next.day, today.rules)}"
    return PanelLine(
        knight.name, current.fit_for, change if current.next.day > today.day else "a step is due"
    )
