"""Slowing down password guessing. django-axes counts failures by username and address."""

import unicodedata
from typing import Any

from axes.utils import reset
from django.contrib.auth import authenticate
from django.http import HttpRequest

from accounts.models import User


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """One spelling for each account, or a change of case would buy more guesses."""
    typed = (credentials or {}).get("username") or request.POST.get("username", "")
    return unicodedata.normalize("NFKC", typed).strip().lower()[:255]


def is_their_password(request: HttpRequest, password: str) -> bool:
    """Check the signed-in user's password. A wrong one counts as a failed sign-in."""
    user = authenticate(request, username=request.user.get_username(), password=password)
    return user is not None


def forget_failures(user: User) -> None:
    reset(username=user.username.lower())
