"""News for a whole campaign."""

from campaign.journal import Journal
from campaign.models import Member


def tell_everyone(journal: Journal, text: str, *, by: Member | None) -> None:
    """Of the entry that was just written."""
    for member in Member.objects.filter(campaign=journal.campaign, removed=False):
        journal.notify(member.pk, text, journal.entries[-1].get_absolute_url(), by=by)
