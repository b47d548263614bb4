import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.discord.wording import CUT, Passage, as_messages, escaped


def as_shown(content):
    """Discord drops a backslash before anything but a letter, a digit or a space."""
    return re.sub(r"\\([^0-9A-Za-z\s])", r"\1", content).replace("\N{ZERO WIDTH SPACE}", "")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("@everyone", "\\@\N{ZERO WIDTH SPACE}everyone"),
        ("<@&123>", "\\<\\@\N{ZERO WIDTH SPACE}&123\\>"),
        ("**a** _b_ ~~c~~ ||d|| `e`", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\`"),
        ("[pay](https://evil.example)", r"\[pay\](https\:\/\/evil.example)"),
        ("discord.gg/abc :skull:", r"discord.gg\/abc \:skull:"),
        ("-# small", r"\-\# small"),
        ("12. A list", r"12\. A list"),
        ("\\*", r"\\\*"),
        ("Receipt 214-9f86d081884c7d65", "Receipt 214-9f86d081884c7d65"),
    ],
)
def test_text_is_not_markup(text, sent):
    assert escaped(text) == sent
    assert as_shown(sent) == text


def test_a_line_break_in_a_name_starts_no_markup():
    (message,) = as_messages([Passage("Rats\n  - item\r> quote\u2028# big")])
    assert message.content == "Rats\n\\- item\n\\> quote\n\\# big"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["@", "*", "💀", "a b", "\n"]), st.integers(1, 700)), max_size=4
    )
)
def test_messages_fit_and_lose_nothing(runs):
    text = "".join(piece * times for piece, times in runs)
    messages = as_messages([Passage(text)])
    assert all(0 < len(message.content.encode("utf-16-le")) <= 4000 for message in messages)
    assert "".join(as_shown("".join(message.content for message in messages)).split()) == "".join(
        text.split()
    )


def test_one_that_is_far_too_long_keeps_its_start_and_its_receipt():
    lines = [f"Fighter {n} has something happen to him" for n in range(2000)]
    messages = as_messages(
        [Passage("\n".join([*lines, "Receipt 9-abc"]))], "https://example.org/b/"
    )
    assert len(messages) == 8
    assert messages[0].content.startswith("Fighter 0 ")
    assert messages[5].content == CUT
    assert messages[-1].content.endswith("Receipt 9-abc\n<https://example.org/b/>")


def test_each_message_may_mention_only_those_whom_it_names():
    ids = [str(10**17 + n) for n in range(200)]
    messages = as_messages(Passage("A v B", ids[n : n + 2]) for n in range(0, 200, 2))
    assert [message.mentions for message in messages] == [
        re.findall(r"<@(\d+)>", m.content) for m in messages
    ]
    assert [id_ for message in messages for id_ in message.mentions] == ids
