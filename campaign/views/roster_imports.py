"""Importing a roster. Between its two steps, all that is known of it is in the player's form."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect

import rosters
from campaign.errors import Refused
from campaign.forms.roster_preview import PreviewForm
from campaign.forms.roster_upload import UploadForm
from campaign.models import Warband
from campaign.services.roster_imports import import_roster
from campaign.views.visit import ACT, Visit, page_and_form, posted, visit_row

ENVELOPE = 16 * 1024
"""Room in a request for what is not the roster."""


# The CSRF check parses the whole body, so it is put off until the size is known.
@csrf_exempt
@page_and_form
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    size = request.headers.get("Content-Length", "")
    if size.isdecimal() and int(size) > rosters.MOST_BYTES + ENVELOPE:
        visit.refusal = Refused(rosters.TOO_LARGE)
        return _upload_page(
            visit, warband, UploadForm(None, None, visit.campaign.game_with_own_types)
        )
    return _read(request, visit, warband)


@csrf_protect
def _read(request: HttpRequest, visit: Visit, warband: Warband) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None, visit.campaign.game_with_own_types)
    if not form.is_valid():
        return _upload_page(visit, warband, form)
    preview = PreviewForm(form.preview, visit.campaign.game_with_own_types, warband)
    return visit.render("campaign/rosters/preview.html", warband=warband, preview=preview)


def _upload_page(visit: Visit, warband: Warband, form: UploadForm) -> HttpResponse:
    return visit.render(
        "campaign/rosters/upload.html",
        warband=warband,
        form=form,
        title="Import a roster",
        button="Preview it",
        back=warband.get_absolute_url(),
    )


@page_and_form
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    visit, warband = visit_row(request, Warband, pk, to=ACT)
    if request.method != "POST":
        return redirect("import_roster", pk)
    form = PreviewForm(request.POST, visit.campaign.game_with_own_types, warband)
    if visit.attempt(
        lambda: import_roster(actor=visit.actor, warband=warband, **form.values), form
    ):
        return redirect(warband)
    return visit.render("campaign/rosters/preview.html", warband=warband, preview=form, form=form)
