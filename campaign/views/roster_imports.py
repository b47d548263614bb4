"""Importing a roster. Between its two steps, all that is known of it is in the player's form."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

import rosters
from campaign.errors import Refused
from campaign.forms.roster_mends import keep_edits
from campaign.forms.roster_preview import PreviewForm
from campaign.forms.roster_reading import ReadingForm
from campaign.forms.roster_source import RosterSource
from campaign.forms.roster_upload import UploadForm
from campaign.models import Warband
from campaign.services.roster_imports import found_from_roster, import_roster
from campaign.views.visit import (
    ACT,
    Visit,
    is_htmx,
    page_and_form,
    posted,
    visit_campaign,
    visit_row,
)
from rulesets.core.errors import RuleError

ENVELOPE = 16 * 1024
"""Room in a request for what is not the roster."""


@dataclass(frozen=True)
class Target:
    """The destination of an import: a warband, or a new one if `warband` is None."""

    visit: Visit
    warband: Warband | None
    upload_url: str
    confirm_url: str

    def render(self, template: str, **context: object) -> HttpResponse:
        return self.visit.render(
            f"campaign/rosters/{template}.html", warband=self.warband, target=self, **context
        )


def _target(request: HttpRequest, pk: int, *, founds: bool) -> Target:
    if founds:
        urls = (reverse(name, args=[pk]) for name in ("import_warband", "confirm_warband"))
        return Target(visit_campaign(request, pk), None, *urls)
    urls = (reverse(name, args=[pk]) for name in ("import_roster", "confirm_roster"))
    return Target(*visit_row(request, Warband, pk, to=ACT), *urls)


# The CSRF check parses the whole body, so it is put off until the size is known.
@csrf_exempt
@page_and_form
def upload(request: HttpRequest, pk: int, *, founds: bool = False) -> HttpResponse:
    target = _target(request, pk, founds=founds)
    size = request.headers.get("Content-Length", "")
    if size.isdecimal() and int(size) > rosters.MOST_BYTES + ENVELOPE:
        target.visit.refusal = Refused(rosters.TOO_LARGE)
        return _upload_page(target, UploadForm(None, None, target.visit.game, target.warband))
    return _read(request, target)


@csrf_protect
def _read(request: HttpRequest, target: Target) -> HttpResponse:
    game = target.visit.campaign.game_with_own_types
    form = UploadForm(posted(request), request.FILES or None, game, target.warband)
    if not form.is_valid():
        return _upload_page(target, form)
    return _preview_page(target, form.preview)


def _preview_page(target: Target, data: QueryDict, **context: object) -> HttpResponse:
    preview = PreviewForm(data, target.visit.may, target.warband)
    reading = ReadingForm(data, preview.game)
    if reading.unread:
        target.visit.refusal = Refused(reading.unread)
    return target.render("preview", preview=preview, reading=reading, **context)


def _read_again(target: Target, sent: QueryDict, reading: ReadingForm) -> HttpResponse:
    """Previews the file under the player's new choices, keeping their edits. Saves nothing."""
    try:
        source = RosterSource.unpacked(reading.source)
        before, after = (
            source.preview(choices, reading.game, target.warband)
            for choices in (reading.layout.choices, reading.choices)
        )
    except RuleError as error:
        target.visit.refusal = Refused(str(error))
        return _preview_page(target, sent)
    keep_edits(sent, before, after)
    return _preview_page(target, after, read_again=True)


def _upload_page(target: Target, form: UploadForm) -> HttpResponse:
    visit, warband = target.visit, target.warband
    return target.render(
        "upload",
        form=form,
        title="Import a roster" if warband else f"Bring your {visit.game.words.warband}",
        button="Preview it",
        back=(warband or visit.campaign).get_absolute_url(),
    )


@page_and_form
def confirm(request: HttpRequest, pk: int, *, founds: bool = False) -> HttpResponse:
    target = _target(request, pk, founds=founds)
    if request.method != "POST":
        return redirect(target.upload_url)
    visit, warband = target.visit, target.warband
    form = PreviewForm(request.POST, visit.may, warband)
    if is_htmx(request):
        return target.render("totals", preview=form)
    reading = ReadingForm(request.POST, form.game)
    if reading.is_changed or "again" in request.POST:
        return _read_again(target, request.POST, reading)

    def action() -> Warband:
        if warband:
            return import_roster(actor=visit.actor, warband=warband, roster=form.roster)
        name, owned = form.cleaned_data["name"], not form.cleaned_data.get("kept")
        return found_from_roster(actor=visit.actor, name=name, roster=form.roster, owned=owned)

    if visit.attempt(action, form):
        founded = visit.result if isinstance(visit.result, Warband) else None
        return redirect(founded or warband or visit.campaign)
    return target.render("preview", preview=form, reading=reading, form=form)
