"""What django-tasks-db leaves undone: tasks that failed or lost their worker, and clearing up."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from itertools import count

from django.core.management import call_command
from django.db import Error, close_old_connections
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from accounts.models import Allowance
from aftermath.server import copies, worker_states
from campaign.models import Job
from league.discord import delivery

SECONDS_BETWEEN_BEATS = 3
BEATS_BETWEEN_CLEARINGS = 1200
SILENCE = timedelta(seconds=15)
"""After this long without a beat, a task's worker is taken for dead."""
MOST_TRIES = 10
JOBS_LAST = timedelta(days=1)
logger = logging.getLogger(__name__)


def keep_up(worker: str, queue: str) -> None:
    for beat in count():
        with suppress(Error):  # The worker itself reports a database that is down.
            look_after_tasks(worker, queue)
            if beat:  # It has reached the database, and outlived whatever fails at once.
                worker_states.note_started(queue)
            if queue == delivery.QUEUE:
                delivery.look_for_news()
            if beat % BEATS_BETWEEN_CLEARINGS == 0:
                clear_up()
        close_old_connections()
        time.sleep(SECONDS_BETWEEN_BEATS)


def look_after_tasks(worker: str, queue: str) -> None:
    """A task's start is moved on for as long as its worker lives."""
    now, tasks = timezone.now(), DBTaskResult.objects.filter(queue_name=queue)
    for task in tasks.exclude(status=TaskResultStatus.READY):
        unchanged = tasks.filter(pk=task.pk, status=task.status, started_at=task.started_at)
        if task.status == TaskResultStatus.SUCCESSFUL:
            unchanged.delete()  # A mail may hold a link that resets a password.
        elif _is_running_on(task, worker):
            unchanged.update(started_at=now)
        elif task.started_at and task.started_at < now - SILENCE:
            if len(task.worker_ids) < MOST_TRIES:
                unchanged.update(status=TaskResultStatus.READY)
            else:
                logger.error("Gave up on the task %s. %s", task.task_path, task.traceback)
                unchanged.delete()


def give_back(worker: str) -> None:
    """So that the next worker begins its task again at once."""
    running = DBTaskResult.objects.running()
    for task in running:
        if _is_running_on(task, worker):
            running.filter(pk=task.pk).update(status=TaskResultStatus.READY)


def _is_running_on(task: "DBTaskResult[..., object]", worker: str) -> bool:
    return task.status == TaskResultStatus.RUNNING and worker in task.worker_ids[-1:]


def clear_up() -> None:
    now = timezone.now()
    call_command("clearsessions")
    Allowance.objects.filter(until__lt=now).delete()
    Job.objects.filter(asked__lt=now - JOBS_LAST).delete()
    copies.delete_old_copies()
