"""A fighter's page and history, and the forms that change them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaign.forms import fighters as forms
from campaign.forms.fields import ConfirmForm, ReasonForm
from campaign.models import Condition, Fighter, Warband, id_of
from campaign.queries.cards import card_for
from campaign.queries.roster_rows import Rosters, condition_value
from campaign.services import fighters, rulings
from campaign.views.visit import ACT, ORGANISE, page_and_form, posted, visit_row
from recovery.models import Answer
from recovery.wizard.board import Board
from rulesets.core import fighters as values
from rulesets.core.fighters import Status


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband")
    board = Board.of_warband(visit.campaign, warband := fighter.warband)
    card = card_for(board.rosters, board.rosters.fighters[fighter.key])
    causes = Answer.objects.filter(entry__in=[mark.row.cause_id for mark in card.history])
    steps = {answer.entry_id: answer.step for answer in causes.select_related("step__side__battle")}
    targets = [
        id_of(visit.campaign.pk, mark.row.target) for mark in card.history if mark.row.target
    ]
    dead = {each.key for each in Fighter.objects.filter(pk__in=targets, status=Status.DEAD)}
    may_act = warband.answers_to(visit.member) and not (
        warband.disbanded or visit.campaign.archived
    )
    return visit.render(
        "pages/fighter.html",
        card=card,
        fighter=card.row,
        warband=warband,
        may_act=may_act,
        history=[
            (mark, steps.get(mark.row.cause_id), mark.row.target in dead)
            for mark in reversed(card.history)
        ],
        body=visit.game.body(card.fighter),
        duty=visit.game.duty(card.fighter),
        outlook=visit.game.outlook(card.fighter),
        status_entry=id_of(visit.campaign.pk, fighter.since),
        tasks=[
            task
            for task in board.tasks(warband)
            if may_act
            and task.fighter == fighter
            and not task.done
            and (visit.member.organiser or not task.plan.organiser_only)
        ],
    )


@page_and_form
def hire(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form = forms.HireForm(posted(request), visit.game, warband)

    def action() -> HttpResponse:
        fighters.hire(actor=visit.actor, warband=warband, **form.values)
        board = Board.of_warband(visit.campaign, warband)
        rolls_due = any(task.due for task in board.tasks(warband))
        return redirect("errands", pk) if rolls_due else redirect(warband)

    return visit.form_page(
        form,
        action,
        title=f"Hire {visit.game.words.fighter}s",
        button="Hire",
        back=warband,
        template="pages/hire.html",
        warband=warband,
        typed_in=not all(kind.stats for kind in visit.game.types.values()),
    )


@page_and_form
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband", to=ACT)
    current = Rosters(visit.game, [fighter.warband]).fighter(fighter)
    form = forms.FighterForm(posted(request), visit.game, current)
    return visit.form_page(
        form,
        lambda: fighters.edit_fighter(actor=visit.actor, fighter=fighter, changes=form.changes),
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
        intro="Their equipment goes to the stash.",
        button="Dismiss",
        danger=True,
        back=fighter,
    )


@page_and_form
def name_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, condition = visit_row(request, Condition, pk, "fighter__warband", to=ACT)
    form = forms.NameForm(posted(request))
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
def add_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, to=ORGANISE)
    form = forms.ConditionForm(posted(request), visit.game)

    def action() -> None:
        data = form.cleaned_data
        condition = values.Condition(data["name"], about=data["about"])
        rulings.add_condition(
            actor=visit.actor, fighter=fighter, condition=condition, reason=data["reason"]
        )

    return visit.form_page(
        form, action, title=f"Add a condition to {fighter}", button="Add it", back=fighter
    )


@page_and_form
def lift_condition(request: HttpRequest, pk: int) -> HttpResponse:
    visit, condition = visit_row(request, Condition, pk, "fighter", to=ORGANISE)
    form = ReasonForm(posted(request))
    return visit.form_page(
        form,
        lambda: rulings.lift_condition(actor=visit.actor, condition=condition, **form.cleaned_data),
        title=f"Lift {visit.game.label(condition_value(condition))}?",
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
