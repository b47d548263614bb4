"""The signed-in user's own account page."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.forms import ChooseAccountForm, ContactForm, PasswordCheckForm
from accounts.middleware import current_user
from accounts.owners import hand_on_site


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = ContactForm(data, instance=current_user(request))
    if form.is_valid():
        # Saving every field could write back a password that was changed a moment ago.
        form.instance.save(update_fields=form.fields)
        messages.success(request, "Saved.")
        return redirect("account")
    context = {"form": form, "mail_configured": settings.MAIL_CONFIGURED}
    return render(request, "accounts/account.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def hand_on(request: HttpRequest) -> HttpResponse:
    owner = current_user(request)
    if not owner.is_site_owner:
        raise PermissionDenied("Only the site's owner can transfer it.")
    check = PasswordCheckForm(request)
    form = ChooseAccountForm(request.POST if request.method == "POST" else None)
    if check.is_valid() and form.is_valid():
        if (new_owner := form.cleaned_data["username"]) != owner:
            hand_on_site(owner=owner, new_owner=new_owner)
            messages.success(request, f"{new_owner} now owns the site. Let them know.")
            return redirect("account")
        form.add_error("username", "That is your own account. Name another.")
    return render(request, "accounts/hand_on.html", {"check": check, "form": form})
