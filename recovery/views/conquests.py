"""Saying that a territory changed hands in a battle, and answering that."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.forms.dice import pad_for, table_faces
from campaign.forms.fields import ConfirmForm, ReasonForm
from campaign.models import Conquest
from campaign.views.visit import ORGANISE, page_and_form, posted, visit_row
from recovery.battles import conquests
from recovery.forms.conquests import ConquestForm
from recovery.views.boards import visit_battle
from recovery.wizard.loading import battle_board

RELATED = ("battle", "loser", "taker", "territory")


@page_and_form
def claim(request: HttpRequest, pk: int) -> HttpResponse:
    visit, board = visit_battle(request, pk)
    form, battle = ConquestForm(posted(request), board), board.sides[0].battle

    def action() -> HttpResponse:
        conquest = conquests.claim_conquest(actor=visit.actor, battle=battle, **form.values)
        waits = conquest.state == Conquest.State.CLAIMED
        return redirect(conquest if waits and conquest.loser.is_run_by(visit.member) else battle)

    return visit.form_page(
        form,
        action,
        title="A territory changed hands",
        intro="The side that lost it confirms this. Nobody has to wait for that. The winner says "
        "in the income step whether it is worked, and is paid the difference once it is "
        "confirmed. Reported after that step, it is worked only if a ganger was spare.",
        button="Report the change",
        back=battle,
    )


@page_and_form
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    visit, conquest = visit_row(request, Conquest, pk, *RELATED)
    if conquest.state != Conquest.State.CLAIMED and request.method != "POST":
        return redirect(conquest.battle)
    visit.acts_for(conquest.loser)
    roll = conquests.territory_roll(battle_board(visit.campaign, conquest.battle_id), conquest)

    def action() -> None:
        if "no" in request.POST:
            conquests.drop_conquest(actor=visit.actor, conquest=conquest)
        else:
            faces = table_faces(request.POST)
            conquests.confirm_conquest(actor=visit.actor, conquest=conquest, faces=faces)

    return visit.form_page(
        ConfirmForm(posted(request)),
        action,
        title=f"{conquest}?",
        button=f"Yes, roll {roll.dice}" if roll else "Yes",
        back=conquest.battle,
        template="recovery/conquest.html",
        conquest=conquest,
        confirms=visit.may.speak_for(conquest.loser),
        odds=roll and roll.odds(),
        pad=roll and pad_for(1, roll.sides[0]),
    )


@page_and_form
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    visit, conquest = visit_row(request, Conquest, pk, *RELATED, to=ORGANISE)
    form = ReasonForm(posted(request))
    return visit.form_page(
        form,
        lambda: conquests.undo_conquest(
            actor=visit.actor,
            conquest=conquest,
            seen=request.POST.get("seen", ""),
            **form.cleaned_data,
        ),
        title=f"Correct this: {conquest}",
        intro="The territory goes back if it is still held, and the incomes are corrected.",
        button="See what changes",
        template="recovery/correct.html",
        back=conquest.battle,
    )
