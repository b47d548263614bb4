"""Making a picture that is safe to keep and show: upright, small, and nothing but its pixels."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import IO, NamedTuple

from PIL import Image, ImageOps
from PIL.ExifTags import Base

from campaign.errors import Refused

LARGE, SMALL = 560, 144
LARGEST_UPLOAD = 15 * 2**20
MOST_PIXELS = 64 * 10**6
MOST_DECODED = 17 * 10**6
"""A JPEG is read at a fraction of its size. The others have to be read whole."""
LONGEST_SIDE = 20_000
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)
FORMATS = ("JPEG", "PNG", "WEBP")
NOT_A_PICTURE = "That is not a JPEG, PNG or WebP picture, or it is damaged."


class Encoded(NamedTuple):
    large: bytes
    small: bytes
    digest: str
    size: int


def from_upload(file: IO[bytes]) -> Encoded:
    with _opened(file, FORMATS) as image:
        too_large = image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE
        image.draft(None, (LARGE, LARGE))
        if too_large or image.width * image.height > MOST_DECODED:
            raise _too_many_pixels()
        deep = image.mode.startswith("I")  # Sixteen bits of grey, which `convert` would clip.
        pixels = image.point(lambda grey: grey / 256) if deep else image
        pixels = pixels.convert("RGBA" if image.has_transparency_data else "RGB")
        pixels.thumbnail((LARGE, LARGE))
        upright = _upright(pixels, image)
        return _with_small(_webp(upright), upright)


def _upright(pixels: Image.Image, original: Image.Image) -> Image.Image:
    """Only the one tag is read, since cameras and editors leave all sorts in the others."""
    pixels.info = {}
    with suppress(*UNREADABLE):
        pixels.getexif()[Base.Orientation] = original.getexif().get(Base.Orientation, 1)
    return ImageOps.exif_transpose(pixels)


def from_export(large: bytes) -> Encoded:
    """One that we made is kept as it is, so that moving a campaign does not wear it down."""
    with _opened(BytesIO(large), ["WEBP"]) as image:
        more_than_pixels = image.info.keys() & {"exif", "xmp", "icc_profile"}
        if max(image.size) > LARGE or more_than_pixels or getattr(image, "is_animated", False):
            raise Refused("It is not a picture that Aftermath made.")
        return _with_small(large, image)


@contextmanager
def _opened(file: IO[bytes], formats: tuple[str, ...] | list[str]) -> Iterator[Image.Image]:
    try:
        with Image.open(file, formats=formats) as image:
            yield image
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except UNREADABLE:
        raise Refused(NOT_A_PICTURE) from None


def _too_many_pixels() -> Refused:
    return Refused(
        f"That picture is too large. A JPEG can have {MOST_PIXELS // 10**6} megapixels, "
        f"any other {MOST_DECODED // 10**6}, and no side more than {LONGEST_SIDE:,} pixels."
    )


def _with_small(large: bytes, pixels: Image.Image) -> Encoded:
    small = _webp(ImageOps.fit(pixels, (SMALL, SMALL), centering=(0.5, 0.3)))
    return Encoded(large, small, hashlib.sha256(large).hexdigest()[:16], len(large))


def _webp(pixels: Image.Image) -> bytes:
    pixels.save(file := BytesIO(), "WEBP", quality=72, exif=b"", xmp=b"", icc_profile=b"")
    return file.getvalue()
