"""The check of a whole journal."""

import msgspec
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaign.journal.reading import Progress
from campaign.journal.verify import Fault, receipt_faults, verify
from campaign.models import Campaign, Job
from campaign.views.visit import visit_campaign
from campaign.views.waiting import run_job_and_show
from recovery.forms.history import ReceiptForm

PAGE = "recovery/history/verify.html"


def first_fault(job: Job, progress: Progress) -> Fault | None:
    return verify(Campaign.objects.get(pk=job.campaign_id or 0), progress=progress)


@require_safe
def index(request: HttpRequest, pk: int) -> HttpResponse:
    visit = visit_campaign(request, pk)
    form = ReceiptForm(request.GET if "receipt" in request.GET else None, pk)
    if not form.is_valid():
        return visit.render(PAGE, form=form)
    receipt = form.cleaned_data["receipt"]

    def show(job: Job) -> HttpResponse:
        fault = msgspec.json.decode(job.result, type=Fault | None)
        if receipt and not fault:
            fault = next(receipt_faults(visit.campaign, [receipt]), None)
        return visit.render(PAGE, form=form, checked=job, receipt=receipt, fault=fault)

    # Tampering does not move the campaign on, so an earlier result says nothing about now.
    return run_job_and_show(visit, first_fault, show, title="Verifying the record", afresh=True)
