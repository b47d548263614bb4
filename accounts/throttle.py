"""Slowing down password guessing. django-axes counts failures by username and address."""

from typing import Any

from axes.utils import reset
from django.contrib.auth import authenticate
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.names import folded_name


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return _username_digest((credentials or {}).get("username") or request.POST.get("username", ""))


def _username_digest(typed: str) -> str:
    """Hash a typed username, since people type their password there by mistake.

    The name is folded first, or a change of case or spacing would buy more guesses.
    """
    return salted_hmac("accounts.throttle", folded_name(typed), algorithm="sha256").hexdigest()


def check_current_password(request: HttpRequest, password: str) -> bool:
    """Check the signed-in user's password. A wrong one counts as a failed sign-in."""
    user = authenticate(request, username=request.user.get_username(), password=password)
    return user is not None


def forget_failures(user: User) -> None:
    reset(username=_username_digest(user.username))
