"""Taking a campaign out, bringing one in, and handing it to its players."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_GET, require_safe

from accounts.middleware import signed_in
from aftermath.transfer import imports
from aftermath.transfer.journals import export
from aftermath.transfer.packing import MB
from campaign.errors import Refused, Repeated
from campaign.models import Warband
from campaign.views.download import download
from campaign.views.visit import ORGANISE, REFUSED, page_and_form, posted, token_of, visit_campaign


class CampaignFileForm(forms.Form):
    file = forms.FileField(
        label="The exported file",
        help_text=f"Its name ends in .aftermath. Up to {imports.UPLOAD.packed // MB} MB.",
    )


@require_GET
def export_campaign(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = visit_campaign(request, pk, to=ORGANISE).campaign
    name = f"{slugify(campaign.name) or 'campaign'}-{timezone.localdate()}.aftermath"
    return download(export(campaign), name, "application/octet-stream")


@page_and_form
def import_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            member = imports.import_campaign(
                user=signed_in(request),
                file=form.cleaned_data["file"].file,
                limits=imports.UPLOAD,
                token=token_of(request) or "",
            )
        except Repeated as first:
            messages.info(request, str(first))
            return redirect("home")
        except Refused as refusal:
            form.add_error("file", str(refusal))
        else:
            return redirect("bring_players", member.campaign_id)
    context = {"form": form, "title": "Import a campaign", "button": "Import it", "back": "/"}
    return render(request, "transfer/import.html", context, status=REFUSED if form.errors else 200)


@require_safe
def bring_players(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    away = Warband.objects.filter(
        campaign=pk, disbanded=False, owner__isnull=False, owner__account=None
    )
    return visit.render(
        "transfer/bring_players.html", warbands=away.select_related("owner").order_by("pk")
    )
