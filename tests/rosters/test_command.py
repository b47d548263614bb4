import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.rosters.files import HERE


def run(path):
    out, err = io.StringIO(), io.StringIO()
    call_command("read_roster", str(path), ruleset="necromunda", stdout=out, stderr=err)
    return json.loads(out.getvalue()), err.getvalue()


def test_it_prints_the_fighters_as_json():
    fighters, warnings = run(HERE / "gang.csv")
    assert fighters[1] == {
        "name": "Big Tam",
        "type": "Heavy",
        "stats": {"m": 3, "ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7},
        "experience": 66,
        "cost": 60,
        "equipment": [{"name": "Heavy Stubber", "cost": 120}],
        "conditions": ["leg_wound:left"],
    }
    assert warnings == ""


def test_what_the_json_has_no_place_for_goes_to_standard_error():
    fighters, warnings = run(HERE / "gang.ros")
    assert fighters[0]["conditions"] == ["hand_injury:right:2"]
    assert "Renée Slag: the injury “Spore Sickness” needs settling." in warnings
    assert "Mother Ash: already earned BS advance, Skill: Dodge." in warnings


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "No header"), ("absent", "No such file")]
)
def test_an_unreadable_file_ends_with_status_2(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("Buy more dice")
    with pytest.raises(CommandError, match=cause) as refusal:
        run(tmp_path / name)
    assert refusal.value.returncode == 2


def test_a_tab_can_be_named():
    book = str(HERE / "awkward" / "price-list-tab.xlsx")
    assert "Tab “Our gang” was read" in run(book)[1]
    for tab, cause in {"Guns for hire": "no fighters under", "Gang": "no tab “Gang”"}.items():
        with pytest.raises(CommandError, match=cause):
            call_command("read_roster", book, ruleset="necromunda", tab=tab)
