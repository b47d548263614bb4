"""The steps of founding a warband that lead into the wizard."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaign.forms.fighters import OverrideReasonForm
from campaign.journal import Actor, writing
from campaign.models import Warband
from campaign.services import founding
from campaign.views.visit import ACT, Visit, page_and_form, posted, visit_row
from recovery.wizard import answering
from recovery.wizard.automatic_steps import play_automatic_steps
from recovery.wizard.loading import warband_board
from recovery.wizard.planning import tasks_of
from recovery.wizard.replay import peek


@require_POST
def roll_territories(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    page = reverse("hire", args=[pk], query=request.GET)
    return visit.do(lambda: _roll_territories(visit, warband), page)


def _roll_territories(visit: Visit, warband: Warband) -> None:
    board, lands = warband_board(visit.campaign, warband), visit.game.territories
    for task in tasks_of(board, warband):
        if lands and task.plan.rule == lands.rule and not task.step:
            question = peek(board, task).question
            reply = answering.Reply(task.slot, 0, question.key if question else "")
            answering.answer(actor=visit.actor, place=warband, reply=reply, then_the_rest=True)


@page_and_form
def finish(request: HttpRequest, pk: int) -> HttpResponse:
    """Finish founding, and lead on to any rolls that are due, such as for starting experience."""
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    form = OverrideReasonForm(posted(request))

    def action() -> HttpResponse:
        founding.finish_founding(actor=visit.actor, warband=warband, **form.cleaned_data)
        with writing(Actor(visit.member)) as journal:
            play_automatic_steps(journal, warband)
        warband.refresh_from_db()
        tasks = tasks_of(warband_board(visit.reloaded(), warband), warband)
        if any(task.due for task in tasks):
            return redirect("between_battles", pk)
        return redirect(warband)

    return visit.form_page(
        form, action, title=f"Finish {warband}", button="Finish", back=reverse("hire", args=[pk])
    )
