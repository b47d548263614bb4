"""Deleting an account, which leaves each campaign's history whole under a neutral name."""

from django.db import transaction

from accounts.models import User
from accounts.throttle import forget_failures
from campaign.services.members import forget_account


@transaction.atomic
def erase_account(*, user: User) -> None:
    """Raises `Refused` if a campaign with other members would be left with no organiser."""
    forget_account(user)
    forget_failures(user)
    user.delete()
