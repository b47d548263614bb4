"""A week or a round, and what belongs to it."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.dateformat import format as in_words

from campaign.models import Campaign, Entry, Round, id_of

WEEK = timedelta(weeks=1)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


@dataclass(frozen=True)
class Week:
    campaign: Campaign
    monday: date

    def __str__(self) -> str:
        return f"the week of {in_words(self.monday, 'j F Y')}"

    @property
    def is_over(self) -> bool:
        return self.monday + WEEK <= self.campaign.today

    @property
    def query(self) -> str:
        return f"week={self.monday}"

    @property
    def battles(self) -> Q:
        return Q(date__gte=self.monday, date__lt=self.monday + WEEK)

    @property
    def sides_so_far(self) -> Q:
        return Q(battle__date__lt=self.monday + WEEK)

    @property
    def rounds_so_far(self) -> Q:
        return Q(first_day__lt=self.monday + WEEK)

    def holds(self, entry: Entry) -> bool:
        return monday_of(timezone.localdate(entry.at, self.campaign.zone)) == self.monday

    def ended_after(self, entry: Entry) -> bool:
        return timezone.localdate(entry.at, self.campaign.zone) < self.monday + WEEK


@dataclass(frozen=True)
class RoundPlayed:
    campaign: Campaign
    round: Round

    def __str__(self) -> str:
        return str(self.round)

    @property
    def is_over(self) -> bool:
        return bool(self.round.closed)

    @property
    def query(self) -> str:
        return f"round={self.round.number}"

    @property
    def battles(self) -> Q:
        return Q(round=self.round)

    @property
    def sides_so_far(self) -> Q:
        end = id_of(self.campaign.pk, self.round.closed or self.campaign.head)
        outside_rounds = Q(battle__round=None, battle__opened__lte=end)
        return Q(battle__round__lte=self.round.pk) | outside_rounds

    @property
    def rounds_so_far(self) -> Q:
        return Q(pk__lte=self.round.pk)

    def holds(self, entry: Entry) -> bool:
        return self.round.opened <= entry.number and self.ended_after(entry)

    def ended_after(self, entry: Entry) -> bool:
        return entry.number <= (self.round.closed or entry.number)


Period = Week | RoundPlayed
