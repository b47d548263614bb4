"""Prints a small, upright WebP of the picture on standard input. It is run as a process of its own.

Decoding can take hundreds of megabytes, which a process gives back for certain only by ending.
It imports nothing of the site's, so that it starts at once.
"""

import math
import struct
import sys
from contextlib import suppress
from io import BytesIO

from PIL import Image, ImageCms, ImageOps
from PIL.ExifTags import Base

LARGE = 560
FORMATS = ("JPEG", "PNG", "WEBP")
MOST_MEMORY = 768 * 2**20
MEGAPIXELS = {"JPEG": 200, "progressive JPEG": 64, "PNG": 17, "WebP": 17}
"""The largest pictures that fit in `MOST_MEMORY`. Only a plain JPEG can be read scaled down."""
MEGAPIXEL = 1.05e6
"""Cameras round down: 9248 by 6936 is sold as 64."""
LONGEST_SIDE = 65_500
"""The longest side that a JPEG can have, in pixels."""
UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)
NOT_A_PICTURE = "That is not a JPEG, PNG or WebP picture, or it is damaged."
REFUSED = 3
"""The exit status when what is printed is a message for the player."""


class TooLargeError(Exception):
    """A picture has too many pixels. The message is written for the player."""


def shrink(data: bytes) -> bytes:
    with Image.open(BytesIO(data), formats=FORMATS) as image:
        _require_room(image)
        scale = LARGE / max(image.size)
        image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
        return as_webp(_upright(_in_srgb(_reduced(image), image.info.get("icc_profile")), image))


def as_webp(pixels: Image.Image) -> bytes:
    pixels.save(file := BytesIO(), "WEBP", quality=72, exif=b"", xmp=b"", icc_profile=b"")
    return file.getvalue()


def _require_room(image: Image.Image) -> None:
    jpeg = "progressive JPEG" if image.info.get("progressive") else "JPEG"
    kind = {"PNG": "PNG", "WEBP": "WebP"}.get(image.format or "", jpeg)
    too_large = f"That picture is too large, at {image.width:,} by {image.height:,} pixels."
    if max(image.size) > LONGEST_SIDE:
        raise TooLargeError(f"{too_large} No side can be over {LONGEST_SIDE:,}.")
    if image.width * image.height > MEGAPIXELS[kind] * MEGAPIXEL:
        advice = "" if kind == "JPEG" else ", or save it as an ordinary JPEG"
        raise TooLargeError(
            f"{too_large} A {kind} can have {MEGAPIXELS[kind]} megapixels. Make it smaller{advice}."
        )


def _reduced(image: Image.Image) -> Image.Image:
    """The picture at the size that is kept, still in the colours that its profile describes."""
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    if Image.getmodebase(image.mode) == "L":
        mode = "L"
    if image.has_transparency_data:
        mode += "A"
    if image.mode.startswith("I"):  # Sixteen bits of grey, which `convert` would clip.
        image = image.point(lambda grey: grey / 256)
    pixels = image.convert(mode)
    pixels.thumbnail((LARGE, LARGE))
    return pixels


def _in_srgb(pixels: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert to sRGB, which browsers assume. A faulty profile is ignored, as they ignore it."""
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
    """Turn a picture by its orientation tag. Other tags are often faulty, and are not read."""
    pixels.info = {}
    with suppress(*UNREADABLE):
        pixels.getexif()[Base.Orientation] = original.getexif().get(Base.Orientation, 1)
    return ImageOps.exif_transpose(pixels)


def main() -> int:
    if sys.platform != "win32":
        import resource  # noqa: PLC0415 - Windows has none

        with suppress(ValueError, OSError):  # macOS may refuse it.
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit takes a large JPEG for a bomb.
    try:
        sys.stdout.buffer.write(shrink(sys.stdin.buffer.read()))
    except (TooLargeError, *UNREADABLE) as error:
        message = str(error) if isinstance(error, TooLargeError) else NOT_A_PICTURE
        sys.stdout.buffer.write(message.encode())
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(main())
