"""A campaign's front page, its settings and its rules."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.middleware import signed_in
from campaign import campaigns
from campaign.forms.campaigns import NewCampaignForm, SettingsForm
from campaign.journal import Repeated
from campaign.models import Fighter, Member, Side
from campaign.standings import standings
from campaign.views.chart import rating_chart
from campaign.views.visit import (
    ORGANISE,
    page_and_form,
    posted,
    token_of,
    visit_campaign,
)
from recovery.summary import progress_by_battle
from recovery.waiting import waiting_for
from rulesets.fighters import Status
from rulesets.tables import roll_of

RECENT_SIDES = 40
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
    return render(request, "campaign/home.html", context)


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


@require_safe
def front_page(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    everyone = standings(visit.campaign)
    playing = [each for each in everyone if not each.warband.disbanded]
    sides = Side.objects.filter(campaign=pk, battle__called_off=False).select_related("battle")
    recent = list(sides.order_by("-pk")[:RECENT_SIDES])
    fallen = Fighter.objects.filter(campaign=pk, status=Status.DEAD).select_related("warband")
    return visit.render(
        "campaign/front.html",
        standings=playing,
        disbanded=[each.warband for each in everyone if each.warband.disbanded],
        mine=[each.warband for each in playing if each.warband.owner_id == visit.member.pk],
        can_fight=any(each.warband.answers_to(visit.member) for each in playing),
        battles=progress_by_battle(recent)[:RECENT_BATTLES],
        chart=rating_chart([each.warband for each in playing], recent),
        fallen=fallen.order_by("-since")[:RECENT_FALLEN],
    )


@require_safe
def memorial(request: HttpRequest, pk: int) -> HttpResponse:
    fallen = Fighter.objects.filter(campaign=pk, status=Status.DEAD).select_related("warband")
    return visit_campaign(request, pk).render(
        "campaign/memorial.html", fallen=fallen.order_by("-since")
    )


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
