"""The digest of a week or a round."""

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaign.models import Campaign, Round, Webhook
from campaign.views.visit import visit_campaign
from league.digest import digest_of
from league.forms import PeriodForm
from league.periods import WEEK, Period, RoundPlayed, Week, monday_of


def period_asked(campaign: Campaign, query: QueryDict) -> Period:
    """The period that the query names, or else the open round, or else this week."""
    if not (form := PeriodForm(query)).is_valid():
        raise Http404
    day, number = form.cleaned_data["week"], form.cleaned_data["round"]
    if number:
        return RoundPlayed(campaign, get_object_or_404(Round, campaign=campaign, number=number))
    if campaign.round and not day:
        return RoundPlayed(campaign, campaign.round)
    return Week(campaign, monday_of(day or campaign.ended or campaign.today))


@require_safe
def digest(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    campaign = visit.campaign
    period = period_asked(campaign, request.GET)
    monday = period.monday if isinstance(period, Week) else None
    return visit.render(
        "league/digest.html",
        period=period,
        digest=digest_of(period),
        form=PeriodForm(initial={"week": monday or campaign.today}),
        earlier=monday and monday - WEEK,
        later=monday + WEEK if monday and monday + WEEK <= campaign.today else None,
        rounds=Round.objects.filter(campaign=pk).order_by("pk").only("number"),
        can_post=visit.may.administer() and Webhook.objects.filter(campaign=pk).exists(),
    )
