"""The roll history, its export, and the rolls that anyone can make."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaign.forms.dice import pad_for, read_faces, table_faces
from campaign.services.rolls import free_roll
from campaign.views.download import download
from campaign.views.tables.listing import visit_table
from campaign.views.visit import page_and_form, posted, visit_campaign
from recovery.forms.filters import FilterForm
from recovery.forms.history import FreeRollForm, SubjectForm
from recovery.history import rolls_csv
from recovery.history.stories import stories_of
from recovery.wizard.added_tables import eligible_statuses, roll_on_table
from rulesets.core.tables import roll_of


@require_safe
def index(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    form = FilterForm(request.GET, visit.campaign, shown="filter" in request.GET)
    if not form.is_valid():
        form = FilterForm(request.GET, visit.campaign, shown=True)
        form.is_valid()
        return visit.render("recovery/history/rolls.html", form=form)
    before = form.cleaned_data["before"]
    page = form.filters.page(before)
    stories = stories_of(pk, page)
    labels = (roll.label for story in stories for roll in story.rolls)
    results = form.result_names(labels) if form.shown else ()
    return visit.render(
        "recovery/history/rolls.html",
        form=form,
        before=before,
        page=page,
        stories=stories,
        results=results,
        added=visit.campaign.rules.added,
    )


@require_safe
def as_csv(request: HttpRequest, pk: int) -> HttpResponseBase:
    form = FilterForm(request.GET, visit_campaign(request, pk).campaign)
    if not form.is_valid():
        return index(request, pk)
    return download(rolls_csv.as_csv(form.filters), "rolls.csv", "text/csv; charset=utf-8")


@page_and_form
def free(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    form = FreeRollForm(posted(request), table_dice=visit.campaign.table_dice)

    def action() -> HttpResponse:
        faces = read_faces([form.cleaned_data.pop("faces")]) or None
        return redirect(free_roll(actor=visit.actor, faces=faces, **form.cleaned_data))

    return visit.form_page(
        form,
        action,
        title="A free roll",
        intro="For a scenario, a trade or anything else. It goes on the record like any other.",
        button="Roll",
        back=reverse("rolls", args=[pk]),
    )


@page_and_form
def on_table(request: HttpRequest, pk: int, table_id: str) -> HttpResponse:
    visit, table = visit_table(request, pk, table_id)
    if not table.is_added:
        raise Http404
    form = SubjectForm(posted(request), visit.may, eligible_statuses(visit.campaign.rules, table))

    def action() -> HttpResponse:
        subject, faces = form.cleaned_data["subject"], table_faces(request.POST)
        entry = roll_on_table(actor=visit.actor, table_id=table_id, subject=subject, faces=faces)
        if subject is None:
            return redirect(entry)
        steps = reverse("between_battles", args=[getattr(subject, "warband_id", subject.pk)])
        return redirect(f"{steps}?since={entry.number}")

    return visit.form_page(
        form,
        action,
        title=table.title,
        button=f"Roll {table.dice}",
        back=reverse("rolls", args=[pk]),
        template="recovery/history/on_table.html",
        odds=roll_of(table).odds(),
        pad=pad_for(len(table.dice.sides), table.dice.sides[0]),
    )
