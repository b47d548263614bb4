"""A battle's page, from briefing to summary, and the taps on it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from campaign.models import Battle, Fighter, Side
from campaign.views.visit import (
    ACT,
    Visit,
    is_htmx,
    visit_row,
)
from recovery import battles, reports, sheet
from recovery.board import Board
from recovery.forms.wizard import read_number
from recovery.summary import all_finished, progress_of, summarise
from recovery.views.captives import deal_panel, with_news


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)
    return _page(visit, Board.of_battle(visit.campaign, battle.pk))


def _page(visit: Visit, board: Board) -> HttpResponse:
    member, battle = visit.member, board.sides[0].battle
    visit.campaign = board.campaign
    open_ = not (battle.called_off or board.campaign.archived)
    briefing = battle.briefed and not battle.over
    rostered = [side for side in board.playing if not side.warband.outside]
    rostered.sort(key=lambda side: not side.warband.is_run_by(member))
    mine = [side for side in rostered if side.warband.is_run_by(member)]
    panels: list[dict[str, Any]] = [
        {
            "side": side,
            "mine": side in mine,
            "controls": open_ and side.warband.answers_to(member),
            "may_roll": open_ and board.may_roll(member, side.warband),
            "progress": progress_of(board, side),
            "rows": list(sheet.rows_for(board, side, member)),
            "reminders": sheet.reminders_for(board, side) if briefing else (),
            "due": any(task.due for task in board.tasks(side.warband)),
        }
        for side in rostered
    ]
    fixed = any(side.fixed for side in board.sides)
    between = [
        each
        for each in board.rosters.fighters.values()
        if each.captor and board.side_of(each.captor) and board.side_of(each.warband)
    ]
    return visit.render_live(
        "recovery/battle.html",
        source=battle.get_absolute_url(),
        battle=battle,
        sides=board.playing,
        panels=panels,
        next=next(
            (
                panel
                for panel in panels
                if panel["mine"] and panel["may_roll"] and not panel["side"].finished
            ),
            None,
        ),
        briefing=briefing,
        result=reports.describe_result(board.playing),
        result_buttons=_result_buttons(board)
        if open_ and not fixed and board.takes_part(member)
        else None,
        finished=all_finished(board.sides),
        summary=summarise(board) if fixed else None,
        summary_first=all(side.finished for side in mine),
        can_call_off=open_ and board.takes_part(member) and battles.can_call_off(board),
        deals=[deal_panel(member, deal) for deal in battle.deals.filter(ended=False)],
        captives=with_news(member, between),
    )


def _result_buttons(board: Board) -> dict[str, list[sheet.Button]]:
    """Each button carries the whole list of keys that a tap on it leaves."""

    def buttons(chosen: set[int], *, one_only: bool) -> list[sheet.Button]:
        return [
            sheet.Button(
                side.warband.name,
                " ".join(map(str, {side.warband.key} if one_only else chosen ^ {side.warband.key})),
                side.warband.key in chosen,
            )
            for side in board.playing
        ]

    winners = {side.warband.key for side in board.playing if side.result == Side.Result.WON}
    draw = sheet.Button("A draw", "", board.sides[0].battle.over and not winners)
    return {
        "winners": [*buttons(winners, one_only=len(board.playing) <= 2), draw],
        "fled": buttons({side.warband.key for side in board.playing if side.fled}, one_only=False),
    }


def _act(visit: Visit, battle: Battle, action: Callable[[], object]) -> HttpResponse:
    if not is_htmx(visit.request):
        return visit.do(action, battle)
    visit.attempt(action)
    board = visit.result if isinstance(visit.result, Board) else None
    return _page(visit, board or Board.of_battle(visit.reloaded(), battle.pk))


@require_POST
def result(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)

    def action() -> Board:
        given = {
            name: [read_number(key, "A side") or 0 for key in request.POST[name].split()]
            for name in ("winners", "fled")
            if name in request.POST
        }
        return reports.record_result(actor=visit.actor, battle=battle, **given)

    return _act(visit, battle, action)


@require_POST
def mark(request: HttpRequest, pk: int, fighter_pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle")
    fighter = get_object_or_404(Fighter, pk=fighter_pk, campaign=visit.campaign)

    def action() -> Board:
        tap = request.POST.get("set", ""), request.POST.get("typed", "")
        name, value = sheet.read_tap(visit.game.report_fields, *tap)
        return reports.mark(actor=visit.actor, side=side, fighter=fighter, name=name, value=value)

    return _act(visit, side.battle, action)


@require_POST
def take_part(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    service = battles.decline_battle if "decline" in request.POST else battles.join_battle
    return _act(visit, side.battle, lambda: service(actor=visit.actor, side=side))


@require_POST
def proxy(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    allowed = "allow" in request.POST
    return _act(
        visit, side.battle, lambda: battles.set_proxy(actor=visit.actor, side=side, allowed=allowed)
    )
