"""The Rats are Orlock, and the Crows Escher. Expected values are from the rules."""

import pytest

from campaign.forms.tables import list_data
from campaign.services.fighters import edit_fighter
from campaign.services.house_rules import change_tables
from campaign.services.warbands import appoint, edit_warband
from recovery.corrections.amending import amend
from rulesets.necromunda.skills import LISTS
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    correct,
    due,
    lands,
    standing_rolls,
    stash,
    teach,
)
from tests.recovery.evening.wizard import Wizard, profit

KEEP, AGAIN = "No, {} stands", "Yes, roll again"


def advance(group, name, *faces):
    """Takes them one point past a threshold, and rolls that advance."""
    start = 5 if group[name].type == "Juve" else 30
    edit_fighter(actor=group.organiser, fighter=group[name], changes={"experience": start})
    group.battle(winner=None)
    wizard = Wizard(group, group[name].warband).at("experience", name).play(1)
    return wizard.at("advances", name).play(*faces)


def skills(group, name):
    return [
        condition.about for condition in group.value(name).conditions if condition.name == "skill"
    ]


@pytest.fixture
def learning(playing):
    return playing("experience", "advances", "skills")


@pytest.mark.parametrize(
    ("house", "type_", "lists"),
    [
        ("Cawdor", "Juve", "Combat Ferocity"),
        ("delaque", "Ganger", "Agility Shooting Stealth"),
        ("Escher", "Heavy", "Agility Muscle Shooting Techno"),
        ("Goliath", "Leader", "Combat Ferocity Muscle Shooting Stealth Techno"),
        ("Orlock", "Ganger", "Combat Ferocity Shooting"),
        ("Van Saar", "Juve", "Shooting Techno"),
        ("Scavvies", "Juve", " ".join(LISTS)),
    ],
)
def test_the_lists_go_by_house_and_type(learning, house, type_, lists):
    edit_warband(actor=learning.owner, warband=learning.ours, name="Rats", faction=house)
    edit_fighter(actor=learning.owner, fighter=learning["Tam"], changes={"type": type_}, reason="-")
    assert advance(learning, "Tam", 1, 2).options == [
        f"{skill_list} skills" for skill_list in lists.split()
    ]


def test_a_2_or_12_may_use_any_list(learning):
    wizard = advance(learning, "Pip", 6, 6)
    assert len(wizard.options) == 7
    wizard.play("Muscle skills", 3)
    assert skills(learning, "Pip") == ["Crushing Blow"]


def test_an_heir_takes_the_leaders_lists(learning):
    appoint(actor=learning.owner, fighter=learning["Tam"], post="leader")
    wizard = advance(learning, "Tam", 5, 5)
    assert "Techno skills" in wizard.options
    wizard.play("Ferocity skills", 3)
    assert skills(learning, "Tam") == ["Iron Will"]


@pytest.mark.parametrize(("face", "why"), [(3, "only for a leader"), (6, "already has True Grit")])
def test_on_a_skill_that_he_has_or_may_not_have_the_player_picks(learning, face, why):
    teach(learning, "Tam", "true grit")
    wizard = advance(learning, "Tam", 1, 2, "Ferocity skills", face)
    assert why in wizard.text
    assert wizard.options == ["Berserk Charge", "Impetuous", "Killer Reputation", "Nerves of Steel"]
    wizard.play("Impetuous")
    assert skills(learning, "Tam") == ["true grit", "Impetuous"]


def test_one_who_knows_all_of_his_lists_may_use_any_other(learning):
    teach(learning, "Pip", *LISTS["Shooting"], *LISTS["Ferocity"])
    options = advance(learning, "Pip", 1, 2).options
    assert (len(options), "Shooting skills" in options) == (5, False)


@pytest.mark.parametrize("on", [True, False])
def test_a_list_that_the_group_filled_in_is_kept(playing, on):
    group = playing("experience", "advances", *["skills"] * on)
    change_tables(actor=group.organiser, tables={"skills_combat": list_data(["Riposte", "Lunge"])})
    wizard = advance(group, "Tam", 1, 2)
    assert wizard.options[1] == ("Ferocity skills" if on else "Another list")
    wizard.play("Combat skills", 4)
    assert skills(group, "Tam") == ["Lunge"]


@pytest.fixture
def medic(playing):
    group = playing("skills")
    teach(group, "Wick", "Medic")
    return group


def test_a_medic_rolls_one_injury_again_before_its_dice_and_the_new_result_stands(medic):
    medic.battle(Ash=OUT, Tam=OUT, Pip=OUT)
    wizard = Wizard(medic).play(*CHEST_WOUND, KEEP.format("Chest Wound"), 2, 3)
    assert medic.conditions("Tam") == []
    wizard.play(AGAIN, *DEAD, *DEAD)
    assert medic.conditions("Ash") == ["chest_wound"]
    assert (medic["Tam"].status, medic["Pip"].status, wizard.question) == ("dead", "dead", None)


@pytest.mark.parametrize("faces", [RECOVERS, (6, 6, 1)])
def test_a_medic_is_not_offered_for_a_full_recovery_or_a_66(medic, faces):
    medic.battle(Tam=OUT)
    assert Wizard(medic).play(*faces).question is None


