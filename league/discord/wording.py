"""Plain text as Discord messages: shown as it was written, and cut to length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

LONGEST_MESSAGE = 2000
LONGEST_LINE = 500
"""The length at which lines wrap. Escaping can make a line three times as long."""
MOST_MESSAGES = 8
CUT = "… The rest is on the site."
MARKUP = re.compile(r"[\\*_~`|<>\[\]#@/]|:(?=\S)|^-|(?<=^\d)\.|(?<=^\d\d)\.|(?<=^\d\d\d)\.")
"""Emphasis, quotes, headings, lists, links, emoji and mentions."""


class Passage(NamedTuple):
    text: str
    mentions: Sequence[str] = ()
    """The Discord ids of the users to mention."""


class Message(NamedTuple):
    content: str
    mentions: list[str]


def escaped(line: str) -> str:
    """A line with its markup escaped. `@everyone` needs an invisible space as well."""
    return MARKUP.sub(r"\\\g<0>", line).replace("@", "@\N{ZERO WIDTH SPACE}")


def as_messages(passages: Iterable[Passage], link: str = "") -> list[Message]:
    """Pack passages into messages. Too long a text loses its middle, as a receipt comes last."""
    messages: list[Message] = []
    for line in (*_lines(passages), *[Message(f"<{link}>", [])] * bool(link)):
        if (
            messages
            and _length(both := f"{messages[-1].content}\n{line.content}") <= LONGEST_MESSAGE
        ):
            messages[-1] = Message(both, sorted({*messages[-1].mentions, *line.mentions}))
        elif line.content:
            messages.append(line)
    if len(messages) > MOST_MESSAGES:
        messages[MOST_MESSAGES - 3 : -2] = [Message(CUT, [])]
    return messages


def _lines(passages: Iterable[Passage]) -> Iterator[Message]:
    for text, mentions in passages:
        parts = (wrap(line.strip(), LONGEST_LINE) or [""] for line in text.splitlines() or [""])
        *lines, last = (escaped(piece) for part in parts for piece in part)
        yield from (Message(line, []) for line in lines)
        yield Message(" ".join([last, *(f"<@{user_id}>" for user_id in mentions)]), list(mentions))


def _length(text: str) -> int:
    """A text's length as Discord counts it, where an emoji may be two."""
    return len(text.encode("utf-16-le")) // 2
