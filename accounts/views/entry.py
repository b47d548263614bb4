"""Signing in, signing up, and making the site's first account."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts import first_account
from accounts.forms import SignInForm, SignUpForm
from accounts.models import User
from accounts.signup import TOO_MANY, sign_up, within_sign_up_limit


class SignInView(LoginView):
    form_class = SignInForm
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            open_sign_up=settings.OPEN_SIGN_UP, site_is_empty=not User.objects.exists(), **kwargs
        )


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def open_sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGN_UP:
        return render(request, "accounts/sign_up_closed.html", status=404)
    return _sign_up_page(request, User())


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def make_first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not first_account.accepts(token):
        return render(request, "accounts/first_account_spent.html", status=404)
    return _sign_up_page(request, User(is_site_owner=True))


def _sign_up_page(request: HttpRequest, newcomer: User) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None, instance=newcomer)
    if form.is_valid() and (
        newcomer.is_site_owner or within_sign_up_limit(request, form, invited=False)
    ):
        try:
            sign_up(request, form)
        except IntegrityError:
            form.add_error(None, "Someone else got there first. Please try again.")
        else:
            return redirect(settings.LOGIN_REDIRECT_URL)
    status = 429 if TOO_MANY in form.non_field_errors() else 200
    return render(request, "accounts/sign_up.html", {"form": form}, status=status)
