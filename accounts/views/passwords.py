"""Changing a password, and resetting a forgotten one."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.forms import (
    ChooseAccountForm,
    ForgottenPasswordForm,
    NewPasswordForm,
    PasswordCheckForm,
)
from accounts.middleware import current_user
from accounts.resets import mail_reset_links, reset_path
from accounts.throttle import forget_failures


@require_http_methods(["GET", "HEAD", "POST"])
def change_password(request: HttpRequest) -> HttpResponse:
    check = PasswordCheckForm(request)
    form = NewPasswordForm(
        current_user(request), request.POST if request.method == "POST" else None
    )
    if check.is_valid() and form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Password changed. Your other devices are signed out.")
        return redirect("account")
    return render(request, "accounts/change_password.html", {"check": check, "form": form})


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_CONFIGURED:
        return render(request, "accounts/forgotten_password.html")
    form = ForgottenPasswordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        mail_reset_links(email=form.cleaned_data["email"])
        messages.success(request, "If an account has that address, a link is on its way.")
        return redirect("login")
    return render(request, "accounts/forgotten_password.html", {"form": form})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def issue_reset_link(request: HttpRequest) -> HttpResponse:
    if not current_user(request).is_site_owner:
        raise PermissionDenied("Only the site's owner can make reset links.")
    form = ChooseAccountForm(request.POST if request.method == "POST" else None)
    link = ""
    if form.is_valid():
        path = reset_path(form.cleaned_data["username"])
        link = request.build_absolute_uri(settings.SITE_URL + path)
    return render(request, "accounts/reset_link.html", {"form": form, "link": link})


class ResetPasswordView(PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/reset_password.html"
    success_url = settings.LOGIN_REDIRECT_URL
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        forget_failures(form.user)
        messages.success(self.request, "Password changed.")
        return super().form_valid(form)
