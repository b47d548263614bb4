"""The seats of an imported campaign that wait for their players, and who they may be for."""

from django.db.models import QuerySet

from campaign.models import Member

FORMER = "Former player"
"""How the name of someone who deleted their account begins. No username has a space."""


def waiting_seats(campaign_id: int) -> QuerySet[Member]:
    empty = Member.objects.filter(campaign=campaign_id, account=None, removed=False)
    return empty.exclude(name__startswith=FORMER).order_by("pk")


def same_name(one: Member, other: Member) -> bool:
    return one.name.casefold() == other.name.casefold()


def old_seat_of(member: Member) -> Member | None:
    """The waiting seat that has this member's name."""
    return next(
        (each for each in waiting_seats(member.campaign_id) if same_name(each, member)), None
    )


def present(campaign_id: int) -> QuerySet[Member]:
    """The members who can sign in and play."""
    members = Member.objects.filter(campaign=campaign_id, removed=False)
    return members.exclude(account=None).order_by("pk")
