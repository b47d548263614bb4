"""Upgrades a site again and again, each time killed one point later, and prints what each leaves.

A kill inside a transaction comes to the same wherever it falls. So the points are every write
outside one, the first migration's end, the first journal entry, and the files that are written.
Each try is a fork, which spares it Django's start.
"""

import json
import os
import signal
import sys
import traceback
from pathlib import Path

from django.conf import settings
from django.db import connection

from aftermath.server.upgrade import upgrade

POINTS = settings.DATA_DIR / "points"
NOT_WRITES = ("SELECT", "BEGIN", "PRAGMA foreign_keys")
PLAIN_STORAGE = "django.contrib.staticfiles.storage.StaticFilesStorage"


def reach(point):
    if point not in POINTS.read_text().splitlines():
        with POINTS.open("a") as points:
            points.write(f"{point}\n")
        os.kill(os.getpid(), signal.SIGKILL)


def before_statement(execute, sql, values, *rest):
    if not (connection.in_atomic_block or sql.lstrip().startswith(NOT_WRITES)):
        reach(" ".join(f"{sql[:60]} {values and values[:2]}".split()))
    elif sql.startswith('INSERT INTO "django_migrations"'):
        reach("migrating")
    elif sql.startswith('INSERT INTO "campaign_entry"'):
        reach("mustering")
    return execute(sql, values, *rest)


def before_file_event(event, arguments):
    if event == "os.rename" and "before-upgrade" in str(arguments[1]):
        reach("naming the copy")
    elif event == "os.chmod" and str(arguments[0]).endswith("site.css"):
        if "a static file" not in POINTS.read_text():
            Path(arguments[0]).write_text("")  # As it was a moment before.
        reach("a static file")


def try_upgrade():
    sys.addaudithook(before_file_event)
    with connection.execute_wrapper(before_statement):
        upgrade(say=lambda _: None)


def print_state():
    with connection.cursor() as cursor:
        counts = {}
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT count(*) FROM {table}")
            counts[table] = cursor.fetchone()[0]
    print(json.dumps(counts), flush=True)  # noqa: T201


def in_a_fork(work):
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        work()
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def main():
    # Compressing the static files would take longer than all the rest.
    settings.STORAGES["staticfiles"]["BACKEND"] = PLAIN_STORAGE
    POINTS.touch()
    in_a_fork(print_state)
    ending = -signal.SIGKILL
    while ending == -signal.SIGKILL:
        ending = in_a_fork(try_upgrade)
        in_a_fork(print_state)
    sys.exit(ending)
