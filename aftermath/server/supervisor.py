"""Keeping the background workers going for as long as `serve` does."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from django.conf import settings
from django.db import Error, connection

import aftermath
from aftermath.discord import delivery
from campaign.models import Webhook

SECONDS_BETWEEN_LOOKS = 2
SECONDS_TO_STOP = 2


@contextmanager
def workers_running() -> Iterator[None]:
    """Mail has a worker of its own, so that it neither waits for long work nor holds it up."""
    queues = ["default", "mail"] if settings.MAIL_CONFIGURED else ["default"]
    stopping = Event()
    keepers = [Thread(target=_keep_running, args=(queue, stopping)) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def keep_posting() -> None:
    """Discord has one too, once a channel is linked. Most sites are spared that process.

    The default worker watches for that, since in `serve` it would share the pages' connections.
    """
    linked = False
    while not linked:
        time.sleep(SECONDS_BETWEEN_LOOKS)
        with suppress(Error):
            linked = Webhook.objects.exists()
        connection.close()
    _keep_running(delivery.QUEUE, Event())


def _keep_running(queue: str, stopping: Event) -> None:
    """A worker stops when its input closes, which also happens if this process is killed."""
    while not stopping.is_set():
        worker = subprocess.Popen(  # noqa: S603 - our own module
            [sys.executable, "-m", "aftermath.server.worker", queue],
            stdin=subprocess.PIPE,
            cwd=Path(aftermath.__file__).parents[1],
            start_new_session=True,
        )
        while not stopping.wait(SECONDS_BETWEEN_LOOKS) and worker.poll() is None:
            pass
        with suppress(subprocess.TimeoutExpired):
            worker.communicate(timeout=SECONDS_TO_STOP)
        worker.kill()
        worker.wait()
