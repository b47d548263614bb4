"""The wrapping that exports and backups share: gzipped lines, each a tag, a tab and some text.

The first line names the kind of file and its version. The last holds the SHA-256 of all before it.
"""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import mkstemp
from typing import IO

from campaign.errors import Refused
from campaign.schema.upgrades import VERSION

EXPORT, BACKUP = "aftermath-campaign", "aftermath-backup"
NAMES = {EXPORT: "a campaign export", BACKUP: "a backup of a whole site"}
DAMAGED = "This file is damaged or cut short. Get a fresh copy."
MB = 2**20
UNPACKING_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)

Tagged = tuple[str, str]


def pack(kind: str, lines: Iterable[Tagged]) -> Iterator[bytes]:
    packer, digest = zlib.compressobj(wbits=zlib.MAX_WBITS | 16), hashlib.sha256()
    for tag, text in chain([(kind, str(VERSION))], lines):
        line = f"{tag}\t{text}\n".encode()
        digest.update(line)
        if chunk := packer.compress(line):
            yield chunk
    yield packer.compress(f"end\t{digest.hexdigest()}\n".encode()) + packer.flush()


def version_of(kind: str, file: IO[bytes]) -> int:
    found, version = _heading(file)
    if found not in NAMES:
        raise Refused(f"This is not {NAMES[kind]} from Aftermath. Use the file as it was saved.")
    if found != kind:
        raise Refused(f"This is {NAMES[found]}, not {NAMES[kind]}.")
    if version not in map(str, range(1, VERSION + 1)):
        raise Refused("This file is from a newer Aftermath. Upgrade this site first.")
    return int(version)


def unpack(file: IO[bytes], *, longest: int = -1) -> Iterator[Tagged]:
    """The lines between the first and the last. They can be trusted only once all have come."""
    file.seek(0)
    try:
        with gzip.open(file) as stream:
            digest = hashlib.sha256(stream.readline())
            while not (line := stream.readline(longest)).startswith(b"end\t"):
                if len(line) == longest:
                    raise too_large(f"has an entry of more than {longest // MB} MB")
                if not line.endswith(b"\n"):
                    raise Refused(DAMAGED)
                digest.update(line)
                tag, _, text = line[:-1].decode().partition("\t")
                yield tag, text
            if line != f"end\t{digest.hexdigest()}\n".encode() or stream.read(1):
                raise Refused(DAMAGED)
    except (*UNPACKING_ERRORS, UnicodeDecodeError):
        raise Refused(DAMAGED) from None


def _heading(file: IO[bytes]) -> Tagged:
    file.seek(0)
    try:
        with gzip.open(file) as stream:
            kind, _, version = stream.readline(40).decode("latin-1").rstrip("\n").partition("\t")
    except gzip.BadGzipFile:
        kind = version = ""
    except UNPACKING_ERRORS:
        raise Refused(DAMAGED) from None
    file.seek(0)
    return kind, version


def unpacks_to_more(file: IO[bytes], than: int) -> bool:
    file.seek(0)
    try:
        with gzip.open(file) as stream:
            stream.seek(than)
            return bool(stream.read(1))
    except UNPACKING_ERRORS:
        return False  # `unpack` says what is wrong with it.


def save(kind: str, chunks: Iterable[bytes], path: Path) -> None:
    """Write a file that only its owner can read. An older one stays until this one is whole."""
    path = path.resolve()
    if path.exists() and not _replaceable(kind, path):
        raise Refused(f"{path} is already there, and is not {NAMES[kind]}. Choose another name.")
    descriptor, draft = mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _replaceable(kind: str, path: Path) -> bool:
    """Whether the path may be overwritten. A typo must not replace the database, or a device."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return not path.stat().st_size or _heading(file)[0] == kind


def too_large(how: str) -> Refused:
    return Refused(
        f"This file {how}. Whoever runs the site can import a large campaign with "
        "“aftermath import_campaign”."
    )
