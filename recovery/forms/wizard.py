"""Reading a player's reply to the wizard's question."""

import re

from django.http import QueryDict

from campaign.errors import Refused
from campaign.forms.dice import table_faces
from recovery.wizard.answering import Reply
from rulesets.core.limits import LONGEST_NAME

LARGEST_MODIFIER = 99


def read_number(text: str, what: str) -> int | None:
    if not text.strip():
        return None
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", text := text.strip().replace("−", "-")):
        raise Refused(f"{what} must be a whole number.")
    return int(text)


def read_reply(data: QueryDict) -> Reply:
    """Parse a posted reply. The rule that asked the question checks that the answer fits."""
    modifier = read_number(data.get("modifier", ""), "The modifier") or 0
    reason, picks = data.get("reason", "").strip(), data.getlist("pick")
    if abs(modifier) > LARGEST_MODIFIER:
        raise Refused(f"A modifier is from -{LARGEST_MODIFIER} to {LARGEST_MODIFIER}.")
    if len(reason) > LONGEST_NAME or not reason.isprintable():
        raise Refused(f"Keep the reason to {LONGEST_NAME} plain characters.")
    return Reply(
        slot=data.get("slot", ""),
        position=read_number(data.get("position", ""), "The position") or 0,
        question=data.get("question", ""),
        faces=table_faces(data),
        modifier=modifier,
        reason=reason,
        picks=picks,
        number=read_number(data.get("number", ""), "That"),
    )
