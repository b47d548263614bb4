"""Photos as a phone takes them."""

import io
import struct

from PIL import ExifTags, Image, ImageCms

PLACE = "Behind the clubhouse"


def photo(kind="JPEG", size=(1600, 1200)):
    """Held sideways, so its red left half is really its top. It says where it was taken."""
    image, exif = Image.new("RGB", size, "blue"), Image.Exif()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = PLACE
    image.save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()


def display_p3():
    """An iPhone's colour profile: that of sRGB, with wider primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(
            ">3i", profile, start + 8, *(round(coordinate * 2**16) for coordinate in xyz)
        )
    return bytes(profile)
