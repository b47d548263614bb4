"""Who owns the site."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from accounts.models import User


@transaction.atomic
def hand_on_site(*, owner: User, heir: User) -> None:
    if not User.objects.filter(pk=owner.pk, is_site_owner=True).update(is_site_owner=False):
        raise PermissionDenied("Only the site's owner can hand it on.")
    if not User.objects.filter(pk=heir.pk).update(is_site_owner=True):
        raise PermissionDenied(f"{heir} has just deleted their account.")
