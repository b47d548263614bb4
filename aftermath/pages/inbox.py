"""What waits for a player, across all their campaigns."""

from collections.abc import Iterator

from django import template
from django.db.models import Count, Q

from campaign.models import Member, Notice
from campaign.schema.values import SPAN
from league.owed import Owed, owed_in
from league.to_do import ToDo, described

register = template.Library()

# Since every page has the badge, this is built once and only narrowed to a user.
SEATS = (
    Member.objects.filter(Q(campaign__archived=False) | ~Q(campaign__ended=None), removed=False)
    .values_list(
        "pk",
        "organiser",
        *(f"campaign__{name}" for name in ("archived", "ruleset", "round")),
        *("campaign", "campaign__revision", "campaign__head_hash"),
    )
    .annotate(Count("notices"))
)


@register.simple_tag
def waiting_count(user_id: int) -> int:
    """For the badge on every page."""
    notices, owed = _inbox(user_id)
    return notices + len({(each.kind, each.id) for each in owed})


def waiting_for(user_id: int) -> Iterator[ToDo]:
    """Offers first, then things to do, then news."""
    yield from described(_inbox(user_id)[1])
    notices = Notice.objects.filter(member__in=SEATS.filter(account=user_id).values("pk"))
    for notice in notices.select_related("by").order_by("-pk"):
        text = f"{notice.by} {notice.text}" if notice.by else notice.text
        yield ToDo("notice", notice.pk, notice.member_id // SPAN, text, notice.link)


def _inbox(user_id: int) -> tuple[int, list[Owed]]:
    """How many notices they have, and what they must do."""
    notices, owed = 0, []
    for member, organiser, archived, ruleset, round_id, *stamp, news in SEATS.filter(
        account=user_id
    ):
        everyones = [] if archived else owed_in(tuple(stamp), ruleset, round_id)
        owed += [each for each in everyones if each.by == member or (organiser and not each.by)]
        notices += news
    return notices, owed
