"""Starting a campaign, its settings and its rules."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.middleware import current_user
from campaign.errors import Repeated
from campaign.forms.campaigns import NewCampaignForm, SettingsForm
from campaign.models import Campaign
from campaign.services import campaigns
from campaign.views.tables.lists import list_links
from campaign.views.visit import ORGANISE, page_and_form, posted, token_of, visit_campaign
from rulesets.core.tables import Result, Table, roll_of


@page_and_form
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(posted(request))
    if not form.is_valid():
        context = {"form": form, "title": "New campaign", "button": "Start it", "back": "/"}
        return render(request, "campaign/new.html", context)
    try:
        founder = campaigns.create_campaign(
            user=current_user(request), token=token_of(request), **form.values
        )
    except Repeated as first:
        messages.info(request, str(first))
        return redirect("home")
    return redirect(founder.campaign)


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


@require_POST
def new_rules(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    on = "on" in request.POST

    def action() -> None:
        campaigns.decide_on_new_rules(actor=visit.actor, on=on)
        messages.success(request, f"They are {'on' if on else 'off'}. Settings can change each.")

    return visit.do(action, visit.campaign)


@require_safe
def rules(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    game, house = visit.game, visit.campaign.rules
    filled = (table for table in house.all_tables if table.rows)
    tables = [table for table in filled if table.is_list or house.in_play(table)]
    small_tables = filter(house.in_play, game.small_tables(house))
    return visit.render(
        "campaign/rules.html",
        tables=[_with_odds(table, visit.campaign) for table in tables],
        small_tables=[
            _with_odds(house.with_item_names(table), visit.campaign) for table in small_tables
        ],
        charts=[chart for chart in game.charts(house) if house.in_play(chart)],
        sections=[(section, house.is_on(section.get("switch", ""))) for section in game.sections],
        settings=[(field.label, field.show(house[name])) for name, field in game.settings.items()],
        skills=[
            (house.skills.name_for(id_), game.reminder_of(Result("", id_, text), house))
            for id_, text in game.skills.items()
        ],
        lists=list_links(visit),
    )


def _with_odds(table: Table, campaign: Campaign) -> dict[str, object]:
    game, house, results, rows = campaign.game, campaign.rules, table.results, []
    for odds in roll_of(table).odds():
        row = results[odds.result]
        rows.append((odds, row, game.reminder_of(row, house) if table.keeps_ids else row.text))
    return {"table": table, "changed": table.id in house.tables, "rows": rows}
