"""The copies of an SQLite database that are kept for a while, in case an upgrade is regretted."""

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
"""A copy holds pictures and accounts that people have since removed."""
DRAFT_PREFIX = "unfinished-copy-"


def copy_database() -> Path:
    """The copy gets its name only once it is whole, since people put it in the database's place."""
    for cut_off in settings.DATA_DIR.glob(f"{DRAFT_PREFIX}*"):
        shutil.rmtree(cut_off)
    copy: Path = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=DRAFT_PREFIX) as folder:
        draft = Path(folder, "draft")
        # Copying the file itself would miss whatever is still in the write-ahead log.
        with closing(sqlite3.connect(draft, isolation_level=None)) as target:
            connection.connection.backup(target)
            # Release 0.1.0 kept passwords with its failed sign-ins.
            if "axes_accessattempt" in connection.introspection.table_names():
                target.executescript("DELETE FROM axes_accessattempt; VACUUM")
            target.execute("PRAGMA journal_mode=DELETE")  # Which empties the copy's own log.
        draft.replace(copy)
    return copy


def delete_old_copies() -> None:
    """A copy that someone has renamed is theirs to keep."""
    digit = "[0-9]"
    for copy in settings.DATA_DIR.glob(f"before-upgrade-{digit * 8}-{digit * 6}.sqlite3"):
        with suppress(OSError):  # Another worker was first, or the disk is read-only.
            if time.time() - copy.stat().st_mtime > KEPT_FOR.total_seconds():
                copy.unlink()
