"""Runs long work in the background, where it holds up no page."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

import msgspec
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from campaign.disks import disk_trouble
from campaign.errors import Refused
from campaign.journal.reading import Progress
from campaign.models import Job, Piece

MOST_STARTS = 5
LOWEST_PRIORITY = -100
SECONDS_BETWEEN_REPORTS = 0.5
logger = logging.getLogger(__name__)

Work = Callable[..., object]
"""A module-level function that takes a job and a `Progress`. It must be safe to run twice."""


@transaction.atomic
def start(job: Job, work: Work, *, file: bytes | None = None, **arguments: Any) -> bool:
    """Queue a job in place of the last of its name. Returns False if that is still running."""
    job.asked = timezone.now()
    rows = Job.objects.select_for_update()
    last, _ = rows.get_or_create(pk=job.pk, defaults={"asked": job.asked, "finished": True})
    if not last.finished:
        return False
    last.pieces.all().delete()
    job.save()
    if file is not None:
        Piece.objects.create(job=job, data=file)
    # Whoever has asked for a lot waits behind those who have not.
    waiting = Job.objects.filter(account=job.account_id or 0, finished=False).count()
    path = f"{work.__module__}.{work.__name__}"
    run.using(priority=max(-waiting, LOWEST_PRIORITY)).enqueue(job.pk, path, arguments)
    return True


@task()
def run(name: str, work: str, arguments: dict[str, Any]) -> None:
    """Do a job's work in a worker, and store its result or its failure."""
    if (job := Job.objects.filter(pk=name, finished=False).first()) is None:
        return
    row = Job.objects.filter(pk=name, asked=job.asked, finished=False)  # Not a later run.
    row.update(starts=job.starts + 1, percent=0)
    try:
        if job.starts >= MOST_STARTS:
            raise Refused("That was cut off each time it was tried. Tell whoever runs this site.")
        with _reporting(row) as progress:
            result = import_string(work)(job, progress, **arguments)
    except Refused as refusal:
        row.update(finished=True, failure=str(refusal))
    except Exception as error:
        if trouble := disk_trouble(error):
            failure = f"{trouble}. Tell whoever runs this site."
        elif isinstance(error, Error):
            raise  # The worker tries again, once the database is back.
        else:
            failure = "That failed. The fault is ours, and it has been logged."
        logger.exception("The job “%s” failed", name)
        row.update(finished=True, failure=failure)
    else:
        row.update(finished=True, result=msgspec.json.encode(result).decode())


@contextmanager
def _reporting(row: QuerySet[Job]) -> Iterator[Progress]:
    """Save a job's progress from another thread, as the work may be in a read-only snapshot."""
    percent, over = 0, Event()

    def progress(share: float) -> None:
        nonlocal percent
        percent = min(int(share * 100), 99)

    def report() -> None:
        while not over.wait(SECONDS_BETWEEN_REPORTS):
            with suppress(Error):
                row.update(percent=percent)
            connection.close()

    Thread(target=report, daemon=True).start()
    try:
        yield progress
    finally:
        over.set()
