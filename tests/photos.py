"""Photos as a phone takes them."""

import io

from PIL import ExifTags, Image

PLACE = "Behind the clubhouse"


def photo(kind="JPEG", size=(1600, 1200)):
    """Held sideways, so its red left half is really its top. It says where it was taken."""
    image, exif = Image.new("RGB", size, "blue"), Image.Exif()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = PLACE
    image.save(file := io.BytesIO(), kind, exif=exif)
    return file.getvalue()
