"""The signed-in user's own account page."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.forms import MailSettingsForm
from accounts.middleware import signed_in


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = MailSettingsForm(data, instance=signed_in(request))
    if form.is_valid():
        # Only these fields, or a password changed a moment ago could be written back.
        form.instance.save(update_fields=form.fields)
        messages.success(request, "Saved.")
        return redirect("account")
    context = {"form": form, "mail_configured": settings.MAIL_CONFIGURED}
    return render(request, "accounts/account.html", context)
