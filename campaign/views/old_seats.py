"""Bringing the players of an imported campaign back to their seats."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaign.forms.handing_over import OldSeatForm
from campaign.models import Member
from campaign.queries.old_seats import empty_seats, present, waiting_seats
from campaign.services.handing_over import give_old_seat
from campaign.views.visit import ORGANISE, visit_campaign, visit_row


@require_safe
def index(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    members, seats = list(present(pk)), empty_seats(pk).prefetch_related("warbands")
    forms = [OldSeatForm(None, old, members) for old in seats]
    forms.sort(key=lambda form: form.initial["member"] is None)
    waiting = set(waiting_seats(pk))
    expected = [form for form in forms if form.initial["member"] or form.old in waiting]
    others = [form for form in forms if form not in expected]
    return visit.render("campaign/old_seats.html", forms=expected, others=others)


@require_POST
def give(request: HttpRequest, pk: int) -> HttpResponse:
    visit, old = visit_row(request, Member, pk, to=ORGANISE)
    form = OldSeatForm(request.POST, old, list(present(old.campaign_id)))
    back = reverse("bring_players", args=[old.campaign_id])
    if not form.is_valid():
        if not old.account_id:  # Otherwise this is a second tap.
            messages.error(request, f"Pick the player who is {old}. They have to join first.")
        return redirect(back)
    return visit.do(lambda: give_old_seat(actor=visit.actor, old=old, **form.cleaned_data), back)
