"""A fourth system is one new package, so nothing outside `rulesets/` may know the first three."""

import re

from rulesets import RULESETS
from tests.rulesets.bench import HERE

ROOT = HERE.parents[1]
FOLDERS = ("accounts", "aftermath", "campaign", "recovery", "rosters", "static", "templates")


def test_no_source_or_template_names_a_system():
    named = re.compile("|".join(RULESETS), re.IGNORECASE)
    files = [
        file
        for folder in FOLDERS
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".html", ".txt", ".js", ".css")
        and not file.is_relative_to(ROOT / "aftermath" / "demo")
    ]
    assert ROOT / "templates" / "base.html" in files
    assert [file for file in files if named.search(file.read_text("utf-8"))] == []
