"""The public link: standings, rosters and summaries, for anyone who has it."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from aftermath.pages.papers import papers_of
from campaign.forms.fields import number_in
from campaign.models import Battle, Campaign, Side, Warband
from campaign.queries.roster_rows import Rosters
from campaign.queries.standings import standings
from campaign.services.campaigns import set_link
from campaign.views.members import full_url
from campaign.views.visit import ORGANISE, page_and_form, visit_campaign
from recovery.battles.summary import summarise
from recovery.wizard.loading import battle_board

PAGE = 30


@page_and_form
def publish(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    code, on = visit.campaign.public_link, "revoke" not in request.POST

    def action() -> None:
        # A second tap must not replace the link that the first one made.
        if on != bool(code):
            set_link(actor=visit.actor, which="public_link", on=on)

    if request.method == "POST":
        return visit.do(action, request.path)
    link = code and full_url(request, reverse("public", args=[code]))
    return visit.render("pages/publish.html", link=link)


@login_not_required
@require_safe
def front_page(request: HttpRequest, code: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, public_link=code)
    found = _reported(campaign).order_by("-pk")
    if before := number_in(request.GET, "before"):
        found = found.filter(pk__lt=before)
    battles = list(found[: PAGE + 1])
    return _page(
        "pages/public_front.html",
        campaign,
        standings=[each for each in standings(campaign) if not each.warband.disbanded],
        battles=battles[:PAGE],
        older=battles[PAGE - 1].pk if len(battles) > PAGE else None,
    )


@login_not_required
@require_safe
def roster(request: HttpRequest, code: str, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, public_link=code)
    warband = get_object_or_404(Warband, campaign=campaign, pk=pk, outside=False)
    rosters = Rosters(campaign, [warband])
    return _page(
        "pages/public_warband.html",
        campaign,
        warband=warband,
        armoury=rosters.rules.armoury,
        rating=rosters.rating(warband),
        papers=papers_of(rosters, warband),
    )


@login_not_required
@require_safe
def summary(request: HttpRequest, code: str, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, public_link=code)
    battle = get_object_or_404(_reported(campaign), pk=pk)
    # Only these parts: the rest of a summary names members, and tells of their deals.
    told = summarise(battle_board(campaign, battle.pk))
    return _page(
        "pages/public_battle.html",
        campaign,
        battle=battle,
        result=told.result,
        outcomes=told.outcomes,
        swaps=told.swaps,
    )


def _reported(campaign: Campaign) -> QuerySet[Battle]:
    confirmed = Side.objects.filter(campaign=campaign, fixed=True).values("battle")
    return Battle.objects.filter(campaign=campaign, called_off=False, pk__in=confirmed)


def _page(template: str, campaign: Campaign, **context: Any) -> HttpResponse:
    """Rendered without the request, so that not even the reader's own account is on it."""
    shared = {"campaign": campaign, "game": campaign.game, "words": campaign.game.words}
    page = render_to_string(template, shared | context)
    return HttpResponse(page, headers={"X-Robots-Tag": "noindex, nofollow"})
