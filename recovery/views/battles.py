"""The list of battles, opening one, and what is changed of one apart from its report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaign.errors import Repeated
from campaign.forms.fields import ConfirmForm, number_in
from campaign.models import Battle, Side
from campaign.views.visit import ACT, page_and_form, posted, visit_campaign, visit_row
from recovery.battles import battle_details, opening, taking_part
from recovery.battles.listing import page_of_battles
from recovery.forms.battles import AddSideForm, BattleDateForm, NewBattleForm, WriteUpForm


@require_safe
def index(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    before = number_in(request.GET, "before")
    battles, older = page_of_battles(Battle.objects.filter(campaign=pk), before)
    return visit.render("recovery/battles.html", battles=battles, older=older)


@page_and_form
def new(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    form = NewBattleForm(posted(request), visit.member)

    def action() -> HttpResponse:
        briefed = "briefed" in request.POST
        try:
            battle = opening.open_battle(
                actor=visit.actor,
                briefed=briefed,
                warn="warned" not in request.POST,
                **form.cleaned_data,
            )
        except opening.AlreadyOpened:
            form.warned = True
            raise
        except Repeated as first:
            opened = Battle.with_void.filter(campaign=pk, opened__gte=first.entry_id)
            battle = opened.earliest("pk")
        return redirect(battle)

    return visit.form_page(
        form,
        action,
        title=f"New {visit.game.words.battle}",
        button="We have played",
        back=visit.campaign,
        template="recovery/new_battle.html",
    )


@page_and_form
def call_off(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: opening.call_off(actor=visit.actor, battle=battle),
        title=f"Call off {battle}?",
        intro=f"Any briefing rolls pass on to the next {visit.game.words.battle}.",
        button="Call it off",
        danger=True,
        back=battle,
    )


@page_and_form
def change_of_sides(request: HttpRequest, pk: int, *, played: bool) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    service = taking_part.join_battle if played else taking_part.decline_battle
    declined = side.state == Side.State.DECLINED
    won = side.result == Side.Result.WON and not (played or declined)
    organiser = bool(visit.may.administer())
    rolled = side.battle.sides.filter(report_confirmed=True).exists() and not organiser
    from_desk = organiser and request.GET.get("from") == "desk"
    if played:
        title = f"Did {side} play after all?" if declined else f"Did {side} play?"
        intro = f"{side} joins {side.battle}, as it stood on the day."
    else:
        title, leaves = f"Did {side} take no part?", "stays out of" if declined else "leaves"
        intro = f"{side} {leaves} {side.battle}, and rolls nothing. It can still join later."
    if side.result and played:
        intro += " Its result counts, and it has its rolls to make."
    elif side.result and not organiser:
        intro += " The result is marked as disputed until an organiser rules on it."
    if won:
        intro += " It was said to have won, so the result is open again."
    if rolled:
        intro += " Others have rolled, so this needs an organiser if it changes their results."
    return visit.form_page(
        ConfirmForm(posted(request)),
        lambda: service(actor=visit.actor, side=side, seen=request.POST.get("seen", "")),
        title=title,
        intro=intro,
        button=f"{side} {'played' if played else 'did not play'}",
        danger=not played,
        template="recovery/correct.html",
        back=reverse("desk", args=[side.campaign_id]) if from_desk else side.battle,
    )


@page_and_form
def add_side(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)
    form = AddSideForm(posted(request), battle)
    return visit.form_page(
        form,
        lambda: taking_part.add_side(
            actor=visit.actor, battle=battle, seen=request.POST.get("seen", ""), **form.cleaned_data
        ),
        title=f"Add a side to {battle}",
        button="Add it",
        template="recovery/correct.html",
        back=battle,
    )


@page_and_form
def date(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)
    form = BattleDateForm(posted(request), initial={"date": battle.date})
    return visit.form_page(
        form,
        lambda: battle_details.set_date(actor=visit.actor, battle=battle, **form.cleaned_data),
        title=f"When was {battle} played?",
        button="Save",
        back=battle,
    )


@page_and_form
def write_up(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    form = WriteUpForm(posted(request), initial={"text": side.write_up})
    return visit.form_page(
        form,
        lambda: battle_details.write_up(actor=visit.actor, side=side, **form.merged),
        title=f"{side.battle}, as {side} saw it",
        button="Save",
        back=side.battle,
    )
