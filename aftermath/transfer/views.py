"""Taking a campaign out, and bringing one in."""

import secrets

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_GET, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.middleware import current_user
from aftermath.transfer import imports
from aftermath.transfer.background import exported, file_of, imported
from aftermath.transfer.packing import MB
from campaign import jobs
from campaign.errors import Refused
from campaign.models import Job
from campaign.views.download import download
from campaign.views.visit import (
    ORGANISE,
    REFUSED,
    is_htmx,
    page_and_form,
    posted,
    token_of,
    visit_campaign,
)
from campaign.views.waiting import WAITING, job_of, run_job_and_show


class CampaignFileForm(forms.Form):
    file = forms.FileField(
        label="The exported file",
        help_text=f"Its name ends in .aftermath. Up to {imports.UPLOAD.packed // MB} MB.",
    )

    def clean_file(self) -> bytes:
        file = self.cleaned_data["file"].file
        try:
            imports.check_wrapping(file, imports.UPLOAD)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return bytes(file.read())


@require_safe
def export_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk, to=ORGANISE)
    return run_job_and_show(
        visit,
        exported,
        lambda job: visit.render("transfer/export.html", job=job),
        title="Exporting the campaign",
    )


@require_GET
def download_export(request: HttpRequest, pk: int) -> HttpResponseBase:
    visit = visit_campaign(request, pk, to=ORGANISE)
    if not (job := job_of(visit, exported)).result:
        return redirect("export_campaign", pk)
    day = timezone.localdate(job.asked, visit.campaign.zone)
    name = f"{slugify(visit.campaign.name) or 'campaign'}-{day}.aftermath"
    response = download(file_of(job), name, "application/octet-stream")
    response["Content-Length"] = job.result
    return response


@page_and_form
def import_campaign(request: HttpRequest) -> HttpResponse:
    user, form = current_user(request), CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        job, token = Job(f"imported {user.pk}", account=user), token_of(request)
        file = form.cleaned_data["file"]
        if not jobs.start(job, imported, file=file, token=token or secrets.token_hex()):
            messages.info(request, "An import of yours is already running. Let it finish first.")
        return redirect("importing")
    last = None if form.is_bound else Job.objects.filter(account=user, campaign=None).first()
    if last and not last.finished:
        return redirect("importing")
    context = {"form": form, "title": "Import a campaign", "button": "Import it", "back": "/"}
    status = REFUSED if form.errors else 200
    return render(request, "transfer/import.html", context | {"last": last}, status=status)


@require_safe
def importing(request: HttpRequest) -> HttpResponse:
    job = Job.objects.filter(account=current_user(request), campaign=None).first()
    if job and not job.finished:
        return render(request, WAITING, {"job": job, "title": "Importing the campaign"})
    if is_htmx(request):
        return HttpResponseClientRefresh()
    if job and job.result:
        return redirect("bring_players", job.result)
    return redirect("import_campaign")
