"""Rate limits, kept in the database so that every process obeys them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Allowance


@transaction.atomic
def spend(key: str, *, most: int, per: timedelta) -> bool:
    """Count one use of `key`, and return whether it is within the limit for the period."""
    now = timezone.now()
    rows = Allowance.objects.select_for_update()
    allowance, _ = rows.get_or_create(key=key, defaults={"until": now})
    if allowance.until <= now:
        allowance.used, allowance.until = 0, now + per
    allowance.used += 1
    allowance.save()
    return allowance.used <= most
