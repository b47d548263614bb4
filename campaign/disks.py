"""Telling a disk that is full or read-only from any other failure."""

import errno
import os
import shutil
import sqlite3

import psycopg
from django.conf import settings

FULL, READ_ONLY = "The disk is full", "The disk is read-only"
ROOM = 2**20
"""With less than this free, the data folder's disk counts as full."""


def disk_trouble(error: BaseException | None) -> str:
    """`FULL` or `READ_ONLY`, if that is what is behind an error."""
    match error:
        case None:
            return ""
        case OSError(errno=errno.ENOSPC | errno.EDQUOT) | psycopg.errors.DiskFull():
            return FULL
        case OSError(errno=errno.EROFS) | psycopg.errors.ReadOnlySqlTransaction():
            return READ_ONLY
        case sqlite3.Error() if trouble := _of_sqlite(getattr(error, "sqlite_errorname", "")):
            return trouble
    return disk_trouble(error.__cause__ or error.__context__)


def _of_sqlite(name: str) -> str:
    if name == "SQLITE_FULL":
        return FULL
    if name.startswith("SQLITE_READONLY"):
        return READ_ONLY
    return state_of_the_disk() if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) else ""


def state_of_the_disk() -> str:
    """That of the data folder."""
    files = [settings.DATA_DIR, *settings.DATA_DIR.glob("aftermath.sqlite3*")]
    if not all(os.access(each, os.W_OK) for each in files if each.exists()):
        return READ_ONLY
    return FULL if shutil.disk_usage(settings.DATA_DIR).free < ROOM else ""
