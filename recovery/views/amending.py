"""Amending a table roll, and agreeing to that."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.errors import Refused
from campaign.forms.dice import pad_for, read_faces
from campaign.models import Roll
from campaign.views.visit import page_and_form, visit_row
from recovery.corrections import amending


@page_and_form
def amend(request: HttpRequest, pk: int) -> HttpResponse:
    """Mend the faces that were entered for real dice, or answer a player who asks to."""
    visit, roll = visit_row(request, Roll, pk, "entry", "warband", "battle")
    if not roll.step:
        raise Http404
    step = amending.step_of(roll)

    def action() -> None:
        if "agree" in request.POST or "refuse" in request.POST:
            amending.answer_request(actor=visit.actor, roll=roll, agree="agree" in request.POST)
        else:
            faces = read_faces(request.POST.getlist("face"))
            amending.amend(actor=visit.actor, roll=roll, faces=faces)

    if visit.attempt(action):
        return redirect(step.question_url + "?since=0")
    sides = list(roll.battle.sides.select_related("warband", "battle")) if roll.battle else []
    try:
        obstacle, needs_approval = None, amending.needs_approval(visit.campaign, roll, step)
    except Refused as refusal:
        obstacle, needs_approval = refusal, False
    return visit.render(
        "recovery/amend.html",
        roll=roll,
        step=step,
        obstacle=obstacle,
        needs_approval=needs_approval,
        asked=amending.pending_amendment(roll, step),
        may_agree=amending.may_agree(visit.may, roll, sides),
        may_amend=visit.may.roll_for(roll.warband or step.warband, sides),
        pad=pad_for(len(roll.faces), roll.sides),
    )