@pytest.mark.parametrize(
    ("faces", "result"),
    [(RECOVERS, "Full Recovery"), ((2, 1, 2, *CHEST_WOUND, 3, 2), "Multiple Injuries")],
)
def test_a_medics_reroll_says_what_it_came_to(medic, faces, result):
    medic.battle(Tam=OUT)
    Wizard(medic).play(*DEAD, AGAIN, *faces)
    said = medic["Tam"].steps.get(rule="injury").sentences
    assert [note for note in said if "re-roll" in note] == [f"The re-roll came to {result}"]


def test_a_medic_is_offered_only_the_first_roll_of_multiple_injuries(medic):
    medic.battle(Tam=OUT)
    Wizard(medic).play(2, 1, KEEP.format("Multiple Injuries"), 2, *CHEST_WOUND, 3, 2)
    assert medic.conditions("Tam") == ["chest_wound", "shell_shock"]


@pytest.mark.parametrize(("own", "offered"), [((3,), True), ((4, *RECOVERS), False)])
def test_a_medic_who_is_down_rolls_first(medic, own, offered):
    medic.battle(Tam=OUT, Wick={"state": "down"})
    wizard = Wizard(medic).at("injury", "Tam")
    assert wizard.question.key == "down"
    assert bool(wizard.play(*own, *DEAD).question) == offered


def test_a_medic_who_was_out_of_action_treats_nobody(medic):
    medic.battle(Tam=OUT, Wick=OUT)
    Wizard(medic).play(*DEAD, *CHEST_WOUND)
    assert (medic["Tam"].status, medic.conditions("Wick")) == ("dead", ["skill", "chest_wound"])


def test_a_medics_reroll_stands_through_corrections(medic):
    medic.battle(Tam=OUT)
    wizard = Wizard(medic).play(*DEAD, AGAIN, *CHEST_WOUND)
    correct(medic, "Wick", OUT)
    wizard.play(*RECOVERS)
    correct(medic, "Tam", {**OUT, "attacker": medic["Vex"].key})
    assert (medic["Tam"].status, medic.conditions("Tam")) == ("active", ["chest_wound"])
    assert due(medic, medic.side(medic.ours)) == []


@pytest.mark.parametrize(("faces", "waits"), [(DEAD, True), (CHEST_WOUND, False)])
def test_amending_a_death_needs_a_yes_while_the_medic_decides(medic, faces, waits):
    medic.battle(Tam=OUT)
    wizard = Wizard(medic).play(*faces)
    amend(actor=medic.owner, roll=medic.rolls()[-1], faces=RECOVERS)
    assert any(step.pending_amendment for step in medic["Tam"].steps.all()) == waits
    assert standing_rolls(medic, "Tam")[0].faces == list(faces if waits else RECOVERS)
    assert ("Waiting for a yes" in wizard.text) == waits


def test_an_escape_artist_is_never_captured(playing):
    group = playing("skills")
    teach(group, "Tam", "Escape Artist")
    group.battle(Tam=OUT, Wick=OUT)
    assert "thanks to Escape Artist" in Wizard(group).play(*CAPTURED, *CAPTURED).text
    assert (group["Tam"].status, group["Wick"].status) == ("active", "captured")


def test_a_fixer_may_roll_his_own_territory_again_and_the_new_roll_stands(playing):
    group = playing("skills", "income")
    teach(group, "Tam", "Fixer")
    lands(group, "Holestead", "Water Still")
    group.battle()
    wizard = Wizard(group).play("Water Still", 6, 2, AGAIN, 1)
    assert (
        "The gang earned 70: 60 from Holestead and 10 from Water Still" in wizard.text,
        profit(group),
    ) == (
        True,
        30,
    )


@pytest.mark.parametrize(
    ("answers", "made"),
    [
        ((5,), []),
        ((6, 1, 2, 2), [("Power fist", 85)]),
        ((6, 6, 5, "Lasgun"), [("Weapon reload (Lasgun)", 13)]),
    ],
)
def test_an_inventor_makes_a_rare_item_on_a_6(playing, answers, made):
    group = playing("skills")
    teach(group, "Tam", "Inventor")
    group.battle()
    Wizard(group).play(*answers)
    assert [(item.name, item.cost) for item in group.value("Rats").stash] == made
    assert (profit(group), group.side(group.ours).finished) == (0, True)


def test_a_skill_acts_only_from_the_battle_after_the_one_that_brought_it(learning):
    advance(learning, "Tam", 1, 1, "Techno skills", 3)
    assert "Tam: Inventor" not in due(learning, learning.side(learning.ours))
    learning.finish()
    learning.battle()
    assert "Tam: Inventor" in due(learning, learning.side(learning.ours))


def test_with_the_switch_off_no_skill_acts(playing):
    group = playing()
    teach(group, "Tam", "Escape Artist", "Inventor")
    teach(group, "Wick", "Medic", "Inventor")
    group.battle(Tam=OUT)
    assert Wizard(group).play(*CAPTURED).question is None
    assert (group["Tam"].status, stash(group, "Rats")) == ("captured", [])
