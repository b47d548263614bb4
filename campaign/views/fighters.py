"""The forms that change a fighter."""

from django.http import HttpRequest, HttpResponse

from campaign.forms import fighters as forms
from campaign.forms.fields import ConfirmForm, ReasonForm
from campaign.models import Condition, Fighter
from campaign.queries.roster_rows import Rosters, condition_value
from campaign.services import fighters, rulings
from campaign.views.visit import ACT, ORGANISE, page_and_form, posted, visit_row
from rulesets.core.effects import Kit


@page_and_form
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband", to=ACT)
    current = Rosters(visit.campaign, [fighter.warband]).fighter(fighter)
    form = forms.FighterForm(
        posted(request), visit.game, visit.campaign.rules, current, fighter.warband.faction
    )
    return visit.form_page(
        form,
        lambda: fighters.edit_fighter(
            actor=visit.actor,
            fighter=fighter,
            changes=form.changes,
            reason=form.cleaned_data["reason"],
        ),
        title=f"Edit {fighter}",
        intro="Give characteristics as they are now, with injuries and advances.",
        button="Save",
        back=fighter,
        template="campaign/edit_fighter.html",
    )


@page_and_form
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband", to=ACT)
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: fighters.dismiss(actor=visit.actor, fighter=fighter),
        title=f"Dismiss {fighter}?",
        intro="They take their own kit."
        if fighters.kit_on_dismissal(visit.campaign.rules, fighter) is Kit.KEPT
        else "Their equipment goes to the stash.",
        button="Dismiss",
        danger=True,
        back=fighter,
    )


@page_and_form
def name_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, condition = visit_row(request, Condition, pk, "fighter__warband", to=ACT)
    form = forms.SkillForm(posted(request), visit.campaign.rules)
    return visit.form_page(
        form,
        lambda: fighters.name_condition(
            actor=visit.actor, condition=condition, **form.cleaned_data
        ),
        title=f"{condition.fighter}: {visit.game.label(condition_value(condition))}",
        button="Name it",
        back=condition.fighter,
    )


@page_and_form
def lift_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, condition = visit_row(request, Condition, pk, "fighter", to=ORGANISE)
    form = ReasonForm(posted(request))
    return visit.form_page(
        form,
        lambda: rulings.lift_condition(actor=visit.actor, condition=condition, **form.cleaned_data),
        title=f"Lift {visit.game.spoken(condition_value(condition))}?",
        intro=f"It stops affecting {condition.fighter}, and stays in their history.",
        button="Lift it",
        back=condition.fighter,
    )


@page_and_form
def set_status(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, to=ORGANISE)
    form = forms.StatusForm(posted(request), visit.game, fighter)
    return visit.form_page(
        form,
        lambda: rulings.set_status(actor=visit.actor, fighter=fighter, **form.cleaned_data),
        title=f"Change the status of {fighter}",
        intro="To undo a roll, and get back any equipment that it lost, void the roll instead.",
        button="Change it",
        back=fighter,
    )
