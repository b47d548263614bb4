"""A Grimdark veteran may have an implant on record without the loss that it made good."""

from rulesets import RULESETS
from tests.rulesets.bench import ends, fighter, start

GAME = RULESETS["grimdark"]


def loses(part, *conditions):
    facts = {"fate": None, "injuries": [part]}
    return ends(start("grimdark", "recovery", fighter("grimdark", *conditions), facts), 10)


def test_a_bionic_leg_can_be_lost_like_flesh():
    for history in (["implant:leg:left"], ["lost_leg:left", "implant:leg:left"]):
        assert GAME.unfit(fighter("grimdark", *history)) == ""
        who = loses("leg:left", *history)
        assert (GAME.unfit(who), GAME.anatomy.shade(who, "leg:left")) == ("Lacks a leg", "missing")


def test_an_anti_grav_bionic_fields_a_fighter_with_no_legs():
    assert GAME.unfit(loses("leg:right", "lost_leg:left", "implant:antigrav")) == ""


def test_a_lung_implant_never_makes_a_third_lung():
    assert GAME.profile(fighter("grimdark", "implant:lung"))["actions"] == 2
    assert GAME.profile(loses("lung", "implant:lung"))["actions"] == 1
    assert GAME.profile(fighter("grimdark", "lost_lung", "implant:lung"))["actions"] == 2
