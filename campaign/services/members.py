"""Joining a campaign, and making or unmaking its organisers."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Case, Field, Value, When
from django.urls import reverse

from accounts.models import User
from accounts.names import FORMER_PLAYER
from campaign.errors import Refused
from campaign.journal import Actor, Journal, writing
from campaign.journal.writer import lock
from campaign.models import Campaign, Member, id_of
from campaign.queries.old_seats import old_seats_of, present, waiting_seats


def seat(member: Member, user: User | None) -> None:
    """Tie a member to an account, or cut the tie. Neither is part of the journal."""
    seat_all({member: user})


def seat_all(users: Mapping[Member, User | None]) -> None:
    """Seat many members at once. The seats that they have moved from take their names."""
    for member, user in users.items():
        member.account, member.forgotten = user, user is None
        member.name = user.username if user else f"{FORMER_PLAYER} {member.key}"

    def values(seat_column: str, *names: str) -> dict[str, Case]:
        def when(member: Member, name: str) -> When:
            return When(**{seat_column: member.pk}, then=Value(member.serializable_value(name)))

        return {
            name: Case(
                *(when(member, name) for member in users),
                default=name,
                output_field=Field(),
            )
            for name in names
        }

    seats = Member.objects.filter(campaign__in={member.campaign_id for member in users})
    ids = [member.pk for member in users]
    seats.filter(pk__in=ids).update(**values("pk", "account", "name", "forgotten"))
    seats.filter(moved_to__in=ids).update(**values("moved_to", "name", "forgotten"))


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
        newcomer = Member(id=id_of(campaign.pk, campaign.last_key + 1), campaign=campaign)
        with Journal(campaign, member or newcomer).open() as journal:
            with journal.entry("member", "Joined the campaign") as entry:
                if member:
                    entry.set(member, removed=False)
                else:
                    member = entry.create(Member)
                    seat(member, user)
            link = reverse("bring_players", args=[campaign.pk])
            if old_seats_of(member):
                journal.notify(None, "is back. Hand them their old seat", link, by=member)
            elif waiting_seats(campaign.pk).exists():
                journal.notify(None, "has joined. Is one of the old seats theirs?", link, by=member)
    return member


def set_organiser(*, actor: Actor, member: Member, organiser: bool) -> None:
    with writing(actor, even_if_archived=True) as journal:
        journal.may.administer().require()
        member = journal.fresh(member)
        if member.removed:
            raise Refused(f"{member} is no longer in the campaign.")
        if not organiser and (refusal := only_organiser_refusal(member)):
            raise refusal
        text = "Made an organiser:" if organiser else "No longer an organiser:"
        with journal.entry("member", text, member=member) as entry:
            entry.set(member, organiser=organiser)


def only_organiser_refusal(member: Member) -> Refused | None:
    """The refusal to let a member stand down or go, if they are the only organiser."""
    others = present(member.campaign_id).exclude(pk=member.pk)
    if not member.organiser or others.filter(organiser=True).exists():
        return None
    return Refused(
        f"{member.campaign} needs an organiser. Make someone else one first.",
        reverse("members", args=[member.campaign_id]),
    )
