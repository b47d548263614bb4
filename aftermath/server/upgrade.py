"""Bringing a site's database and static files up to the installed version."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from aftermath.stored_campaigns import bring_all_up_to_date

UPGRADE_LOCK = int.from_bytes(b"aftrmath")


def upgrade(*, say: Callable[[str], None]) -> None:
    """Do whatever this version has not yet done here, which is usually nothing."""
    with _one_process_at_a_time():
        _migrate(say)
        _collect_static_files()


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    # On a connection of its own, since `migrate` may hand the usual one back to the pool.
    with connection.wrap_database_errors:
        holder = psycopg.connect(**connection.get_connection_params())
    with holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [UPGRADE_LOCK])
        yield


def _migrate(say: Callable[[str], None]) -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if connection.vendor == "sqlite" and executor.loader.applied_migrations:
        say(f"Kept a copy of the database from before this upgrade: {_copy_sqlite()}")
    say("Preparing the database.")
    call_command("migrate", interactive=False, verbosity=0)
    bring_all_up_to_date()


def _copy_sqlite() -> Path:
    """It gets its name only once it is whole, since people put it in the database's place."""
    copy = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder:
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


def _collect_static_files() -> None:
    stamp = settings.STATIC_ROOT / "version.txt"
    version = _static_version()
    if not (stamp.exists() and stamp.read_text() == version):
        call_command("collectstatic", interactive=False, verbosity=0)
        stamp.write_text(version)


def _static_version() -> str:
    """A digest of the files themselves, since a checkout changes under one version number."""
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    return digest.hexdigest()
