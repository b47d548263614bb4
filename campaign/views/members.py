"""Inviting, joining, and the list of players."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.forms import SignUpForm
from accounts.middleware import signed_in
from accounts.signup import sign_up
from campaign.errors import Refused
from campaign.forms.fields import ConfirmForm
from campaign.models import Campaign, Member
from campaign.services import campaigns, members
from campaign.views.visit import (
    ORGANISE,
    page_and_form,
    posted,
    visit_campaign,
    visit_row,
)


def full_url(request: HttpRequest, path: str) -> str:
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)


@require_safe
def players(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    code = visit.campaign.invitation if visit.may.administer() else None
    everyone = Member.objects.filter(campaign=pk).prefetch_related("warbands")
    return visit.render(
        "campaign/members.html",
        members=everyone.order_by("removed", "pk"),
        invitation=code and full_url(request, reverse("join", args=[code])),
    )


@require_POST
def invitation(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    on = "revoke" not in request.POST
    return visit.do(
        lambda: campaigns.set_link(actor=visit.actor, which="invitation", on=on),
        reverse("members", args=[pk]),
    )


@login_not_required
@page_and_form
def join(request: HttpRequest, code: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation=code, archived=False).first()
    if campaign is None:
        return render(request, "campaign/join.html", status=404)
    form = (
        ConfirmForm(posted(request))
        if request.user.is_authenticated
        else SignUpForm(posted(request))
    )
    if form.is_valid():
        try:
            user = sign_up(request, form) if isinstance(form, SignUpForm) else signed_in(request)
            members.join(user=user, invitation=code)
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name.")
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(campaign)
    return render(request, "campaign/join.html", {"invited_to": campaign, "form": form})


@require_POST
def set_organiser(request: HttpRequest, pk: int) -> HttpResponse:
    visit, member = visit_row(request, Member, pk, to=ORGANISE)
    organiser = "make" in request.POST
    return visit.do(
        lambda: members.set_organiser(actor=visit.actor, member=member, organiser=organiser),
        reverse("members", args=[visit.campaign.pk]),
    )


@page_and_form
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    visit, member = visit_row(request, Member, pk, to=ORGANISE)
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: members.remove_member(actor=visit.actor, member=member),
        title=f"Remove {member}?",
        intro=f"Their {visit.game.words.warband}s and history stay. The invitation link is "
        "revoked, so that they cannot use it to come back.",
        button="Remove",
        danger=True,
        back="home" if member == visit.member else reverse("members", args=[visit.campaign.pk]),
    )
