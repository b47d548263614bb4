"""What an organiser has to keep moving, in a fixed number of queries."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.dateformat import format as in_words

from campaign.journal.reading import within
from campaign.models import Battle, Campaign, Entry, Fighter, Member, Side, Warband, id_of
from campaign.queries.agreement import unconfirmed
from league.fixtures import Schedule, open_schedule
from league.owed import reminders
from league.standings import Standing, standings
from recovery.battles.calendar import coming
from recovery.battles.listing import Listed, listed
from recovery.history.told_entries import ToldEntry, tell
from recovery.models import Deal, OfferedCaptive
from recovery.models.captives import talks_url
from rulesets.core.features import Event
from rulesets.core.fighters import Status

IDLE_AFTER = timedelta(days=7)
STALLED_AFTER = timedelta(days=3)
MOST_FLAGGED, MOST_READ = 40, 1000
ORGANISERS = "The organisers"


class Debt(NamedTuple):
    text: str
    link: str
    since: str


class Talks(NamedTuple):
    captive: Fighter
    link: str
    quiet_since: date
    began: bool


class DoubtedResult(NamedTuple):
    """A result that waits on whether this side played."""

    side: Side
    listed: Listed

    @property
    def disputed(self) -> bool:
        return self.side.state == Side.State.DECLINED


@dataclass(frozen=True)
class Desk:
    campaign: Campaign
    unsettled: list[DoubtedResult]
    schedule: Schedule | None
    idle: list[Standing]
    """Leaving out those that have a fixture or the bye."""
    debts: dict[str, list[Debt]]
    """By the player's name."""
    stalled: list[Talks]
    dying: list[tuple[Fighter, Event]]

    @property
    def reminder(self) -> str:
        """For the group's chat, so it has no terms. Empty if there is nothing to say."""
        sections = {
            "Has not played in the last week": [_with_player(each.warband) for each in self.idle],
            "Still to do": [
                f"{who}: {debt.text} (since {debt.since})"
                for who, debts in self.debts.items()
                for debt in debts
            ],
            "Talks have stalled": [
                f"{each.captive} of {each.captive.warband}, held by {each.captive.captor}"
                for each in self.stalled
            ],
        }
        if schedule := self.schedule:
            last_day = in_words(schedule.round.last_day, "l j F")
            fixtures = [" v ".join(map(_with_player, each.warbands)) for each in schedule.waiting]
            sections = {f"To play in {schedule.round}, by {last_day}": fixtures, **sections}
        said = [
            "\n- ".join([f"{heading}:", *lines]) for heading, lines in sections.items() if lines
        ]
        return "\n\n".join([f"{self.campaign}: a reminder", *said]) if said else ""


def desk_of(campaign: Campaign) -> Desk:
    schedule, events = open_schedule(campaign), coming(campaign)
    busy = {
        warband
        for each in (schedule.fixtures if schedule else ())
        if each.played or not each.dropped_out
        for warband in each.warbands
    }
    idle = [
        each
        for each in standings(campaign)
        if (each.last_played or date.min) <= campaign.today - IDLE_AFTER
        and each.warband not in busy
    ]
    return Desk(
        campaign,
        _unsettled(campaign),
        schedule,
        sorted(idle, key=lambda each: each.last_played or date.min),
        _debts(campaign, [(who, each) for who, each in events if each.day <= campaign.day]),
        _stalled(campaign) if campaign.game.captives else [],
        [(who, each) for who, each in events if each.fatal],
    )


def flagged_since_last_look(member: Member) -> tuple[list[ToldEntry], bool]:
    """The newest that others have done, and whether there are more."""
    flagged = Entry.objects.filter(within(member.campaign_id, member.looked), flagged=True)
    read = list(flagged.select_related("void").order_by("-pk")[:MOST_READ])
    others = [each for each in read if each.data.actor != member.key]
    return tell(others[:MOST_FLAGGED]), len(others) > MOST_FLAGGED or len(read) == MOST_READ


def mark_as_seen(*, member: Member, up_to: int) -> None:
    seat = Member.objects.filter(pk=member.pk, looked__lt=up_to)
    seat.update(looked=min(up_to, member.campaign.head))


def _unsettled(campaign: Campaign) -> list[DoubtedResult]:
    """Disputes first, and then the oldest."""
    sides = list(unconfirmed(campaign).select_related("warband__owner").order_by("pk"))
    battles = listed(Battle.objects.filter(pk__in=[side.battle_id for side in sides]))
    by_id = {each.battle.pk: each for each in battles}
    found = [
        DoubtedResult(side, by_id[side.battle_id]) for side in sides if side.battle_id in by_id
    ]
    return sorted(found, key=lambda each: not each.disputed)


def _debts(campaign: Campaign, overdue: list[tuple[Fighter, Event]]) -> dict[str, list[Debt]]:
    debts = {
        member: [Debt(asked.text, asked.link, _day(campaign, asked.since)) for asked in requests]
        for member, requests in reminders(campaign).items()
    }
    for who, event in overdue:
        debt = Debt(f"{who}: {event.text}", who.get_absolute_url(), campaign.date_of(event.day))
        debts.setdefault(who.warband.owner_id, []).append(debt)
    names = dict(Member.objects.filter(pk__in=debts.keys() - {None}).values_list("pk", "name"))
    return dict(sorted((names.get(pk or 0, ORGANISERS), own) for pk, own in debts.items()))


def _stalled(campaign: Campaign) -> list[Talks]:
    held = Fighter.objects.filter(campaign=campaign, status=Status.CAPTURED)
    deals = Deal.objects.filter(campaign=campaign, ended=False)
    agreed = {key for deal in deals for key in deal.captives}
    captives = [each for each in held.select_related("warband", "captor") if each.key not in agreed]
    captures = Entry.objects.filter(pk__in=[id_of(campaign.pk, each.since) for each in captives])
    taken = {each.number: each.at for each in captures}
    offered = OfferedCaptive.objects.filter(fighter__in=held).order_by("pk")
    latest = {(pk, n): at for pk, n, at in offered.values_list("fighter", "since", "offer__made")}
    found = []
    for each in captives:
        offer = latest.get((each.pk, each.since))
        if (moved := offer or taken.get(each.since)) and timezone.now() - moved >= STALLED_AFTER:
            link = talks_url(each.captor_id or 0, each.warband_id)
            found.append(Talks(each, link, timezone.localdate(moved, campaign.zone), bool(offer)))
    return sorted(found, key=lambda each: each.quiet_since)


def _day(campaign: Campaign, since: date | None) -> str:
    day = timezone.localdate(since, campaign.zone) if isinstance(since, datetime) else since
    return in_words(day or campaign.today, "j M")


def _with_player(warband: Warband) -> str:
    about = ", ".join(
        filter(None, [str(warband.owner or ""), "still being founded" * warband.founding])
    )
    return f"{warband} ({about})" if about else str(warband)
