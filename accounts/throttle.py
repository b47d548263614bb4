"""Slowing down password guessing. django-axes counts failures by username and address."""

import unicodedata
from typing import Any

from axes.utils import reset
from django.contrib.auth import authenticate
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return _disguised((credentials or {}).get("username") or request.POST.get("username", ""))


def _disguised(typed: str) -> str:
    """A digest, since people type their password as their name.

    There is one for each account, or a change of case would buy more guesses.
    """
    name = unicodedata.normalize("NFKC", typed).strip().lower()
    return salted_hmac("accounts.throttle", name, algorithm="sha256").hexdigest()


def is_their_password(request: HttpRequest, password: str) -> bool:
    """Check the signed-in user's password. A wrong one counts as a failed sign-in."""
    user = authenticate(request, username=request.user.get_username(), password=password)
    return user is not None


def forget_failures(user: User) -> None:
    reset(username=_disguised(user.username))
