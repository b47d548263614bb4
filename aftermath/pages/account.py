"""Deleting an account, which leaves each campaign's history whole under a neutral name."""

from django.contrib import messages
from django.contrib.auth import logout
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.forms import PasswordCheckForm
from accounts.middleware import current_user
from accounts.models import User
from accounts.throttle import forget_failures
from campaign.errors import Refused
from campaign.services.leaving import forget_account, refusal_to_leave
from campaign.views.visit import page_and_form


@page_and_form
def delete_account(request: HttpRequest) -> HttpResponse:
    seats = current_user(request).memberships.filter(organiser=True)
    form = PasswordCheckForm(request)
    refusal = next(filter(None, map(refusal_to_leave, seats)), None)
    if form.is_valid():
        try:
            erase_account(user=current_user(request))
        except Refused as error:
            refusal = error
        else:
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("login")
    return render(request, "pages/delete_account.html", {"form": form, "refusal": refusal})


@transaction.atomic
def erase_account(*, user: User) -> None:
    """Delete an account, unless the site or a live campaign would have nobody to run it."""
    if any(locked.is_site_owner for locked in User.objects.select_for_update().filter(pk=user.pk)):
        raise Refused("You own this site. Transfer ownership first.", reverse("hand_on_site"))
    forget_account(user)
    forget_failures(user)
    user.delete()
