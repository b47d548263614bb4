"""`aftermath simulate`."""

import json
import os
import subprocess
import sys
from io import StringIO
from math import sqrt

import pytest
from django.core.management import CommandError, call_command
from icepool import d

from rulesets import RULESETS
from rulesets.core.case import Case
from rulesets.core.effects import Track
from rulesets.core.fighters import Fighter
from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Situation
from tests.dice import seed_dice
from tests.games import BASE
from tests.rulesets.bench import HERE, VARIANT_FILE

FILES = sorted((HERE / "cases").glob("*.json"))
CASES = [case for file in FILES for case in json.loads(file.read_bytes())]
RUNS = 3000


def case(game="necromunda", dice=(), **facts):
    facts = {"state": "out"} | facts if game == "necromunda" else facts
    return {"ruleset": game, "fighter": {"stats": BASE[game]}, "facts": facts, "dice": list(dice)}


@pytest.fixture
def simulate(tmp_path):
    def run(cases, *options):
        file, out = tmp_path / "cases.json", StringIO()
        file.write_bytes(cases if isinstance(cases, bytes) else json.dumps(cases).encode())
        call_command("simulate", file, *options, stdout=out)
        return json.loads(out.getvalue())

    return run


@pytest.mark.parametrize("worked", CASES, ids=lambda case: f"{case['ruleset']}: {case['name']}")
def test_a_worked_case_gives_its_result(simulate, worked):
    [result] = simulate([worked])
    assert {name: result[name] for name in worked["expect"]} == worked["expect"]


def test_a_case_keeps_the_effects_of_every_rule_that_it_ran():
    def rule(scene):
        yield Track({"run": scene.facts["run"]})

    played = Case(HouseRules(RULESETS["necromunda"]), lambda name: rule, {}, [])
    for number in (1, 2):
        played.run("any", Fighter(), {"run": number}, Situation(), choose=None)
    assert played.effects == (Track({"run": 1}), Track({"run": 2}))


def test_the_command_needs_no_site_and_exits_with_2_on_a_bad_case(tmp_path):
    def run(file):
        command = [sys.executable, HERE.parents[1] / "manage.py", "simulate", file]
        env = os.environ | {"AFTERMATH_DATA": str(tmp_path / "site")}
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    assert len(json.loads(run(FILES[0]).stdout)) == len(json.loads(FILES[0].read_bytes()))
    (tmp_path / "bad.json").write_text(json.dumps([case(dice=[1, 1]), case() | {"name": "Tam"}]))
    failed = run(tmp_path / "bad.json")
    assert (failed.returncode, failed.stdout) == (2, "")
    assert "Case 2 (Tam): Too few dice" in failed.stderr
    assert not (tmp_path / "site").exists()


def with_conditions(case, *conditions):
    return case | {"fighter": case["fighter"] | {"conditions": list(conditions)}}


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([case(dice=[2, 3])], "Case 1: Too few dice"),
        ([case(dice=[7, 1])], "A D6 has no 7"),
        ([case("pendragon", [0], level="injured")], "A D20 has no 0"),
        ([case(dice=["2", "2"])], "whole numbers"),
        ([case() | {"ruleset": "chess"}], "chess"),
        ([case(state="asleep")], "asleep"),
        ([case(mood="glum")], "mood"),
        ([with_conditions(case(), "gout")], "gout"),
        ([case() | {"fighter": {"stats": {"m": 4}}}], "ws must be a whole number"),
        ([case("grimdark", injuries=["tail"])], "tail"),
        ([case("grimdark") | {"options": {"check_die": 7}}], "check_die"),
        ([case("grimdark") | {"options": {"check_die": 10.0}}], "check_die"),
        (
            [with_conditions(case("grimdark", injuries=["arm:left"]), "lost_arm:left")],
            "no left arm",
        ),
        ([case("pendragon", level="mortal", treatment="none")], "treatment"),
        ([case("pendragon", level="wounded", treatment="squire")], "treatment"),
        (case(), "a list of cases"),
        (b"[{", "not JSON"),
    ],
)
def test_a_bad_case_is_named_with_its_cause(simulate, cases, cause):
    with pytest.raises(CommandError, match=cause) as refusal:
        simulate(cases)
    assert refusal.value.returncode == 2


@pytest.mark.parametrize("options", [("--runs", "0"), ("--tables", "missing.json")])
def test_a_bad_option_exits_with_2(simulate, options):
    with pytest.raises(CommandError) as refusal:
        simulate([], *options)
    assert refusal.value.returncode == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(simulate, encoding):
    assert simulate(json.dumps([case(dice=[1, 1])]).encode(encoding))[0]["status"] == "dead"


def test_house_tables_are_used_for_their_own_game_only(simulate):
    multiple = [1, 6, 1, 1, 1, 6, 1, 1, 6, 4, 4, 3, 1, 6, 6, 5, 6]
    cases = [case(dice=multiple), case("grimdark", [1], left_behind="both_fled")]
    hurt, other = simulate(cases, "--tables", VARIANT_FILE)
    assert (hurt["status"], hurt["conditions"], hurt["stats"]["i"]) == ("active", ["rattled"], 2)
    assert (hurt["experience"], hurt["dice_used"]) == (11, len(multiple))
    assert other["status"] == "dead"
    assert simulate(cases)[0]["status"] == "dead"


D66 = 10 * d(6) + d(6)
# A knight at CON 14 who is mortal, is treated at 10, and then has a healer of 10.
SAVED, WOUNDED = (d(20) < 10).mean(), (d(20) == 10).mean()


def death_while_healing():
    """From mortal and from wounded, by the chances of each pass through Chirurgery."""
    mortal = wounded = 0.0
    for _ in range(200):
        failure, fumble = 14 / 20, 1 / 20
        mortal = fumble + failure * (11 / 20 + 9 / 20 * mortal) + 4 / 20 * wounded
        injured = fumble * wounded / (1 - 4 / 20)
        wounded = 9 / 20 * injured + 9 / 20 * wounded + fumble * mortal
    return float(SAVED) * 11 / 20 * mortal + float(WOUNDED) * 6 / 20 * wounded


@pytest.mark.parametrize(
    ("played", "options", "exact"),
    [
        (case(), (), {("status", "dead"): (D66 <= 16).mean()}),
        (case(state="down"), (), {("status", "dead"): ((d(6) >= 4) & (D66 <= 16)).mean()}),
        (
            case(),
            ("--tables", VARIANT_FILE),
            {
                ("status", "dead"): (D66 <= 15).mean(),
                ("status", "captured"): ((D66 - 62).abs() <= 1).mean(),
            },
        ),
        (
            case("grimdark", injuries=["head"], damage=4, unconscious=True),
            (),
            {
                ("status", "dead"): (d(10).highest(2) > 6).mean(),
                ("conditions", "lobotomized"): (
                    (d(10).highest(2) <= 6) & ((2 @ d(6) - 7).abs() <= 1)
                ).mean(),
            },
        ),
        (
            case("pendragon", level="mortal", treatment="field"),
            (),
            {("status", "dead"): (d(20) > 10).mean() + death_while_healing()},
        ),
    ],
)
def test_shares_of_many_runs_agree_with_exact_odds(simulate, monkeypatch, played, options, exact):
    seed_dice(monkeypatch, 1)
    [shares] = simulate([played], "--runs", str(RUNS), *options)
    assert shares["runs"] == RUNS
    assert sum(shares["status"].values()) == pytest.approx(1)
    for (part, name), chance in exact.items():
        error = sqrt(chance * (1 - chance) / RUNS)
        assert shares[part][name] == pytest.approx(float(chance), abs=3 * error)
