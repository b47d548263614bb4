"""News for a whole campaign, or for all its organisers."""

from campaign.journal import Journal
from campaign.models import Member, Notice
from campaign.queries.old_seats import present


def tell_everyone(journal: Journal, text: str, link: str = "", *, by: Member | None) -> None:
    """Send every member a notice. With no `link`, it leads to the entry just written."""
    for member in Member.objects.filter(campaign=journal.campaign, removed=False):
        journal.notify(member.pk, text, link or journal.entries[-1].get_absolute_url(), by=by)


def tell_organisers(campaign_id: int, text: str, link: str) -> None:
    """Send the organisers a notice of something that no member did, outside any write."""
    for organiser in present(campaign_id).filter(organiser=True):
        Notice.objects.get_or_create(member=organiser, text=text, link=link, by=None)
