"""Giving a fighter a condition, or one of the group's own results, by decree."""

from django.http import HttpRequest, HttpResponse

from campaign.forms import fighters as forms
from campaign.models import Fighter
from campaign.services import rulings
from campaign.views.visit import ORGANISE, page_and_form, posted, visit_row
from recovery.corrections.house_results import give_house_result, house_results
from rulesets.core import fighters as values


@page_and_form
def add_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, to=ORGANISE)
    own = {name: result.name for name, result in house_results(visit.campaign.rules).items()}
    form = forms.ConditionForm(posted(request), visit.game, own)

    def action() -> None:
        data = form.cleaned_data
        ruling = {"actor": visit.actor, "fighter": fighter, "reason": data["reason"]}
        if data["name"] in own:
            give_house_result(name=data["name"], **ruling)
        else:
            condition = values.Condition(data["name"], about=data["about"])
            rulings.add_condition(condition=condition, **ruling)

    return visit.form_page(
        form, action, title=f"Add a condition to {fighter}", button="Add it", back=fighter
    )
