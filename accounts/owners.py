"""Transferring ownership of the site."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.models import User


@transaction.atomic
def hand_on_site(*, owner: User, new_owner: User) -> None:
    if not User.objects.filter(pk=owner.pk, is_site_owner=True).update(is_site_owner=False):
        raise PermissionDenied("Only the site's owner can transfer it.")
    if not User.objects.filter(pk=new_owner.pk).update(is_site_owner=True):
        raise PermissionDenied(f"{new_owner} has just deleted their account.")
