"""Copies of the SQLite database from before an upgrade, kept for a while to go back to."""

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection
from django.utils import timezone

KEPT_FOR = timedelta(days=30)
"""Copies expire because they hold pictures and accounts that people have since removed."""
DRAFT_PREFIX = "unfinished-copy-"


def copy_database() -> Path:
    """Copy the database. The file is named only once whole, since people restore from it."""
    for unfinished in settings.DATA_DIR.glob(f"{DRAFT_PREFIX}*"):
        shutil.rmtree(unfinished)
    copy: Path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder, "draft")
        # Copying the file itself would miss whatever is still in the write-ahead log.
        with closing(sqlite3.connect(draft, isolation_level=None)) as target:
            connection.connection.backup(target)
            # Release 0.1.0 kept passwords with its failed sign-ins.
            if "axes_accessattempt" in connection.introspection.table_names():
                target.executescript("DELETE FROM axes_accessattempt; VACUUM")
            target.execute("PRAGMA journal_mode=DELETE")  # Empties the copy's own log.
        draft.replace(copy)
    return copy


def delete_old_copies() -> None:
    """Delete the expired copies, except any that someone has renamed."""
    digit = "[0-9]"
    for copy in settings.DATA_DIR.glob(f"before-upgrade-{digit * 8}-{digit * 6}.sqlite3"):
        with suppress(OSError):  # Another worker was first, or the disk is read-only.
            if time.time() - copy.stat().st_mtime > KEPT_FOR.total_seconds():
                copy.unlink()
