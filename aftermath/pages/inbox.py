"""The inbox: a player's requests and news, across all their campaigns."""

from collections.abc import Iterator

from django import template
from django.db.models import Count, Q

from campaign.models import Member, Notice
from campaign.schema.values import SPAN
from league.owed import described, owed_in
from league.requests import Request, Turn

register = template.Library()

# This query is built once and only narrowed to a user, since every page has the badge.
SEATS = (
    Member.objects.filter(Q(campaign__archived=False) | ~Q(campaign__ended=None), removed=False)
    .values_list(
        *("pk", "organiser", "campaign__archived"),
        *("campaign", "campaign__revision", "campaign__head_hash"),
    )
    .annotate(Count("notices"))
)


@register.simple_tag
def waiting_count(user_id: int) -> int:
    """The number on every page's badge."""
    unread, owed = _inbox(user_id)
    return unread + len({(turn.kind, turn.id) for turn in owed})


def waiting_for(user_id: int) -> Iterator[Request]:
    """A player's requests, followed by their news."""
    unread, owed = _inbox(user_id)
    yield from described(owed)
    notices = Notice.objects.filter(member__in=SEATS.filter(account=user_id).values("pk"))
    for notice in notices.select_related("by").order_by("-pk") if unread else ():
        text = f"{notice.by} {notice.text}" if notice.by else notice.text
        campaign_id = notice.member_id // SPAN
        yield Request(notice.pk, text, notice.link, kind="notice", campaign_id=campaign_id)


def _inbox(user_id: int) -> tuple[int, list[Turn]]:
    """A player's count of unread notices, and the turns that are theirs."""
    unread, owed = 0, []
    for member, organiser, archived, *stamp, notices in SEATS.filter(account=user_id):
        turns = [] if archived else owed_in(tuple(stamp))
        owed += [turn for turn in turns if turn.member == member or (organiser and not turn.member)]
        unread += notices
    return unread, owed
