"""Tells a page that has outlived its account, or its member, what has happened."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from aftermath.server.middleware import Handler
from campaign.views.visit import NoLongerAMember

ACCOUNT = "X-Account"


class OpenPageMiddleware:
    """Keeps what a phone has stored with the account that it belongs to: see static/stored.js."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if account := request.headers.get(ACCOUNT):
            return self._only_for(account, request)
        if request.method != "POST":
            return self.get_response(request)
        signed_in = request.user.is_authenticated
        response = self.get_response(request)
        asked = request.resolver_match and request.resolver_match.url_name == "logout"
        if (signed_in or asked) and not request.user.is_authenticated:
            response.set_cookie("signed_out", "1", max_age=365 * 24 * 60 * 60, samesite="Lax")
        return response

    def _only_for(self, account: str, request: HttpRequest) -> HttpResponseBase:
        """Answer only the account that made the request. The header shows who is answering."""
        own = str(request.user.pk)
        response = self.get_response(request) if account == own else HttpResponse(status=401)
        response[ACCOUNT] = own
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NoLongerAMember):
            return render(request, "removed.html", status=404)
        return None
