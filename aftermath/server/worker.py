"""One background worker, as `serve` starts it: `python -m aftermath.server.worker QUEUE`."""

import logging
import os
import secrets
import sys
from threading import Thread

import django
from django.core.management import call_command
from django.db import Error

SECONDS_BETWEEN_POLLS = 0.1
logger = logging.getLogger("aftermath.worker")


def main(queue: str) -> None:
    django.setup()
    from aftermath.server import supervisor, upkeep  # noqa: PLC0415 - they need the models

    me = secrets.token_hex()

    def stop_with_serve() -> None:
        sys.stdin.read()
        try:
            upkeep.give_back(me)
        finally:
            os._exit(0)  # At once, whatever the task is waiting for.

    Thread(target=stop_with_serve, daemon=True).start()
    Thread(target=upkeep.keep_up, args=(me, queue), daemon=True).start()
    if queue == "default":
        Thread(target=supervisor.keep_posting, daemon=True).start()
    try:
        call_command(
            "db_worker",
            queue_name=queue,
            worker_id=me,
            interval=SECONDS_BETWEEN_POLLS,
            startup_delay=False,
            reload=False,
            verbosity=0,
        )
    except Error as error:
        logger.warning("Background work is waiting for the database: %s", error)


if __name__ == "__main__":
    main(sys.argv[1])
