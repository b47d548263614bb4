import pytest

from rosters import Unsettled
from rulesets.core.fighters import Condition
from tests.rosters.files import GRIMDARK, NECROMUNDA, PENDRAGON, as_csv, read


def fighter_with(cell, game=NECROMUNDA, heading="Injuries"):
    return read(as_csv([["Name", heading], ["Wick", cell]]), game).fighters[0]


@pytest.mark.parametrize(
    ("game", "cell", "names"),
    [
        (NECROMUNDA, "left leg wound; LEG WOUND (R)", ["leg_wound:left", "leg_wound:right"]),
        (NECROMUNDA, "blinded_eye:left", ["blinded_eye:left"]),
        (NECROMUNDA, "Blind in one eye - right", ["blinded_eye:right"]),
        (NECROMUNDA, "Hand Injury (left, two fingers)", ["hand_injury:left:2"]),
        (NECROMUNDA, "Chest Wound x2, 2x Deafened", ["chest_wound"] * 2 + ["deafened"] * 2),
        (NECROMUNDA, "Chest Wound (-1 T)", ["chest_wound"]),
        (NECROMUNDA, "+2 BS, A+1", ["advance:bs", "advance:bs", "advance:a"]),
        (NECROMUNDA, "Blinded (Left), Old wound", ["blinded_eye:left", "old_battle_wound"]),
        (NECROMUNDA, "Leg Wound (left, Chest Wound", ["leg_wound:left", "chest_wound"]),
        (NECROMUNDA, "Shell shock, None", ["shell_shock"]),
        (GRIMDARK, "Lost left arm\nBionic arm (left)", ["lost_arm:left", "implant:arm:left"]),
        (PENDRAGON, "mortally wounded", ["mortal"]),
    ],
)
def test_conditions_are_recognised_as_players_write_them(game, cell, names):
    fighter = fighter_with(cell, game)
    assert ([condition.name for condition in fighter.conditions], fighter.unsettled) == (names, ())


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        ("Leg Wound", ("leg_wound:left", "leg_wound:right")),
        ("Hand Injury (Right)", tuple(f"hand_injury:right:{n}" for n in range(1, 6))),
        ("Bitter Enmity", ("hates:attacker", "hates:leader", "hates:gang", "hates:house")),
        ("Chest Wound (healed)", ("chest_wound",)),
        ("Chest Wound (-2 T)", ("chest_wound",)),
        ("Spore Sickness", ()),
    ],
)
def test_a_doubtful_injury_is_left_for_the_player(text, candidates):
    fighter = fighter_with(text)
    assert (fighter.conditions, fighter.unsettled) == ((), (Unsettled(text, candidates),))


def test_a_column_of_skills_names_them_but_does_not_swallow_an_injury():
    fighter = fighter_with("Dodge, +1 WS, Leg Wound", heading="Skills")
    assert fighter.conditions == (Condition("skill", about="Dodge"), Condition("advance:ws"))
    assert [doubt.text for doubt in fighter.unsettled] == ["Leg Wound"]
