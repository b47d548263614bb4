"""The filtered rolls as CSV, in constant memory."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo

from django.db.models import F
from django.db.models.expressions import Combinable

from campaign.models import Roll
from campaign.schema.values import SPAN
from recovery.history.filters import Filters
from recovery.history.stories import ROLLER
from rosters import guard_cell

BATCH = 1000
COLUMNS: dict[str, str | Combinable] = {
    "entry": F("entry") % SPAN,
    "time": "at",
    "player": ROLLER,
    "on_behalf": "behalf",
    "warband": "warband__name",
    "fighter": "fighter__name",
    "battle": "battle__title",
    "day": "day",
    "step": "rule",
    "step_key": "step",
    "purpose": "purpose",
    "dice": "dice",
    "faces": "faces",
    "by_app": "by_app",
    "modifier": "modifier",
    "modifier_reason": "modifier_reason",
    "target": "target",
    "value": "value",
    "result": "label",
    "rolled_again": "discarded",
    "changed": "changed",
    "dice_kept_from": F("kept_from") % SPAN,
    "voided_by": F("entry__void__by") % SPAN,
    "hash": "entry__hash",
}


def as_csv(filters: Filters) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads names as Latin-1.
    yield _csv([COLUMNS], filters.zone).encode("utf-8-sig")
    before: int | None = SPAN
    while before:
        page = filters.page(before, BATCH)
        rolls = Roll.objects.filter(pk__in=page.ids).order_by("-pk")
        yield _csv(rolls.values_list(*COLUMNS.values()), filters.zone).encode()
        before = page.older


def _csv(rows: Iterable[Iterable[object]], zone: tzinfo) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value, zone) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object, zone: tzinfo) -> object:
    match value:
        case bool():
            return "yes" if value else "no"
        case datetime():
            return value.astimezone(zone).isoformat(timespec="seconds")
        case list():
            return guard_cell("; ".join(map(str, value)))
        case str():
            return guard_cell(value)
    return value
