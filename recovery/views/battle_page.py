"""A battle's page, from briefing to summary."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from campaign.models import Fighter, Side, key_of
from campaign.permissions import Rights
from campaign.queries.agreement import doubt_of
from campaign.services.warbands import Vacancy, vacancy
from campaign.views.visit import Visit
from recovery.battles import briefing, opening, report_rows
from recovery.battles.conquests import conquests_to_show
from recovery.battles.listing import ListedBattle
from recovery.battles.missed import missing_from_muster
from recovery.battles.rescues import why_not_rescued
from recovery.battles.stages import all_finished, stage_of
from recovery.battles.summary import summary_to_show
from recovery.corrections import amending
from recovery.tabletop import crews
from recovery.views.boards import own_sides_first, render_board, visit_battle
from recovery.views.captives import captives_with_offers, deal_panel
from recovery.wizard.board import Board
from recovery.wizard.planning import tasks_of
from recovery.wizard.scenario import scenario_of, scenarios_of, why_attacker_is_needed
from recovery.wizard.stakes import stake_in_words
from rulesets.core import fighters as values


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    return battle_page(*visit_battle(request, pk))


@dataclass(frozen=True)
class SidePanel:
    """One side, as this member sees it."""

    side: Side
    mine: bool
    controls: bool
    may_roll: bool
    progress: str
    due: bool
    rows: list[report_rows.ReportRow] | None
    report: list[report_rows.ReportRow | report_rows.GroupRows]
    """The same rows, with each group's together."""
    facts: list[report_rows.Control]
    """What the report asks of the side as a whole."""
    reminders: briefing.Reminders
    vacancy: Vacancy | None
    """The post that its own player should fill before the battle counts it."""
    missed: list[values.Fighter | values.Territory]
    draw_among: list[Fighter]
    """Those from whom this member can draw the side's crew."""


def _panel(board: Board, side: Side, may: Rights, *, asked_for: bool) -> SidePanel:
    battle, mine = side.battle, side.warband.is_run_by(may.member)
    stage, controls = stage_of(board, side), bool(may.take_part(side))
    may_draw = controls and not crews.why_no_draw(board, side)
    is_shown = asked_for or (mine and not side.report_confirmed)
    rows = list(report_rows.rows_for(board, side, may)) if is_shown else None
    return SidePanel(
        side,
        mine,
        controls=controls,
        may_roll=bool(may.roll_for(side.warband, board.sides)),
        progress=stage.words,
        due=stage.due,
        rows=rows,
        report=report_rows.with_groups_together(board, side, rows) if rows else [],
        facts=report_rows.side_controls(board, side),
        reminders=briefing.reminders_for(board, side) if battle.briefed and not battle.over else [],
        vacancy=None if side.report_confirmed else vacancy(board.rosters, side.warband),
        missed=missing_from_muster(board, side) if controls else [],
        draw_among=crews.who_can_fight(board, side) if may_draw else [],
    )


def battle_page(visit: Visit, board: Board) -> HttpResponse:
    may, battle = visit.may, board.sides[0].battle
    opened = visit.request.GET.get("report", "")
    own_first = own_sides_first(board, may.member)
    panels = [_panel(board, side, may, asked_for=opened == str(side.pk)) for side in own_first]
    unfinished = [panel for panel in panels if panel.mine and not panel.side.finished]
    rolls_begun = any(side.report_confirmed for side in board.sides)
    may_report = may.report(board.sides)
    captives = [
        fighter
        for fighter in board.rosters.fighters.values()
        if fighter.captor and not why_not_rescued(board, fighter)
    ]
    captivity = board.game.captives
    deals = list(battle.deals.all()) if battle.scenario and captivity and captivity.mission else []
    standing = [deal for deal in deals if not deal.ended]
    ransomed = {key for deal in standing for key in deal.captives}
    return render_board(
        visit,
        board,
        "recovery/battle.html",
        source=battle.get_absolute_url() + report_query(visit),
        query=report_query(visit),
        battle=battle,
        panels=panels,
        my_warband=next((panel.side.warband for panel in panels if panel.mine), None),
        declined=[
            side for side in board.sides if side not in board.playing and may.take_part(side)
        ],
        amendments=amending.waiting(board),
        next=next((panel for panel in unfinished if panel.may_roll), None),
        briefing=battle.briefed and not battle.over,
        crew_size=crews.crew_size_table(board),
        has_begun=any(line.facts for line in board.lines),
        result=ListedBattle.of(board.sides).result,
        stake=stake_in_words(board),
        doubt=doubt_of(board.sides),
        result_buttons=report_rows.result_buttons(board) if may_report else None,
        result_open=may_report and not rolls_begun,
        flight_open=may_report
        and battle.over
        and not all(side.report_confirmed for side in board.with_rosters),
        finished=all_finished(board.sides),
        has_summary=rolls_begun or deals != standing,
        summarise=partial(summary_to_show, board),
        summary_first=not unfinished,
        may_report=may_report,
        can_add_side=may_report and len(board.sides) < opening.MOST_SIDES,
        can_call_off=may_report and opening.can_call_off(board),
        deals=[deal_panel(may, deal) for deal in standing],
        captives=captives_with_offers(may, captives),
        claimed=[captive for captive in captives if captive.rescued_in_id == battle.pk],
        rescuable=[
            captive
            for captive in captives
            if captive.since < key_of(battle.opened_id) and captive.key not in ransomed
            if not captive.rescued_in_id
            and (may.act_for(captive.warband) or may.act_for(captive.captor or captive.warband))
        ],
        briefing_due=may_report and not battle.over and briefing.briefing_due(board),
        **_scenario_context(board, may, panels),
    )


def _scenario_context(board: Board, may: Rights, panels: list[SidePanel]) -> dict[str, Any]:
    battle, asks = board.sides[0].battle, scenarios_of(board)
    return {
        "scenario": scenario_of(board),
        "attacker": board.rosters.known.get(battle.attacker or 0),
        "why_attacker_is_needed": battle.over and why_attacker_is_needed(board),
        "scenario_buttons": report_rows.scenario_buttons(board) if may.report(board.sides) else {},
        "spoils": asks and battle.over and may.report(board.sides),
        "conquests": conquests_to_show(board) if asks else (),
        "optional_rolls": [
            (panel, task)
            for panel in panels
            if battle.briefed and not battle.over
            for task in tasks_of(board, panel.side.warband)
            if task.briefing and task.plan.optional
        ],
    }


def report_query(visit: Visit) -> str:
    """Return the query string that keeps an opened report open through taps and live updates."""
    opened = visit.request.GET.get("report")
    return f"?{urlencode({'report': opened})}" if opened else ""
