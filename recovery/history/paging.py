"""Pages of the record, newest first. A page is named by an entry's number, never by an offset."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from campaign.models import id_of, key_of
from campaign.schema.values import SPAN

PAGE = 20


@dataclass(frozen=True)
class Page:
    ids: list[int]
    older: int | None
    """The `before` of the next page, if there is one."""


def page_of(rows: QuerySet[Any], campaign_id: int, before: int | None, size: int = PAGE) -> Page:
    """The page of `rows`, which come newest first, that lies before the entry `before`.

    Only their ids are read: Postgres would walk a joined table from its end to reach a deep page.
    """
    rows = rows.filter(pk__gt=id_of(campaign_id, 0), pk__lt=id_of(campaign_id, before or SPAN))
    ids = list(rows.values_list("pk", flat=True)[: size + 1])
    return Page(ids[:size], key_of(ids[size - 1]) if len(ids) > size else None)
