"""Pages of the record, newest first. A page is named by an entry's number, never by an offset."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import QuerySet

from campaign.models import Entry, Roll, id_of
from campaign.models.base import SPAN

PAGE = 40
Record = TypeVar("Record", Entry, Roll)


@dataclass(frozen=True)
class Page(Generic[Record]):
    rows: list[Record]
    older: int | None
    """The `before` of the next page, if there is one."""


def page_of(
    rows: QuerySet[Record], campaign_id: int, before: int | None, size: int = PAGE
) -> Page[Record]:
    rows = rows.filter(pk__gt=id_of(campaign_id, 0), pk__lt=id_of(campaign_id, before or SPAN))
    found = list(rows.order_by("-pk")[: size + 1])
    return Page(found[:size], found[size - 1].number if len(found) > size else None)
