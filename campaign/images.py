"""Making a picture that is safe to keep and show: upright, small, and nothing but its pixels."""

import hashlib
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from threading import Lock
from typing import IO, NamedTuple

from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from PIL.ExifTags import Base

from campaign import jpeg_headers
from campaign.errors import Refused

LARGE, SMALL = 560, 144
LARGEST_UPLOAD = 15 * 2**20
MEGAPIXELS = {"JPEG": 200, "PNG": 17, "WebP": 4}
"""Each needs under 100 MB. A JPEG is read at a fraction of its size, a PNG whole, and a WebP
is held four times over."""
MEGAPIXEL = 1.05e6
"""Cameras round down: 9248 by 6936 is sold as 64."""
PROGRESSIVE_MEGABYTES = 72
LONGEST_SIDE = 65_500
"""The most that a JPEG can have."""
TILE = 512
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)
FORMATS = ("JPEG", "PNG", "WEBP")
NOT_A_PICTURE = "That is not a JPEG, PNG or WebP picture, or it is damaged."

# Pillow's own limits take a large JPEG for a bomb, and let a PNG's captions unpack to 64 MB.
Image.MAX_IMAGE_PIXELS = int(MEGAPIXELS["JPEG"] * MEGAPIXEL)
PngImagePlugin.MAX_TEXT_MEMORY = 4 * 2**20
_one_at_a_time = Lock()


class Encoded(NamedTuple):
    large: bytes
    small: bytes
    digest: str
    size: int


def from_upload(file: IO[bytes]) -> Encoded:
    with _one_at_a_time, _opened(file, FORMATS) as image:
        _require_room(image, file)
        scale = LARGE / max(image.size)
        image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
        pixels = _reduced(image)
        pixels.thumbnail((LARGE, LARGE))
        upright = _upright(_in_srgb(pixels, image.info.get("icc_profile")), image)
        return _with_small(_webp(upright), upright)


def _require_room(image: Image.Image, file: IO[bytes]) -> None:
    kind = {"PNG": "PNG", "WEBP": "WebP"}.get(image.format or "", "JPEG")
    most = MEGAPIXELS[kind]
    if kind == "JPEG" and (held := jpeg_headers.bytes_per_pixel(file)):
        kind, most = "progressive JPEG like this one", int(PROGRESSIVE_MEGABYTES / held)
    too_large = f"That picture is too large, at {image.width:,} by {image.height:,} pixels."
    if max(image.size) > LONGEST_SIDE:
        raise Refused(f"{too_large} No side can be over {LONGEST_SIDE:,}.")
    if image.width * image.height > most * MEGAPIXEL:
        advice = "" if kind == "JPEG" else ", or save it as an ordinary JPEG"
        raise Refused(f"{too_large} A {kind} can have {most} megapixels. Make it smaller{advice}.")


def _reduced(image: Image.Image) -> Image.Image:
    """To at most twice the size that is kept. Tile by tile, so that no full-size copy is made."""
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    if Image.getmodebase(image.mode) == "L":
        mode = "L"
    mode += "A" * image.has_transparency_data
    factor = math.ceil(max(image.size) / (2 * LARGE))
    step = factor * (TILE // factor)
    reduced = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, step):
        for left in range(0, image.width, step):
            right, bottom = min(left + step, image.width), min(top + step, image.height)
            tile = image.crop((left, top, right, bottom))
            if tile.mode.startswith("I"):  # Sixteen bits of grey, which `convert` would clip.
                tile = tile.point(lambda grey: grey / 256)
            reduced.paste(tile.convert(mode).reduce(factor), (left // factor, top // factor))
    return reduced


def _in_srgb(pixels: Image.Image, profile: bytes | None) -> Image.Image:
    """Browsers take a picture with no profile for sRGB, and they too ignore a faulty profile."""
    colours = pixels.convert(pixels.mode.removesuffix("A"))
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(colours, BytesIO(profile), srgb, outputMode="RGB")
            colours = converted or colours
    colours = colours.convert("RGB")
    if pixels.mode.endswith("A"):
        colours.putalpha(pixels.getchannel("A"))
    return colours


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
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refused(
            f"That picture is too large, at over {MEGAPIXELS['JPEG']} megapixels."
        ) from None
    except UNREADABLE:
        raise Refused(NOT_A_PICTURE) from None


def _with_small(large: bytes, pixels: Image.Image) -> Encoded:
    small = _webp(ImageOps.fit(pixels, (SMALL, SMALL), centering=(0.5, 0.3)))
    return Encoded(large, small, hashlib.sha256(large).hexdigest()[:16], len(large))


def _webp(pixels: Image.Image) -> bytes:
    pixels.save(file := BytesIO(), "WEBP", quality=72, exif=b"", xmp=b"", icc_profile=b"")
    return file.getvalue()
