"""The wizard: one question at a time, for a side in a battle or a warband outside one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from campaign.errors import Refused
from campaign.forms.dice import pad_for
from campaign.forms.fields import ReasonForm, number_in
from campaign.models import Side, Warband
from campaign.permissions import Rights
from campaign.queries.cards import card_for
from campaign.services.bargains import open_bargains_of
from campaign.services.warbands import vacancy
from campaign.views.visit import ORGANISE, Visit, is_htmx, page_and_form, posted, visit_row
from recovery.battles.stages import all_finished, stage_of
from recovery.battles.summary import swaps_in
from recovery.corrections import amending, closing
from recovery.forms.wizard import read_number, read_reply
from recovery.models import Step
from recovery.views.boards import render_board
from recovery.views.captives import captives_with_offers
from recovery.views.latest_results import latest_results
from recovery.views.on_offer import offers_in_wizard
from recovery.wizard import answering, diverged
from recovery.wizard.board import Board
from recovery.wizard.earlier_answers import dice_to_throw, kept_dice
from recovery.wizard.kept_boards import take_board
from recovery.wizard.loading import warband_board
from recovery.wizard.musters import outcome_of, rules_of
from recovery.wizard.planning import (
    Task,
    answerer_of,
    holds_up_the_battle,
    kept_answers,
    tasks_of,
    tasks_on_offer,
)
from recovery.wizard.progress import confirms_report
from recovery.wizard.replay import peek, why_choice_must_wait
from recovery.wizard.scenario import why_attacker_is_needed
from rulesets.core import questions
from rulesets.core.features import KEEP_ROLLING
from rulesets.core.runner import DivergedError

REST = "rest"


@page_and_form
def in_battle(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk)
    if "finish" in request.POST:
        return _wizard(visit, side, lambda: answering.finish(actor=visit.actor, side=side))
    return _wizard(visit, side, lambda: _answer(visit, side))


@page_and_form
def between_battles(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk)
    return _wizard(visit, warband, lambda: _answer(visit, warband))


def _answer(visit: Visit, place: answering.Place) -> Board:
    data = visit.request.POST
    return answering.answer(
        actor=visit.actor,
        place=place,
        reply=read_reply(data),
        then_the_rest=data.get("app") == REST,
    )


def _wizard(visit: Visit, place: answering.Place, action: Callable[[], Board]) -> HttpResponse:
    request = visit.request
    if visit.attempt(action) and not is_htmx(request):
        return redirect(_same_page(request))
    if isinstance(visit.result, Board):
        board, visit.campaign = visit.result, visit.result.campaign
    else:
        campaign = visit.reloaded() if request.method == "POST" else visit.campaign
        if isinstance(place, Side):
            board = take_board(campaign, place.battle_id)
        else:
            board = warband_board(campaign, place)
    side = board.side(place) if isinstance(place, Side) else None
    warband = side.warband if side else board.rosters.warbands[place.key]
    tasks = [task for task in tasks_of(board, warband) if visit.may.begin(task.plan)]
    asked_for = request.POST.get("slot") if visit.refusal else request.GET.get("step")
    on_offer = tasks_on_offer(board, warband) if asked_for else []
    current = _current_task(board, [*tasks, *on_offer], asked_for)
    since = _first_new_entry(visit, in_battle=side is not None)
    here = f"{request.path}?since={since}"
    asked = f"&{urlencode({'step': current.slot})}" if current else ""
    results = latest_results(board, tasks, since, current)
    ask = current and _question_context(visit, board, current, tasks)
    keeps_rolling = bool(ask) and _keeps_rolling(visit, board, ask or {})
    return render_board(
        visit,
        board,
        "recovery/wizard.html",
        here=here,
        this_step=here + asked,
        # After a tap the step is the one last worked on, and naming it would move the stream.
        source=here + ("" if visit.result else asked) + (f"&{REST}=1" if keeps_rolling else ""),
        keeps_rolling=keeps_rolling,
        battle=board.battle,
        side=side,
        warband=warband,
        done=sum(task.done for task in tasks),
        due_tasks=[task for task in tasks if task.due],
        earlier_tasks=[
            task for task in tasks if task.step and task.done and task.step.key not in results.steps
        ],
        optional_tasks=[task for task in tasks if task.plan.optional],
        offers=() if current else offers_in_wizard(board, warband),
        task=current,
        ask=ask,
        results=results,
        cut_short=board.cut_short,
        amendments=amending.waiting(board),
        held_up=any(step.pending_amendment for step in board.steps_of(warband)),
        may_roll=visit.may.roll_for(warband, board.sides),
        others=[
            (other, stage_of(board, other).words)
            for other in board.with_rosters
            if other is not side
        ],
        overdue=bool(side) and board.game.calendar.is_kept and any(task.waits for task in tasks),
        swaps=swaps_in(board),
        may_act=visit.may.act_for(warband),
        all_finished=all_finished(board.sides),
        **({} if current else _loose_ends(board, visit.may, warband)),
    )


def _same_page(request: HttpRequest) -> str:
    """Return this page's URL, remembering "Roll the rest" for a browser with no scripts."""
    query = {name: value for name, value in request.GET.dict().items() if name != REST}
    query |= {REST: "1"} if request.POST.get("app") == REST else {}
    return f"{request.path}?{urlencode(query)}" if query else request.path


