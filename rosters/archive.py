"""Unpacks zip files, such as .rosz and .xlsx, within the size limits."""

import io
import zipfile
import zlib

from rosters.limits import MOST_PARTS, MOST_UNPACKED, at_most
from rulesets.core.errors import RuleError


def unpack(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            at_most(MOST_PARTS, len(parts), "files in a zip")
            if sum(part.file_size for part in parts) > MOST_UNPACKED:
                raise RuleError("The file unpacks to more than the limit of 20 MB.")
            return {part.filename: _read(archive, part) for part in parts}
    except RuleError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise RuleError("The file is damaged, cut short or locked with a password.") from error


def _read(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    # A stated size may be false. Asking for just that much bounds what is inflated, and the
    # checksum then fails; zipfile cannot bound the other methods of compression.
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RuleError("The zip uses an unusual kind of compression. Unpack it first.")
    with archive.open(part) as packed:
        return packed.read(part.file_size + 1)
