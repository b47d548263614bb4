"""Pages that show what a job has found, or wait for it."""

from collections.abc import Callable
from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from campaign import jobs
from campaign.forms.fields import number_in
from campaign.models import Job
from campaign.views.visit import Visit, is_htmx

WAITING = "campaign/waiting.html"


def job_of(visit: Visit, work: jobs.Work) -> Job:
    """The campaign's last job for this work, or else a blank one that counts as finished."""
    name = f"{work.__name__} {visit.campaign.pk}"
    return Job.objects.filter(pk=name).first() or Job(name, finished=True)


def run_job_and_show(
    visit: Visit,
    work: jobs.Work,
    show: Callable[[Job], HttpResponse],
    *,
    title: str,
    afresh: bool = False,
) -> HttpResponse:
    """Show the result of work on the campaign as it was when the page was first asked for.

    That moment goes into the address, so that reloading starts nothing new. A result is shared
    until the campaign changes, unless it has to be worked out `afresh`.
    """
    request, campaign, job = visit.request, visit.campaign, job_of(visit, work)
    now, since = _moment(timezone.now()), number_in(request.GET, "since")
    if since is None or since > now:
        usable = job.head == campaign.head and not (job.finished and (afresh or job.failure))
        if usable and job.finished:
            return show(job)
        return redirect(_address(request, since=_moment(job.asked) if usable else now))
    if job.finished and not (job.head and _moment(job.asked) >= since):
        asker = visit.member.account_id
        jobs.start(Job(job.pk, campaign=campaign, account_id=asker, head=campaign.head), work)
        job.refresh_from_db()
    if job.finished and is_htmx(request):
        return HttpResponseClientRefresh()
    if job.finished and not job.failure:
        return show(job)
    return visit.render(WAITING, job=job, title=title, again=_address(request, since=now))


def _moment(at: datetime) -> int:
    return int(at.timestamp() * 1000)


def _address(request: HttpRequest, *, since: int) -> str:
    query = request.GET.copy()
    query["since"] = str(since)
    return f"{request.path}?{query.urlencode()}"
