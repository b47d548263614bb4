"""The odds that a player is shown, against icepool's."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from icepool import d

from rulesets import RULESETS
from rulesets.core.dice import Dice
from rulesets.core.errors import RuleError
from rulesets.core.procedures import nothing
from rulesets.house.table_data import read_table, write_table
from rulesets.pendragon import d20
from tests.rulesets.bench import OUT, fighter, play, start

D66 = 10 * d(6) + d(6)
MISSION = {"fate": None, "by": None, "mission": 0, "suspects": []}


def exact(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


def shown(roll):
    chances = Counter()
    for line in roll.odds():
        chances[line.result] += line.chance
    return dict(+chances)


def table(die, **tops):
    """Each result with the highest roll that gives it. A trailing _ lets a name come twice."""
    return die.map(lambda n: next(name.rstrip("_") for name, top in tops.items() if n <= top))


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("D66", D66),
        ("d3 + 1", d(3) + 1),
        ("2D6", 2 @ d(6)),
        ("2D6×10", 10 * (2 @ d(6))),
        ("3D10-4", 3 @ d(10) - 4),
        ("–D3", -d(3)),
        ("+7", d(1) * 7),
    ],
)
def test_dice_have_their_exact_chances(text, die):
    dice = Dice.parse(text)
    assert dice.chances == exact(die)
    assert (dice.mean, dice.bounds) == (die.mean(), (die.min_outcome(), die.max_outcome()))
    assert Dice.parse(str(dice)) == dice


@pytest.mark.parametrize("text", ["", "D", "D1", "0D6", "11D6", "D101", "2D66", "D6x0", "1.5"])
def test_other_text_is_not_dice(text):
    with pytest.raises(RuleError):
        Dice.parse(text)


def test_a_d3_is_a_d6_halved_and_rounded_up():
    assert [Dice.parse("D3").total([face]) for face in range(1, 7)] == [1, 1, 2, 2, 3, 3]


CHART = table(
    D66, dead=16, multiple_injuries=21, chest_wound=22, leg_wound=23, arm_wound=24, head_wound=25,
    blinded_eye=26, deafened=31, shell_shock=32, hand_injury=33, old_battle_wound=36,
    full_recovery=55, bitter_enmity=56, captured=63, horrible_scars=64, impressive_scars=65,
    survives=66,
)  # fmt: skip
ADVANCES = table(
    2 @ d(6), any_skill=2, house_skill=4, s_or_a=5, ws_or_bs=6, i_or_ld=7, ws_or_bs_=8, w_or_t=9,
    house_skill_=11, any_skill_=12,
)  # fmt: skip
SCARS = table(2 @ d(6), bravery=3, cowardice=5, lobotomized=8, psyker=10, bravery_=12)
RISEN = fighter("necromunda", experience=6, tracks={"fresh_experience": 1})
WOUNDS = fighter("necromunda", "old_battle_wound", "head_wound")
HEAD = MISSION | {"injuries": ["head"]}


@pytest.mark.parametrize(
    ("scene", "before", "die"),
    [
        (("necromunda", "injury", None, OUT), [], CHART),
        (("necromunda", "injury", None, {"state": "down"}), [], table(d(6), gets_up=3, out=6)),
        (("necromunda", "injury", None, OUT), [2, 1], d(6).map(str, star=False)),
        (("necromunda", "injury", None, OUT), [2, 3], table(d(6), left=3, right=6)),
        (("necromunda", "injury", None, OUT), [3, 3, 1], d(3).map(str, star=False)),
        (
            ("necromunda", "injury", None, OUT),
            [5, 6],
            table(d(6), attacker=2, leader=4, gang=5, house=6),
        ),
        (("necromunda", "old_wounds", WOUNDS), [], table(d(6), misses=1, fit=6)),
        (("necromunda", "old_wounds", WOUNDS), [2], table(d(6), stupidity=3, frenzy=6)),
        (("necromunda", "advances", RISEN), [], ADVANCES),
        (("necromunda", "sale"), [], (5 * d(6)).map(str, star=False)),
        (
            ("grimdark", "recovery", None, MISSION | {"fate": "both_fled"}),
            [],
            table(d(6), succumb=3, wander_back=5, vengeance=6),
        ),
        (("grimdark", "recovery", None, HEAD), [1], SCARS),
    ],
)
def test_a_roll_shows_the_odds_of_its_table(scene, before, die):
    assert shown(play(start(*scene), *before).question) == exact(die)


@pytest.mark.parametrize("sides", [6, 8, 10, 12, 20])
@pytest.mark.parametrize("target", [None, 11])
@pytest.mark.parametrize("modifier", [0, -7, 3])
def test_checks_disadvantage_and_handfuls_show_their_odds(sides, target, modifier):
    def asked(**facts):
        settings = {"check_die": sides, "check_target": target}
        run = start("grimdark", "recovery", None, MISSION | facts, settings=settings)
        return shown(replace(run.question, modifier=modifier))

    def passes(value):
        return d(sides) + value + modifier >= target if target else d(sides) <= value + modifier

    words = {True: "pass", False: "fail"}
    assert asked(injuries=["gut"]) == exact(passes(6).map(words))
    both = (passes(6) & passes(6)).map(words)
    assert asked(injuries=["gut"], damage=4, unconscious=True) == exact(both)
    assert asked(damage=5) == exact((5 @ passes(4).map(int, star=False)).map(str, star=False))


@pytest.mark.parametrize(
    ("value", "faces"),
    [
        (-20, "XXXXXXXXXXXXXXXXXXXX"),
        (-5, "--------------XXXXXX"),
        (-1, "------------------XX"),
        (0, "-------------------X"),
        (1, "C------------------X"),
        (10, "sssssssssC---------X"),
        (19, "ssssssssssssssssssCX"),
        (20, "sssssssssssssssssssC"),
        (21, "ssssssssssssssssssCC"),
        (30, "sssssssssCCCCCCCCCCC"),
        (39, "CCCCCCCCCCCCCCCCCCCC"),
    ],
)
def test_each_face_of_the_d20(value, faces):
    words = {"C": "critical", "s": "success", "-": "failure", "X": "fumble"}
    roll = d20.Test(key="", purpose="", value=value - 2, modifier=2)
    assert [roll.read([face]).result for face in range(1, 21)] == [words[face] for face in faces]
    assert shown(roll) == exact(d(20).map(lambda face: words[faces[face - 1]]))


HARMLESS = ("full_recovery", "wander_back", "unharmed", "out_cold")
BUILT_IN = [(game, table) for game in RULESETS.values() for table in game.tables.values()]


@pytest.mark.parametrize(("game", "built_in"), BUILT_IN, ids=lambda table: table.id)
def test_a_built_in_table_has_no_gap_no_overlap_and_no_result_without_effect(game, built_in):
    assert read_table(game, built_in.id, write_table(built_in)) == built_in
    assert built_in.is_list or built_in.rows
    for total in built_in.dice.chances if built_in.rows else ():
        assert sum(row.low <= total <= row.high for row in built_in.rows) == 1
    for result in () if built_in.is_list or built_in.names else built_in.results.values():
        assert result.text
        assert result.rule or result.deeds
        assert (result.rule is nothing) == (result.id in HARMLESS)
