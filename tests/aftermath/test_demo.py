"""Each game's demo.toml, and the reader that plays it."""

import msgspec
import pytest

from aftermath import demo
from aftermath.demo.group import Group
from aftermath.demo.script import Script
from campaign.models import Campaign, Roll, Side
from rulesets import RULESETS
from tests.cast import UserFactory

GANGS = """
title = "Two gangs"

[[warbands]]
name = "Rats"
player = "player1"
purse = 0
territories = ["Slag"]
fighters = [
  { name = "Ash", type = "Leader" },
  { name = "Tam", type = "Ganger", experience = 21, kit = ["Lasgun"] },
  { name = "Pup", type = "Juve", count = 2 },
]

[[warbands]]
name = "Crows"
player = "organiser"
purse = 0
fighters = [{ name = "Vex", type = "Leader" }]
"""


@pytest.fixture
def follow(new_group):
    def run(text):
        story = msgspec.toml.decode(text, type=Script)
        players = [UserFactory(username="player1")]
        group = Group(story.title, "necromunda", UserFactory(username="organiser"), players)
        group.follow(story)
        return group

    return run


@pytest.mark.slow
def test_every_game_has_a_campaign_in_mid_play_and_the_first_game_is_the_newest(new_group):
    demo.fill("a password")
    campaigns = Campaign.objects.order_by("-pk")
    assert [campaign.ruleset for campaign in campaigns] == list(RULESETS)
    for campaign in campaigns:
        sides = Side.objects.filter(battle__campaign=campaign)
        assert {side.finished for side in sides} == {True, False}


def test_rolls_between_battles_are_made_with_the_given_faces_and_then_the_apps(follow):
    group = follow(f"""{GANGS}
[[events]]
do = "between_battles"
warbands = ["Rats", "Crows"]
answers = [{{ fighter = "Ash", give = [[4]] }}]
""")
    assert group.fighter("Ash").experience == 64
    assert group.fighter("Vex").experience > 60
    assert group.warband("Rats").fighters.count() == 4


def test_a_warbands_own_step_is_answered_once_the_steps_before_it_are_played(follow):
    group = follow(f"""{GANGS}
[[events]]
do = "between_battles"
warbands = ["Rats", "Crows"]

[[events]]
do = "battle"
warbands = ["Rats", "Crows"]
answers = [{{ warband = "Rats", rule = "trade", give = [[3]] }}]
finish = false
""")
    roll = Roll.objects.get(rule="trade")
    assert (roll.warband, roll.fighter, roll.faces) == (group.warband("Rats"), None, [3])


def test_a_ware_that_the_armoury_lacks_is_named(follow):
    with pytest.raises(LookupError, match="no Lazgun"):
        follow("events = []" + GANGS.replace("Lasgun", "Lazgun"))
