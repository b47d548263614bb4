"""Entering dice that were rolled on the table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.http import QueryDict

from campaign.errors import Refused

MOST_TAPPED_DICE = 2
MOST_TAPPED_SIDES = 20


class Pad(NamedTuple):
    """The keypad on which table dice are entered."""

    dice: int
    sides: int
    faces: list[list[int]]
    """A face to tap for each side of a die. If the list is empty, the faces are typed."""


def pad_for(dice: int, sides: int) -> Pad:
    tapped = dice <= MOST_TAPPED_DICE and sides <= MOST_TAPPED_SIDES
    return Pad(dice, sides, [[face] for face in range(1, sides + 1)] if tapped else [])


def read_faces(texts: Sequence[str]) -> list[int]:
    """Faces as they are tapped, one to a field, or typed with spaces or commas between."""
    faces = [face for text in texts for face in re.split(r"[\s,;.]+", text) if face]
    if not all(re.fullmatch(r"[0-9]{1,3}", face) for face in faces):
        raise Refused("Give each die's face as a number, with spaces between.")
    return list(map(int, faces))


def table_faces(data: QueryDict) -> list[int] | None:
    """The faces sent by a form with a pad, or None when the app is to roll."""
    return read_faces(data.getlist("face")) if "face" in data and "app" not in data else None
