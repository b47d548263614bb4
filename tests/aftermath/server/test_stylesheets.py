import json
import re

import pytest

from aftermath.server.static_files import all_looks
from rulesets import RULESETS
from tests.aftermath.server.server import ROOT


def test_generated_text_with_an_alternative_has_a_fallback_for_older_safari():
    """Before 17.4 it drops the declaration. One with a function may displace its fallback first."""
    sheets = "".join(file.read_text() for file in (ROOT / "static").glob("*.css"))
    sheets += all_looks().decode()
    for line in sheets.splitlines():
        for value in re.findall(r'content: ([^;{]+) / "";', line):
            if "(" in value:
                assert line.startswith("@supports (content:")
                assert f"content: {value};" in sheets
            else:
                assert f"content: {value}; content: {value} /" in line


def test_one_stylesheet_has_every_games_look_in_light_and_dark(client):
    sheet = client.get("/static/looks.css").getvalue().decode()
    for game in RULESETS.values():
        blocks = re.findall(rf'\[data-look="{game.look.name}"\] {{([^}}]+)', sheet)
        light, dark = blocks
        assert f"--bar: {game.look.dark};" in light
        assert f"--bright: {game.look.bright};" in light
        assert "--page:" in dark


@pytest.mark.slow
def test_the_looks_are_collected_as_one_file_that_is_hashed_and_compressed(static_files):
    name = json.loads((static_files / "staticfiles.json").read_text())["paths"]["looks.css"]
    assert (static_files / name).read_bytes() == all_looks()
    assert (static_files / f"{name}.br").exists()
