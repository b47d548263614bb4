"""The taps on a battle's page and on its play screen."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from campaign.forms.fields import number_in
from campaign.models import Battle, Fighter, Side
from campaign.models.addresses import row_url
from campaign.views.visit import ACT, Visit, is_htmx, visit_row
from recovery.battles import reports, taking_part, taps
from recovery.battles.missed import add_to_muster
from recovery.tabletop import crews
from recovery.tabletop.marking import change_marker
from recovery.tabletop.rout import roll_rout_test
from recovery.views.battle_page import battle_page, report_query
from recovery.views.play_screen import play_page
from recovery.wizard.board import Board
from recovery.wizard.kept_boards import take_board


def _act_and_render(visit: Visit, battle: Battle, action: Callable[[], object]) -> HttpResponse:
    """Act, and answer with the page that the tap came from: the play screen, or the battle's."""
    from_play_screen = "play" in visit.request.GET
    if not is_htmx(visit.request):
        page_url = battle.get_absolute_url() + report_query(visit)
        return visit.do(action, row_url("play", battle.pk) if from_play_screen else page_url)
    page = play_page if from_play_screen else battle_page
    visit.attempt(action)
    if isinstance(visit.result, Board):
        visit.campaign = visit.result.campaign
        return page(visit, visit.result)
    return page(visit, take_board(visit.reloaded(), battle.pk))


@require_POST
def result(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)

    def action() -> Board:
        given = {
            name: taps.read_sides(request.POST[name])
            for name in ("winners", "fled")
            if name in request.POST
        }
        return reports.record_result(
            actor=visit.actor, battle=battle, skip_briefing="skip" in request.POST, **given
        )

    return _act_and_render(visit, battle, action)


@require_POST
def scenario(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk)
    return _act_and_render(
        visit,
        battle,
        lambda: reports.set_scenario(
            actor=visit.actor, battle=battle, scenario_fields=taps.read_scenario(request.POST)
        ),
    )


@require_POST
def mark(request: HttpRequest, pk: int, fighter_pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle")
    fighter = get_object_or_404(Fighter, pk=fighter_pk, campaign=visit.campaign)

    def action() -> Board:
        if marker := request.POST.get("marker"):
            return change_marker(actor=visit.actor, side=side, fighter=fighter, tap=marker)
        if (fallen := number_in(request.POST, "fallen")) is not None:
            return reports.count_fallen(actor=visit.actor, side=side, man=fighter, count=fallen)
        tap = request.POST.get("set", ""), request.POST.get("typed", "")
        name, value = taps.read_tap(visit.game.report.fields, *tap)
        return reports.mark(actor=visit.actor, side=side, fighter=fighter, name=name, value=value)

    return _act_and_render(visit, side.battle, action)


@require_POST
def mark_side(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle")

    def action() -> Board:
        name, value = taps.read_tap(visit.game.report.side_fields, request.POST.get("set", ""), "")
        return reports.report_on_side(actor=visit.actor, side=side, facts={name: value})

    return _act_and_render(visit, side.battle, action)


@require_POST
def join(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    return _act_and_render(
        visit, side.battle, lambda: taking_part.join_battle(actor=visit.actor, side=side, seen="")
    )


@require_POST
def add_missed(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    key = number_in(request.POST, "key") or 0
    return _act_and_render(
        visit, side.battle, lambda: add_to_muster(actor=visit.actor, side=side, key=key)
    )


@require_POST
def proxy(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)
    allowed = "allow" in request.POST
    return _act_and_render(
        visit,
        side.battle,
        lambda: taking_part.set_proxy(actor=visit.actor, side=side, allowed=allowed),
    )


@require_POST
def draw_crew(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle", "warband", to=ACT)

    def action() -> Board:
        chosen, count = taps.read_draw(
            request.POST.getlist("chosen"), request.POST.get("count", "")
        )
        return crews.draw_crew(actor=visit.actor, side=side, chosen=chosen, count=count)

    return _act_and_render(visit, side.battle, action)


@require_POST
def rout_test(request: HttpRequest, pk: int) -> HttpResponse:
    visit, side = visit_row(request, Side, pk, "battle")
    return _act_and_render(visit, side.battle, lambda: roll_rout_test(actor=visit.actor, side=side))
