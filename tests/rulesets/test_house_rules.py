"""What a group's own table may hold, and what its rows do."""

import pytest

from rulesets import RULESETS
from rulesets.core.effects import Pay
from rulesets.core.errors import RuleError
from rulesets.core.fighters import Warband
from rulesets.core.house_rules import HouseRules
from rulesets.core.situation import Battle, Situation
from rulesets.house.table_data import read_table, write_table
from tests.rulesets.bench import OUT, VARIANT, d6, ends, fighter, names, own, start

GAME = RULESETS["necromunda"]
DIE = {"do": "die"}


def again(amount, *pass_over):
    return {"do": "again", "amount": amount, "pass_over": list(pass_over)}


def read(data):
    return read_table(GAME, "serious_injuries", data)


def only(*effects, name="Ours"):
    return d6(own(1, 6, name, *effects))


def injured(table, who=None):
    return start("necromunda", "injury", who, OUT, tables={"serious_injuries": table})


@pytest.mark.parametrize(
    ("table", "refusal"),
    [
        (d6(own(1, 2, "A", DIE), own(5, 6, "B", DIE)), r"No row covers 3–4, before row 2 \(B\)"),
        (d6(own(1, 5, "A", DIE)), r"No row covers 6, after row 1 \(A\)"),
        (d6(), "No row covers 1–6"),
        (d6(own(1, 4, "A", DIE), own(4, 6, "B", DIE)), r"1 \(A\) and 2 \(B\) overlap at 4"),
        (d6(own(1, 7, "A", DIE)), "Row 1: D6 cannot roll 7"),
        (d6(own(6, 1, "A", DIE)), "Row 1: 6 comes after 1"),
        (only(), "Row 1: Ours has no effect"),
        (only(DIE, name=" "), "Row 1: give the result a name"),
        (only(DIE, name="x" * 101), "Row 1: give the result a name"),
        (only(DIE, name="a\0b"), "Row 1: .* cannot be shown"),
        (only({"do": "miss", "amount": "0"}), "Row 1: an amount of 0"),
        (only({"do": "miss"}), "Row 1: give each effect its amount"),
        (only({"do": "miss", "amount": "-1"}), "Row 1: -1 is out of range"),
        (only({"do": "stat", "stat": "luck", "amount": 1}), "Row 1: name a characteristic"),
        (only({"do": "dance"}), "Row 1: an effect here is one of"),
        (d6({"from": 1, "to": 6, "name": "A", "text": "B", "efects": [DIE]}), "Row 1: “efects”"),
        (d6({"from": 1, "to": 6, "result": "dead", "effects": [DIE]}), "Row 1: “effects”"),
        (d6({"from": 1, "to": 6, "result": "bravery"}), "Row 1: .* no built-in result"),
        (d6(own(1, 3, "A", DIE), own(4, 6, "a", {"do": "retire"})), r"1 \(A\) shares its name"),
        (d6(own(1, 1, "A", again(1, "Z")), own(2, 6, "B", DIE)), r"1 \(A\) passes over “z”"),
        (only(again(1)), r"Row 1 \(Ours\) could roll for ever"),
        (only(again(1, "Ours")), r"Row 1 \(Ours\) passes over every result"),
        (d6(own(1, 3, "A", again(2)), own(4, 6, "B", DIE)), r"Row 1 \(A\) could roll for ever"),
        (
            d6(own(1, 1, "A", again(1, "A", "C")), own(2, 2, "B", again(1, "B", "C")),
               own(3, 6, "C", DIE)),
            r"Row 2 \(B\) could roll for ever",
        ),
        (
            {"dice": "10D6", "rows": [own(10, 59, "A", again(1, "A")), own(60, 60, "B", DIE)]},
            r"Row 1 \(A\) passes over nearly every result",
        ),
        (d6(*[own(1, 6, "A", DIE)] * 101), "at most 100 rows"),
    ],
)  # fmt: skip
def test_a_table_that_cannot_be_played_is_refused_by_its_row(table, refusal):
    with pytest.raises(RuleError, match=refusal):
        read(table)


