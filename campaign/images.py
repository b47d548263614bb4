"""Making a picture that is safe to keep and show: upright, small, and nothing but its pixels."""

import hashlib
import logging
import subprocess
import sys
from io import BytesIO
from threading import Lock
from typing import IO, NamedTuple

from PIL import Image, ImageOps

from campaign import picture_process
from campaign.errors import Refused
from campaign.picture_process import LARGE, NOT_A_PICTURE, REFUSED, UNREADABLE, as_webp

SMALL = 144
LARGEST_UPLOAD = 15 * 2**20
MOST_SECONDS = 30
TOO_HARD = "That picture took too much time or memory to read. Make it smaller, and try again."
NOT_OURS = "It is not a picture that Aftermath made."
logger = logging.getLogger(__name__)
_one_at_a_time = Lock()


class Encoded(NamedTuple):
    large: bytes
    small: bytes
    digest: str
    size: int


def from_upload(file: IO[bytes]) -> Encoded:
    """Shrink an uploaded picture in a process of its own, and encode it in both sizes."""
    command = [sys.executable, "-P", picture_process.__file__]
    try:
        with _one_at_a_time:
            file.seek(0)
            done = subprocess.run(  # noqa: S603 - our own script, with the file only as its input
                command, input=file.read(), capture_output=True, timeout=MOST_SECONDS, check=True
            )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        if isinstance(error, subprocess.CalledProcessError) and error.returncode == REFUSED:
            raise Refused(error.stdout.decode()) from None
        logger.warning("A picture could not be read. %s %s", error, error.stderr)
        raise Refused(TOO_HARD) from None
    return from_export(done.stdout)


def from_export(large: bytes) -> Encoded:
    """Check a picture that we made, and add its thumbnail. Encoding it again would blur it."""
    try:
        with Image.open(BytesIO(large), formats=["WEBP"]) as image:
            more_than_pixels = image.info.keys() & {"exif", "xmp", "icc_profile"}
            if max(image.size) > LARGE or more_than_pixels or getattr(image, "is_animated", False):
                raise Refused(NOT_OURS)
            small = as_webp(ImageOps.fit(image, (SMALL, SMALL), centering=(0.5, 0.3)))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refused(NOT_OURS) from None
    except UNREADABLE:
        raise Refused(NOT_A_PICTURE) from None
    return Encoded(large, small, hashlib.sha256(large).hexdigest()[:16], len(large))
