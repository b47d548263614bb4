import re

from tests.aftermath.server.server import ROOT


def test_generated_text_with_an_alternative_has_a_fallback_for_older_safari():
    """Before 17.4 it drops the declaration. One with a function may displace its fallback first."""
    sheets = "".join(file.read_text() for file in (ROOT / "static").glob("*.css"))
    for line in sheets.splitlines():
        for value in re.findall(r'content: ([^;{]+) / "";', line):
            if "(" in value:
                assert line.startswith("@supports (content:")
                assert f"content: {value};" in sheets
            else:
                assert f"content: {value}; content: {value} /" in line
