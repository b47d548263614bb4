"""Who is in a campaign."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.writer import lock
from campaign.models import Campaign, Member, id_of


def seat(member: Member, user: User | None) -> None:
    """Tie a member to an account, or cut the tie. Neither is part of the journal."""
    member.account, member.name = user, user.username if user else f"Former player {member.key}"
    Member.objects.filter(pk=member.pk).update(account=user, name=member.name)


def join(*, user: User, invitation: str) -> Member:
    with transaction.atomic():
        invited = Campaign.objects.filter(invitation=invitation)
        for campaign_id in invited.values_list("pk", flat=True):
            lock(campaign_id)
        campaign = invited.first()
        if campaign is None:
            raise Refused("This invitation has been revoked.")
        member = Member.objects.filter(campaign=campaign, account=user).first()
        if member and not member.removed:
            return member
        if campaign.archived:
            raise Refused("This campaign is archived, and takes no new members.")
        journal = Journal(campaign, member or Member(id=id_of(campaign.pk, campaign.last_key + 1)))
        with journal.entry("member", "Joined the campaign") as entry:
            if member:
                entry.set(member, removed=False)
            else:
                member = entry.create(Member)
                seat(member, user)
        journal.close()
    return member


def set_organiser(*, actor: Actor, member: Member, organiser: bool) -> None:
    with writing(actor) as journal:
        journal.may.administer().require()
        member = journal.fresh(member)
        if member.removed:
            raise Refused(f"{member} is no longer in the campaign.")
        if not organiser:
            _require_another_organiser(member)
        text = "Made an organiser:" if organiser else "No longer an organiser:"
        with journal.entry("member", text, member=member) as entry:
            entry.set(member, organiser=organiser)


def remove_member(*, actor: Actor, member: Member) -> None:
    """Their warbands and history stay. The invitation is revoked, or they could walk back in."""
    with writing(actor) as journal:
        journal.may.administer().require()
        member = journal.fresh(member)
        _require_another_organiser(member)
        with journal.entry("member", "Removed from the campaign:", member=member) as entry:
            entry.set(member, removed=True, organiser=False)
        Campaign.objects.filter(pk=journal.campaign.pk).update(invitation=None)
        member.notices.all().delete()


def forget_account(user: User) -> None:
    """Leave each campaign's history whole, under a neutral name."""
    with transaction.atomic():
        for member in Member.objects.filter(account=user).order_by("pk"):
            lock(member.campaign_id)
            if _present(member).exists():
                _require_another_organiser(member)
            seat(member, None)
            member.notices.all().delete()


def _present(besides: Member) -> QuerySet[Member]:
    members = Member.objects.filter(campaign=besides.campaign_id, removed=False)
    return members.exclude(account=None).exclude(pk=besides.pk)


def _require_another_organiser(member: Member) -> None:
    if member.organiser and not _present(member).filter(organiser=True).exists():
        raise Refused(f"{member.campaign} needs an organiser. Make someone else one first.")
