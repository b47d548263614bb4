"""The front page for a visitor who is not signed in."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rulesets import RULESETS


def welcome(request: HttpRequest) -> HttpResponse:
    """Say what the site is. It reads no row, so it can give none away."""
    context = {"games": RULESETS.values(), "open_sign_up": settings.OPEN_SIGN_UP}
    return render(request, "pages/welcome.html", context)
