"""The game's date, what is coming, and moving it on."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaign.views.visit import ORGANISE, page_and_form, posted, visit_campaign
from recovery.battles import calendar
from recovery.forms.battles import JumpForm, MoveDateForm


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    if not visit.game.calendar.is_kept:
        raise Http404
    return visit.render(
        "recovery/calendar.html",
        coming=calendar.coming(visit.campaign),
        unrolled=calendar.still_to_roll(visit.campaign),
        form=JumpForm(None, visit.game),
    )


@page_and_form
def move(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    jump = JumpForm(request.GET, visit.game)
    if not jump.is_valid():
        return redirect("calendar", pk)
    # The browser's Back button, after a move, must not lead to a second move.
    if request.method != "POST" and request.GET.get("from", day := str(visit.campaign.day)) != day:
        return redirect("calendar", pk)
    to = visit.campaign.day + jump.cleaned_data["count"] * jump.cleaned_data["unit"]
    deaths = calendar.deaths_by(visit.campaign, to)
    form = MoveDateForm(posted(request))
    return visit.form_page(
        form,
        lambda: calendar.move_date(actor=visit.actor, **form.cleaned_data),
        title=f"Move on to {visit.campaign.date_of(to)}?",
        button="Move the date",
        danger=bool(deaths),
        back=redirect("calendar", pk).url,
        template="recovery/move_date.html",
        to=to,
        deaths=deaths,
        unrolled=calendar.still_to_roll(visit.campaign),
    )