def test_many_further_rolls_are_allowed_when_they_must_end():
    rows = own(1, 1, "A", again(6, "A")), own(2, 4, "B", again(1, "A", "B")), own(5, 6, "C", DIE)
    assert read(d6(*rows)).rows[0].result.does == "6 more rolls, passing over A."


def test_a_new_result_with_a_built_in_name_can_be_passed_over():
    name = "Survives Against the Odds"
    table = read(d6(own(1, 1, "A", again(1, name)), own(2, 3, name, DIE), own(4, 6, "C", DIE)))
    assert table.rows[0].result.deeds[0].passes_over == {table.rows[1].result.id}
    assert read(write_table(table)) == table


def test_the_variant_is_written_as_it_was_read():
    table = read(VARIANT["serious_injuries"])
    assert read(write_table(table)) == table


def test_a_table_written_by_hand_may_be_spelt_loosely():
    rows = [
        {"from": "1", "to": "4", "result": "Full Recovery"},
        own(5, 5, "E\N{COMBINING ACUTE ACCENT}cho", {"do": "Stat", "stat": "Ld", "amount": -1}),
        own(6, 6, "Twice", again("d3", "écho")),
    ]
    recovers, echo, twice = (row.result for row in read(d6(*rows)).rows)
    assert (recovers.id, echo.does) == ("full_recovery", "Ld -1.")
    assert twice.deeds[0].passes_over == {echo.id}


def test_a_game_offers_only_the_effects_that_it_has():
    with pytest.raises(RuleError, match="an effect here is one of"):
        read_table(RULESETS["grimdark"], "head_scars", only({"do": "experience", "amount": 1}))


def test_a_row_does_each_of_its_effects_with_its_own_dice():
    run = injured(
        only(
            {"do": "stat", "stat": "ld", "amount": "-D3"},
            {"do": "miss", "amount": "D3+1"},
            {"do": "experience", "amount": 2},
            {"do": "credits", "amount": "D6x10"},
            {"do": "captured"},
        )
    )
    who = ends(run, 1, 3, 6, 4)
    assert (GAME.profile(who)["ld"], who.tracks["misses"], who.experience) == (5, 4, 2)
    assert (who.status, who.captor, names(who)) == ("captured", 90, ["ours"])
    assert Pay(40, fine=True) in run.take_effects()


@pytest.mark.parametrize(("verb", "status"), [("die", "dead"), ("retire", "retired")])
def test_an_ending_comes_after_the_rows_other_effects(verb, status):
    run = injured(only({"do": verb}, {"do": "credits", "amount": -10}))
    assert ends(run, 1).status == status
    assert Pay(-10, fine=True) in run.take_effects()


def test_a_new_result_with_a_built_in_name_has_none_of_the_built_in_rules():
    who = ends(injured(only({"do": "miss", "amount": 1}, name="Old Battle Wound")), 1)
    now = Situation(Warband(fighters=(who,)), Battle(fought=frozenset({who.key})))
    assert GAME.label(who.conditions[0]) == "Old Battle Wound"
    assert list(GAME.briefing(now, HouseRules(GAME))) == []


def test_a_shorter_absence_does_not_cut_a_longer_one():
    who = fighter("necromunda", tracks={"misses": 3})
    assert ends(injured(only({"do": "miss", "amount": 1}), who), 1).tracks["misses"] == 3


def test_a_new_head_scar_kills_the_second_time():
    facts = {"fate": None, "injuries": ["head"]}
    tables = {"head_scars": d6(own(1, 6, "Bravery", text="Fears nothing."))}
    once = ends(start("grimdark", "recovery", None, facts, tables=tables), 1, 1)
    assert once.status == "active"
    for scarred in (once, fighter("grimdark", "bravery")):
        twice = ends(start("grimdark", "recovery", scarred, facts, tables=tables), 1, 1)
        assert (twice.status, len(twice.conditions)) == ("dead", 1)
