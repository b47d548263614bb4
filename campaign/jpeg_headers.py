"""What a JPEG's headers say of the memory that it needs. Pillow does not tell."""

import os
from collections.abc import Iterator
from typing import IO

SEQUENTIAL, PROGRESSIVE = (0xC0, 0xC1, 0xC9), (0xC2, 0xCA)
SCAN = 0xDA
MOST_MARKERS = 5000


def bytes_per_pixel(file: IO[bytes]) -> float:
    """What the decoder holds at full size, however small a copy is asked for.

    That is nothing if one scan has the whole picture, and otherwise two bytes for each sample.
    """
    frame, progressive = b"", False
    for marker, segment in _segments(file):
        if marker in SEQUENTIAL + PROGRESSIVE:
            frame, progressive = segment, marker in PROGRESSIVE
        elif marker == SCAN:
            sampling = [divmod(factors, 16) for factors in frame[7::3]]
            if not (segment and sampling and all(map(all, sampling))):
                break
            if not progressive and segment[0] == len(sampling):
                return 0
            widest, tallest = map(max, zip(*sampling, strict=True))
            return 2 * sum(across * down for across, down in sampling) / int(widest * tallest)
    raise ValueError("It has no frame that can be read at a fraction of its size")


def _segments(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    file.seek(2)
    for _ in range(MOST_MARKERS):
        if file.read(1) != b"\xff":
            continue  # Some cameras leave padding between segments.
        marker = int.from_bytes(file.read(1))
        if marker == 0xFF:
            file.seek(-1, os.SEEK_CUR)
        elif marker >= 0xC0 and marker not in range(0xD0, SCAN):  # The others have no length.
            yield marker, file.read(max(int.from_bytes(file.read(2)) - 2, 0))
