"""An organiser's rewind: a preview of all that goes along, and then the reason."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from campaign.errors import Refused
from campaign.models import Battle, Entry, Void
from campaign.views.visit import ORGANISE, Visit, page_and_form, posted, visit_campaign, visit_row
from recovery.corrections import voiding
from recovery.forms.history import VoidForm
from recovery.history.told_entries import tell
from recovery.models import Step


@page_and_form
def entry(request: HttpRequest, pk: int) -> HttpResponse:
    visit, entry = visit_row(request, Entry, pk, to=ORGANISE)
    return _void(visit, entry, f"Void entry {entry.number}?")


@page_and_form
def step(request: HttpRequest, pk: int) -> HttpResponse:
    step = get_object_or_404(Step.with_void, pk=pk)
    visit = visit_campaign(request, step.campaign_id, to=ORGANISE)
    return _void(visit, step, f"Void “{step}” for {step.fighter or step.warband}?")


@page_and_form
def battle(request: HttpRequest, pk: int) -> HttpResponse:
    visit, battle = visit_row(request, Battle, pk, to=ORGANISE)
    return _void(visit, battle, f"Void the recovery after {battle}?")


def _void(visit: Visit, subject: voiding.Voidable, title: str) -> HttpResponse:
    form = VoidForm(posted(visit.request))

    def action() -> Entry:
        rewound = voiding.void(actor=visit.actor, subject=subject, **form.cleaned_data)
        return Void.objects.get(entry=rewound.entries[0]).by

    if visit.attempt(action, form):
        return redirect(visit.result if isinstance(visit.result, Entry) else subject)
    page = {"title": title, "back": subject.get_absolute_url()}
    try:
        visit.may.organise().require()
        preview = voiding.preview(visit.campaign, subject)
    except Refused as obstacle:
        return visit.render("recovery/history/cannot_void.html", obstacle=obstacle, **page)
    lines = tell(preview.entries)
    return visit.render(
        "recovery/history/void.html",
        form=form,
        lines=lines,
        kept=preview.kept,
        notes=preview.notes,
        whole=isinstance(subject, Battle),
        **page,
    )