def _keeps_rolling(visit: Visit, board: Board, ask: dict[str, Any]) -> bool:
    """Return whether "Roll the rest" has stopped for this choice, and goes on once it is made."""
    request = visit.request
    rolling = request.POST.get("app") == REST if request.method == "POST" else REST in request.GET
    choosing = isinstance(ask.get("question"), questions.Choice) and ask["more"]
    return bool(rolling and choosing and rules_of(board).is_on(KEEP_ROLLING.name))


def _first_new_entry(visit: Visit, *, in_battle: bool) -> int:
    """Return the first entry whose results are shown. A link to one step shows no old results."""
    asked = visit.request.GET
    if (since := number_in(asked, "since")) is not None:
        return since
    if visit.request.method == "POST" or (in_battle and "step" not in asked):
        return 0
    return visit.campaign.head + 1


def _current_task(board: Board, tasks: list[Task], asked_for: str | None) -> Task | None:
    """Return the task that was asked for, or else the one last worked on, or else the next."""
    open_ = [task for task in tasks if not task.done]
    under_way = [task for task in open_ if task.step]
    own = [task for task in under_way if answerer_of(board, task) == task.warband]
    preferred = (
        *(task for task in open_ if task.slot == asked_for and not task.waits),
        *sorted(own, key=lambda task: -task.step.moved if task.step else 0),
        *(task for task in open_ if task.due and not task.step and not task.waits),
        *under_way,
    )
    return preferred[0] if preferred else None


def _question_context(visit: Visit, board: Board, task: Task, tasks: list[Task]) -> dict[str, Any]:
    try:
        run = peek(board, task)
    except DivergedError:
        return {"diverged": diverged.DIVERGED}
    question, answerer, side = run.question, answerer_of(board, task), board.side_of(task.warband)
    first = confirms_report(task) and bool(side and not side.report_confirmed)
    fighter = task.fighter
    if question and question.concerns:
        fighter = board.rosters.fighters.get(question.concerns, fighter)
    ask: dict[str, Any] = {
        "question": question,
        "fighter": fighter,
        "position": run.position,
        "awaited": (first and why_attacker_is_needed(board))
        or why_choice_must_wait(board, task, run),
        "form": f"ask-{slugify(task.slot)}-{run.position}",
        "confirms_report": first,
        "answerer": answerer,
        "mine": visit.may.roll_for(answerer, board.sides),
        "for_another": not answerer.is_run_by(visit.member),
        "card": fighter
        and fighter.key in board.rosters.fighters
        and card_for(board.rosters, fighter),
        "more": not task.plan.optional
        and holds_up_the_battle(board, task)
        and answerer == task.warband
        and any(other.due for other in tasks),
    }
    if isinstance(question, questions.Roll):
        with suppress(Refused):
            modifier = read_number(visit.request.GET.get("modifier", ""), "") or 0
            question = replace(question, modifier=modifier if question.takes_modifier else 0)
        kept = kept_dice(run, kept_answers(board, task))
        new = dice_to_throw(question, kept)
        ask |= {
            "roll": question,
            "odds": question.odds(),
            "kept": kept,
            "new": new,
            "pad": new and pad_for(len(new.sides), new.sides[0]),
        }
    return ask


def _loose_ends(board: Board, may: Rights, warband: Warband) -> dict[str, Any]:
    """Return what is left to see to when nothing is asked, such as captives and bargains."""
    rosters = board.rosters
    own, side = rosters.fighters_of(warband), board.side_of(warband)
    offered = side and any(outcome_of(board, step).bargains for step in board.steps_of(warband))
    bargains = open_bargains_of(warband, board.campaign.rules) if offered else ()
    in_battle = (
        line.side for line in board.lines if board.game.calendar.is_kept and not board.sides
    )
    return {
        "unfinished": next((other for other in in_battle if not other.finished), None),
        "captives": captives_with_offers(
            may, [fighter for fighter in (*rosters.captives_of(warband), *own) if fighter.captor_id]
        ),
        "vacancy": vacancy(rosters, warband),
        "bargains": [found.bargain.name for found in bargains if side and found.side_id == side.pk],
        "unnamed": [
            (fighter, mark)
            for fighter in own
            for mark in card_for(rosters, fighter).history
            if mark.unnamed and not rosters.fighter(fighter).gone
        ],
    }


@page_and_form
def close_step(request: HttpRequest, pk: int) -> HttpResponse:
    visit, step = visit_row(request, Step, pk, "side", "warband", to=ORGANISE)
    form = ReasonForm(posted(request))
    return visit.form_page(
        form,
        lambda: closing.close_step(actor=visit.actor, step=step, **form.cleaned_data),
        title=f"Close this step: {step}?",
        intro="What it has applied stays, and it asks nothing more.",
        button="Close the step",
        danger=True,
        back=step.side or step.warband,
    )


@require_POST
def report_step(request: HttpRequest, pk: int) -> HttpResponse:
    """Tell the organisers of a step that cannot be replayed. Its page posts here by itself."""
    visit, step = visit_row(request, Step, pk)
    diverged.report_if_diverged(campaign=visit.campaign, step=step)
    return HttpResponse(status=204) if is_htmx(request) else redirect(step.question_url)
