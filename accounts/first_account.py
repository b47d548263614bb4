"""The one-time link that makes a site's first account, its owner."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from accounts.models import User

LIFETIME = timedelta(days=1)


def is_needed() -> bool:
    """Whether the site lacks an owner. No owner can just leave, so a used link stays used."""
    return not User.objects.filter(is_site_owner=True).exists()


def path() -> str:
    return reverse("first_account", args=[_signer().sign("owner")])


def accepts(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=LIFETIME)
    except signing.BadSignature:
        return False
    return is_needed()


def _signer() -> signing.TimestampSigner:
    # Terminals disagree on whether a colon ends a link.
    return signing.TimestampSigner(salt="accounts.first_owner", sep=".")
