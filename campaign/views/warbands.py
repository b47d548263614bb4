"""The forms that found and change a warband."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from campaign.forms import warbands as forms
from campaign.forms.handing_over import HandOverForm
from campaign.models import Territory, Warband
from campaign.queries.roster_rows import Rosters
from campaign.services import handing_over, territories, warbands
from campaign.views.visit import (
    ACT,
    ORGANISE,
    forbid_unless,
    page_and_form,
    posted,
    visit_campaign,
    visit_row,
)


@page_and_form
def found(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    form = forms.NewWarbandForm(posted(request), visit.may)

    def action() -> HttpResponse:
        owned = not form.cleaned_data.pop("kept", False)
        warband = warbands.found_warband(
            actor=visit.actor, owned=owned, founding=True, **form.cleaned_data
        )
        return redirect("hire", warband.pk)

    return visit.form_page(
        form,
        action,
        title=f"New {visit.game.words.warband}",
        button=f"Create {visit.game.words.warband}",
        template="campaign/rosters/new_warband.html",
        back=visit.campaign,
    )


@page_and_form
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form = forms.WarbandForm(posted(request), visit.campaign.game_with_own_types, warband)
    return visit.form_page(
        form,
        lambda: warbands.edit_warband(actor=visit.actor, warband=warband, **form.merged),
        title=f"Edit {warband}",
        button="Save",
        back=warband,
        template="campaign/edit_warband.html",
    )


@page_and_form
def purse(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form, money = forms.CreditsForm(posted(request), visit.game), visit.game.words.money

    def action() -> None:
        change = {"actor": visit.actor, "warband": warband, **form.cleaned_data}
        if counter := change.pop("counter", ""):
            warbands.adjust_counter(counter=counter, **change)
        else:
            warbands.adjust_credits(**change)

    return visit.form_page(
        form,
        action,
        title=f"Adjust {money}",
        intro=f"{warband} has {warband.credits} {money}. A change by hand is flagged.",
        button="Adjust",
        back=warband,
    )


@page_and_form
def appoint(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    vacancy = warbands.vacancy(Rosters(visit.campaign, [warband]), warband)
    form = forms.AppointForm(posted(request), visit.campaign.rules, warband, vacancy)
    came_from = request.POST.get("next", "")
    is_ours = came_from.startswith("/") and url_has_allowed_host_and_scheme(came_from, None)
    return visit.form_page(
        form,
        lambda: warbands.appoint(actor=visit.actor, **form.cleaned_data),
        title=f"Who leads {warband}?",
        button="Appoint",
        back=came_from if is_ours else warband,
    )


@page_and_form
def hand_over(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ORGANISE)
    form = HandOverForm(posted(request), warband)
    return visit.form_page(
        form,
        lambda: handing_over.hand_over(actor=visit.actor, warband=warband, **form.values),
        title=f"Hand over {warband}",
        button="Hand over",
        back=warband,
    )


@page_and_form
def add_territory(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form = forms.TerritoryForm(posted(request), visit.campaign)
    return visit.form_page(
        form,
        lambda: territories.add_territory(actor=visit.actor, warband=warband, **form.cleaned_data),
        title="Add a territory",
        button="Add territory",
        back=f"{warband.get_absolute_url()}#territories",
    )


@page_and_form
def give_up_territory(request: HttpRequest, pk: int) -> HttpResponse:
    visit, territory = visit_row(request, Territory, pk, "warband")
    if not (warband := territory.warband):
        raise Http404
    forbid_unless(visit.may.speak_for(warband))
    visit.acts_for(warband)
    form = forms.GiveUpForm(posted(request), warband)
    return visit.form_page(
        form,
        lambda: territories.give_up_territory(
            actor=visit.actor, territory=territory, **form.cleaned_data
        ),
        title=f"Give up {territory}?",
        button="Give up territory",
        danger=True,
        back=warband,
    )
