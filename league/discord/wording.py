"""Plain text as Discord messages: shown as it was written, and cut to length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

LONGEST_MESSAGE = 2000
LONGEST_LINE = 500
"""Escaping can make one three times as long."""
MOST_MESSAGES = 8
CUT = "… The rest is on the site."
MARKUP = re.compile(r"[\\*_~`|<>\[\]#@/]|:(?=\S)|^-|(?<=^\d)\.|(?<=^\d\d)\.|(?<=^\d\d\d)\.")
"""Emphasis, quotes, headings, lists, links, emoji and mentions."""


class Said(NamedTuple):
    text: str
    to: Sequence[str] = ()
    """The ids of the users whom it mentions."""


class Message(NamedTuple):
    content: str
    mentions: list[str]


def escaped(line: str) -> str:
    """A backslash is not enough for `@everyone`, so an invisible space breaks that up."""
    return MARKUP.sub(r"\\\g<0>", line).replace("@", "@\N{ZERO WIDTH SPACE}")


def as_messages(said: Iterable[Said], link: str = "") -> list[Message]:
    """One that is too long loses its middle, since a receipt comes last."""
    messages: list[Message] = []
    for line in (*_lines(said), *[Message(f"<{link}>", [])] * bool(link)):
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


def _lines(said: Iterable[Said]) -> Iterator[Message]:
    for text, to in said:
        parts = (wrap(line.strip(), LONGEST_LINE) or [""] for line in text.splitlines() or [""])
        *lines, last = (escaped(each) for part in parts for each in part)
        yield from (Message(line, []) for line in lines)
        yield Message(" ".join([last, *(f"<@{each}>" for each in to)]), list(to))


def _length(text: str) -> int:
    """An emoji may count as two."""
    return len(text.encode("utf-16-le")) // 2
