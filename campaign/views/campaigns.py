"""A campaign's front page, its settings and its rules."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.middleware import signed_in
from aftermath.pages.inbox import waiting_for
from aftermath.pages.rating_chart import rating_chart
from campaign.forms.campaigns import NewCampaignForm, SettingsForm
from campaign.journal import Repeated
from campaign.models import Fighter, Member, Side
from campaign.prepared import prepared
from campaign.queries.standings import standings
from campaign.services import campaigns
from campaign.views.visit import (
    ORGANISE,
    page_and_form,
    posted,
    token_of,
    visit_campaign,
)
from recovery.battles.summary import progress_by_battle
from rulesets.core.fighters import Status
from rulesets.core.tables import roll_of

RECENT_SIDES = 24
RECENT_BATTLES = 4
RECENT_FALLEN = 5


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    seats = Member.objects.filter(account=user, removed=False).select_related("campaign")
    context = {
        "seats": seats.order_by("campaign__archived", "-pk"),
        "waiting": list(waiting_for(user.pk)),
    }
    return render(request, "pages/home.html", context)


@page_and_form
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(posted(request))
    if not form.is_valid():
        context = {"form": form, "title": "New campaign", "button": "Start it", "back": "/"}
        return render(request, "campaign/new.html", context)
    try:
        founder = campaigns.create_campaign(
            user=signed_in(request), token=token_of(request), **form.values
        )
    except Repeated as first:
        messages.info(request, str(first))
        return redirect("home")
    return redirect(founder.campaign)


@prepared
def _recent_sides(campaign_id: int) -> QuerySet[Side]:
    sides = Side.objects.filter(campaign=campaign_id, battle__called_off=False)
    return sides.select_related("battle").defer("fit", "before").order_by("-pk")[:RECENT_SIDES]


def _fallen(campaign_id: int) -> QuerySet[Fighter]:
    dead = Fighter.objects.filter(campaign=campaign_id, status=Status.DEAD)
    return dead.select_related("warband").order_by("-since")


@prepared
def _lately_fallen(campaign_id: int) -> QuerySet[Fighter]:
    return _fallen(campaign_id)[:RECENT_FALLEN]


@require_safe
def front_page(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    everyone = standings(visit.campaign)
    playing = [each for each in everyone if not each.warband.disbanded]
    recent = _recent_sides(pk)
    return visit.render(
        "pages/front.html",
        standings=playing,
        disbanded=[each.warband for each in everyone if each.warband.disbanded],
        mine=[each.warband for each in playing if each.warband.owner_id == visit.member.pk],
        can_fight=any(each.warband.answers_to(visit.member) for each in playing),
        battles=progress_by_battle(recent)[:RECENT_BATTLES],
        chart=rating_chart([each.warband for each in playing], recent),
        fallen=_lately_fallen(pk),
    )


@require_safe
def memorial(request: HttpRequest, pk: int) -> HttpResponse:
    return visit_campaign(request, pk).render("pages/memorial.html", fallen=_fallen(pk))


@page_and_form
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    form = SettingsForm(posted(request), visit.campaign)
    return visit.form_page(
        form,
        lambda: campaigns.change_settings(actor=visit.actor, **form.values),
        title="Settings",
        button="Save",
        back=visit.campaign,
        template="campaign/settings.html",
    )


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    archived = "reopen" not in request.POST
    return visit.do(
        lambda: campaigns.set_archived(actor=visit.actor, archived=archived), visit.campaign
    )


@require_safe
def rules(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    house = visit.campaign.rules
    tables = [
        {
            "table": table,
            "changed": table.id in house.tables,
            "rows": [(odds, table.results[odds.result]) for odds in roll_of(table).odds()],
        }
        for table in map(house.table, visit.game.tables)
        if table.rows
    ]
    settings = [(each.label, each.show(house[name])) for name, each in visit.game.settings.items()]
    return visit.render("campaign/rules.html", tables=tables, settings=settings)
