"""What the four commands share."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.core.management import CommandError
from django.db import Error

from campaign.disks import disk_trouble
from campaign.errors import Refused

STREAM = Path("-")


@contextmanager
def opened(file: Path) -> Iterator[IO[bytes]]:
    """The file, open for reading. Standard input is copied first, as it is read more than once."""
    if file != STREAM:
        with file.open("rb") as found:
            yield found
    elif sys.stdin.isatty():
        raise Refused("Give the file with <. With Compose, also give -T.")
    else:
        with TemporaryFile(dir=settings.DATA_DIR) as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
            yield copy


@contextmanager
def plain_errors(file: Path) -> Iterator[None]:
    """Reports what a user can put right as a sentence, without a traceback."""
    try:
        yield
    except Refused as refusal:
        raise CommandError(str(refusal)) from refusal
    except (OSError, Error) as error:
        if trouble := disk_trouble(error):
            raise CommandError(
                f"{trouble} ({error}). It is the file's disk, or that of {settings.DATA_DIR}."
            ) from error
        if isinstance(error, OSError):
            raise CommandError(f"{file}: {error.strerror or error}.") from error
        raise CommandError(
            f"The database failed: {error}\nCheck that it is running, that AFTERMATH_DATA or "
            "DATABASE_URL names the site, and that this version has served it."
        ) from error
