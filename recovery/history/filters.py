"""Choosing rolls. Any one filter reads an index in order, and stops when the page is full."""

from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import Any

from django.db.models import BigIntegerField, Exists, F, Func, OuterRef, QuerySet, Subquery

from campaign.models import Member, Roll, Void, key_of
from campaign.models.base import folded
from campaign.schema.values import SPAN
from recovery.history.paging import PAGE, Page, page_of


@dataclass(frozen=True)
class Filters:
    campaign_id: int
    zone: tzinfo
    """The time zone in which `since` and `until` are meant."""
    player: int | None = None
    warband: int | None = None
    fighter: int | None = None
    battle: int | None = None
    step: str | None = None
    """The name of a step's rule."""
    result: str = ""
    """A result as it is shown, in any case."""
    since: date | None = None
    until: date | None = None
    by_app: bool | None = None
    behalf: bool | None = None
    voided: bool | None = None

    def page(self, before: int | None = None, size: int = PAGE) -> Page:
        """A page of the matching rolls, from the entry before the number `before` backwards."""
        rows: QuerySet[Any] = self._rolls()
        # A subquery for each row, since as a join Postgres may read every roll to find the void.
        if self.voided:
            rows = Void.objects.alias(roll=_same_entry(rows)).filter(roll__isnull=False)
            rows = rows.order_by("-pk")
        elif self.voided is False:
            rows = rows.alias(void=_same_entry(Void.objects.all())).filter(void__isnull=True)
        # Entries are numbered in the order of time, so each date is a bound on the number.
        if self.since:
            first = self._by_time().filter(
                at__gte=datetime.combine(self.since, time.min, self.zone)
            )
            rows = rows.filter(pk__gte=Subquery(first[:1]))
        if self.until:
            last = (
                self._by_time()
                .filter(at__lte=datetime.combine(self.until, time.max, self.zone))
                .reverse()
                .first()
            )
            before = min(before or SPAN, key_of(last or 0) + 1)
        return page_of(rows, self.campaign_id, before, size)

    def _rolls(self) -> QuerySet[Roll]:
        """The rolls that match all but the dates and `voided`, newest first."""
        flags = {"by_app": self.by_app, "behalf": self.behalf}
        rolls = Roll.objects.filter(
            **{name: value for name, value in flags.items() if value is not None}
        )
        player = self.player
        if player and (seats := self._other_seats()):
            rolls, player = rolls.filter(actor__in=[player, *seats]), None
        narrowest_first = {
            "battle_id": self.battle,
            "fighter_id": self.fighter,
            "warband_id": self.warband,
            "actor_id": player,
            "folded_label": folded(self.result),
            "rule": self.step,
        }
        wanted = {column: value for column, value in narrowest_first.items() if value}
        if not wanted:
            return rolls.order_by("-pk")
        # Given `=`, Postgres looks for a common value by walking back through all the rolls,
        # however long ago it was common. A list, padded with a value that no roll has, and sorting
        # by the column hold it to that column's index.
        column = next(iter(wanted))
        padded = {f"{column}__in": [wanted.pop(column), 0 if column.endswith("_id") else "\n"]}
        return rolls.filter(**padded, **wanted).order_by(f"-{column}", "-pk")

    def _other_seats(self) -> list[int]:
        """The ids of the members as whom the player rolled, before getting their old seat back."""
        seats = Member.objects.filter(campaign=self.campaign_id, moved_to=self.player)
        used = seats.filter(Exists(Roll.objects.filter(actor=OuterRef("pk"))))
        return list(used.values_list("pk", flat=True))

    def _by_time(self) -> QuerySet[Roll, int]:
        """The ids of the campaign's rolls, in the order of time."""
        # Spelt as in the index: SQLite does not match a parameter to its constant.
        span = Func(template=str(SPAN), output_field=BigIntegerField())
        own = Roll.objects.alias(campaign=F("entry") / span).filter(campaign=self.campaign_id)
        return own.order_by("at", "pk").values_list("pk", flat=True)


def _same_entry(rows: QuerySet[Any]) -> Subquery:
    """A subquery for the one of these rows that belongs to the outer row's entry."""
    return Subquery(rows.filter(pk=OuterRef("pk")).order_by().values("pk"))
