"""A campaign's front page, and its memorial."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from aftermath.pages.rating_chart import rating_chart
from campaign.models import Fighter, Side
from campaign.queries.old_seats import old_seats_of, waiting_seats
from campaign.queries.standings import standings
from campaign.views.visit import visit_campaign
from recovery.battles.stages import progress_by_battle
from rulesets.core.fighters import Status

RECENT_SIDES = 24
RECENT_BATTLES = 4
RECENT_FALLEN = 5


def _recent_sides(campaign_id: int) -> QuerySet[Side]:
    sides = Side.objects.filter(campaign=campaign_id, battle__called_off=False)
    shown = sides.only("battle", "warband", "state", "finished", "rating", "rating_after")
    return shown.select_related("battle").order_by("-pk")[:RECENT_SIDES]


def _fallen(campaign_id: int) -> QuerySet[Fighter]:
    dead = Fighter.objects.filter(campaign=campaign_id, status=Status.DEAD)
    return dead.select_related("warband").only("name", "type", "warband__name").order_by("-since")


@require_safe
def front_page(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    everyone = standings(visit.campaign)
    playing = [each for each in everyone if not each.warband.disbanded]
    recent = list(_recent_sides(pk))
    mine = [each.warband for each in playing if each.warband.owner_id == visit.member.pk]
    return visit.render(
        "pages/front.html",
        standings=playing,
        disbanded=[each.warband for each in everyone if each.warband.disbanded],
        mine=mine,
        returning=(returning := not mine and old_seats_of(visit.member)),
        seats_wait=returning or (not mine and waiting_seats(pk).exists()),
        can_fight=any(visit.may.speak_for(each.warband) for each in playing),
        battles=progress_by_battle(recent)[:RECENT_BATTLES],
        chart=rating_chart([each.warband for each in playing], recent),
        fallen=_fallen(pk)[:RECENT_FALLEN],
    )


@require_safe
def memorial(request: HttpRequest, pk: int) -> HttpResponse:
    return visit_campaign(request, pk).render("pages/memorial.html", fallen=_fallen(pk))
