"""Seats that have no account, as after an import, and whom they may be for."""

from django.db.models import QuerySet

from accounts.names import folded_name
from campaign.models import Member


def empty_seats(campaign_id: int) -> QuerySet[Member]:
    return Member.objects.filter(campaign=campaign_id, account=None, moved_to=None).order_by("pk")


def waiting_seats(campaign_id: int) -> QuerySet[Member]:
    """The empty seats whose players are expected back."""
    return empty_seats(campaign_id).filter(removed=False, forgotten=False)


def same_name(one: Member, other: Member) -> bool:
    return folded_name(one.name) == folded_name(other.name)


def old_seats_of(member: Member) -> list[Member]:
    """The empty seats that have this member's name."""
    return [seat for seat in empty_seats(member.campaign_id) if same_name(seat, member)]


def present(campaign_id: int) -> QuerySet[Member]:
    """The members who can sign in and play."""
    members = Member.objects.filter(campaign=campaign_id, removed=False)
    return members.exclude(account=None).order_by("pk")
