"""What the four commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import Error

from campaign.errors import Refused


@contextmanager
def plain_errors(file: Path) -> Iterator[None]:
    """Reports what a user can put right as a sentence, without a traceback."""
    try:
        yield
    except Refused as refusal:
        raise CommandError(str(refusal)) from refusal
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror or error}.") from error
    except Error as error:
        raise CommandError(
            f"The database failed: {error}\nCheck that AFTERMATH_DATA or DATABASE_URL names the "
            "site, and that this version has served it."
        ) from error
