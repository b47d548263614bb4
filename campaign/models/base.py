"""The base class and the ids of all game rows.

The journal names a row by a key that is local to its campaign. The row's primary key is made from
the campaign's id and that key, so moving between the two takes no look-up, and a journal can only
ever reach its own campaign's rows. Entries and their numbers work the same way.
"""

import unicodedata
from typing import ClassVar, Self, overload

from django.db import models

from campaign.models.door import GuardedManager, Journalled, Model
from campaign.schema.values import SPAN

LONGEST_FOLDED = 500


def id_of(campaign_id: int, key: int) -> int:
    return campaign_id * SPAN + key


@overload
def key_of(row_id: int) -> int: ...
@overload
def key_of(row_id: None) -> None: ...
def key_of(row_id: int | None) -> int | None:
    return None if row_id is None else row_id % SPAN


def folded(text: str) -> str:
    """Fold a text's case for comparing. Databases, and builds of SQLite, disagree on how."""
    return unicodedata.normalize("NFC", text.casefold())[:LONGEST_FOLDED]


class NotVoid(GuardedManager[Model]):
    def get_queryset(self) -> models.QuerySet[Model]:
        return super().get_queryset().filter(void=False)


class GameRow(Journalled):
    """A row of a campaign. One whose creation was rewound stays, marked void."""

    id = models.BigIntegerField(primary_key=True)
    campaign = models.ForeignKey("campaign.Campaign", models.PROTECT, related_name="+")
    void = models.BooleanField(default=False)

    objects: ClassVar[NotVoid[Self]] = NotVoid()
    with_void: ClassVar[models.Manager[Self]] = GuardedManager()

    class Meta:
        abstract = True
        base_manager_name = "with_void"

    @property
    def key(self) -> int:
        return self.id % SPAN
