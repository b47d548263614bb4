"""Leaving a campaign, by choice or not. Warbands and history stay."""

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.writer import lock
from campaign.models import Campaign, Job, Member, Notice, Webhook
from campaign.queries.old_seats import old_seats_of, present
from campaign.services.members import only_organiser_refusal, seat


def remove_member(*, actor: Actor, member: Member) -> None:
    """Remove a member, and revoke the invitation so that they cannot walk back in."""
    with writing(actor) as journal:
        journal.may.administer().require()
        member = journal.fresh(member)
        if refusal := only_organiser_refusal(member):
            raise refusal
        _take_out(journal, member, "Removed from the campaign:", named=member)
        if member.account_id:
            Campaign.objects.filter(pk=journal.campaign.pk).update(invitation=None)


def refusal_to_leave(member: Member) -> Refused | None:
    """The reason why a member cannot leave, if any. The only organiser can if they are alone."""
    return only_organiser_refusal(member) if present(member.campaign_id).count() > 1 else None


def leave(*, actor: Actor) -> None:
    """Leave the campaign. An invitation brings the member back to the same seat."""
    with writing(actor, even_if_archived=True) as journal:
        member, campaign = journal.member, journal.campaign
        if refusal := refusal_to_leave(member):
            raise refusal
        if present(campaign.pk).count() == 1:
            _close_campaign(journal)
        _take_out(journal, member, "Left the campaign")
        journal.notify(None, "left the campaign", reverse("members", args=[campaign.pk]), by=member)


def forget_account(user: User) -> None:
    """Take a user out of each campaign, and their name off every seat that they have had."""
    with transaction.atomic():
        for member in Member.objects.filter(account=user).order_by("pk"):
            lock(member.campaign_id)  # This also drops every cached page that has their name.
            if not member.removed:
                leave(actor=Actor(member))
            for theirs in [*old_seats_of(member), member]:
                seat(theirs, None)
            # An export that waits to be downloaded has their name.
            Job.objects.filter(campaign=member.campaign_id).delete()


def mend_if_abandoned(campaign: Campaign) -> None:
    """Give a stored campaign with no organiser left a new one, or archive it if it is empty."""
    if present(campaign.pk).filter(organiser=True).exists():
        return
    if heir := present(campaign.pk).first():
        with writing(Actor(heir), even_if_archived=True) as journal:
            text = "Became an organiser, as the campaign had none left"
            with journal.entry("member", text) as entry:
                entry.set(journal.member, organiser=True)
    elif last := Member.objects.filter(campaign=campaign, removed=False).order_by("pk").first():
        with writing(Actor(last), even_if_archived=True) as journal:
            _close_campaign(journal)


def _take_out(journal: Journal, member: Member, text: str, named: Member | None = None) -> None:
    with journal.entry("member", text, member=named) as entry:
        entry.set(member, removed=True, organiser=False)
    member.notices.all().delete()
    Notice.objects.filter(
        by=member, link=reverse("bring_players", args=[member.campaign_id])
    ).delete()


def _close_campaign(journal: Journal) -> None:
    with journal.entry("campaign", "Archived the campaign, as nobody is left in it") as entry:
        entry.set(journal.campaign, archived=True)
    Campaign.objects.filter(pk=journal.campaign.pk).update(invitation=None, public_link=None)
    Webhook.objects.filter(campaign=journal.campaign).delete()
