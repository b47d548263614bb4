"""A fighter's page."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.journal.reading import entries_of
from campaign.models import Entry, Fighter, id_of
from campaign.queries.cards import card_for
from campaign.views.visit import visit_row
from recovery.models import Answer
from recovery.wizard.loading import warband_board
from recovery.wizard.planning import tasks_of
from rulesets.core.fighters import Status


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    visit, fighter = visit_row(request, Fighter, pk, "warband")
    board = warband_board(visit.campaign, warband := fighter.warband)
    visit.acts_for(warband)
    card = card_for(board.rosters, board.rosters.fighters[fighter.key])
    causes = Answer.objects.filter(entry__in=[mark.row.cause_id for mark in card.history])
    steps = {answer.entry_id: answer.step for answer in causes.select_related("step__side__battle")}
    targets = [
        id_of(visit.campaign.pk, mark.row.condition.target)
        for mark in card.history
        if mark.row.condition.target
    ]
    dead = {each.key for each in Fighter.objects.filter(pk__in=targets, status=Status.DEAD)}
    anatomy, calendar = visit.game.anatomy, visit.game.calendar
    may_act = visit.may.act_for(warband)
    tasks = tasks_of(board, warband) if may_act else []
    return visit.render(
        "pages/fighter.html",
        card=card,
        fighter=card.row,
        warband=warband,
        may_act=may_act,
        history=[
            (mark, steps.get(mark.row.cause_id), mark.row.condition.target in dead)
            for mark in reversed(card.history)
        ],
        body=anatomy and anatomy.diagram(card.fighter),
        duty=calendar and calendar.duty(card.fighter),
        outlook=calendar and calendar.outlook(card.fighter),
        lootings=_lootings(fighter) if visit.game.captives and visit.game.captives.loot else (),
        status_entry=id_of(visit.campaign.pk, fighter.since),
        tasks=[
            task
            for task in tasks
            if task.fighter == fighter and not task.done and visit.may.begin(task.plan)
        ],
    )


def _lootings(fighter: Fighter) -> list[Entry]:
    found = entries_of(fighter.campaign_id).exclude(action="roll").filter(action="loot", void=None)
    return [each for each in found.order_by("-pk") if each.data.fighter == fighter.key]
