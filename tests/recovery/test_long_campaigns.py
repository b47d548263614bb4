"""The fixture verifies each journal at the end."""

import os

import pytest

from campaign.models import Side
from recovery.models import Step
from rulesets import RULESETS
from tests.autoplay import Autoplayer
from tests.bands import Bands
from tests.moves import teach
from tests.soundness import assert_sound_and_portable

EXPECTED = {
    "necromunda": {"injury", "advances", "old_wounds", "ransom", "dispose", "release"},
    "grimdark": {"recovery", "surgery", "ransom", "mission", "dispose"},
    "pendragon": {"first_aid", "con", "chirurgery", "service", "calendar"},
    "mordheim": {"injury", "advance", "group_advance", "sell_wyrdstone", "search", "another"},
}
BATTLES = {"mordheim": 30, "necromunda_2023": 20}
"""Fewer battles, for a game of which another test plays a whole season."""


@pytest.mark.slow
@pytest.mark.parametrize("system", RULESETS)
def test_eight_warbands_play_a_long_campaign(new_group, system):
    player = Autoplayer(group := Bands(system), seed=1)
    player.campaign(warbands=8, battles=BATTLES.get(system, 100))
    group.assert_groups_alike(*player.warbands)
    assert EXPECTED.get(system, set()) | {"hire", "rewind"} <= player.did.keys()
    assert not Side.objects.filter(finished=False).exists()


@pytest.mark.slow
def test_ten_gangs_play_the_whole_evening_for_twelve_weeks(new_group):
    group = new_group("necromunda")
    teach(group, "Tam", "Fixer", "Inventor")
    teach(group, "Rook", "Medic", "Escape Artist")
    player = Autoplayer(group, seed=1)
    player.league(warbands=10, weeks=12)
    assert not Side.objects.filter(finished=False).exists()
    assert not Step.objects.filter(done=False).exists()
    assert player.did["battle"] == 60
    assert {"conquest", "bargain", "heir", "rewind"} <= player.did.keys()
    assert {"trade", "invent", "settlement"} <= {step.rule for step in Step.objects.all()}


@pytest.mark.slow
def test_the_eight_warbands_of_mordheim_play_for_twelve_weeks(db):
    class Checking(Autoplayer):
        factions, mistakes = RULESETS["mordheim"].founding.factions, 0.2

        def evening(self, *warbands):
            super().evening(*warbands)
            group.assert_groups_alike(*self.warbands)

    player = Checking(group := Bands("mordheim"), seed=os.environ.get("AFTERMATH_TEST_DICE") or 1)
    player.league(warbands=8, weeks=12)
    assert {warband.faction for warband in player.warbands} == set(player.factions)
    assert not Side.objects.filter(finished=False).exists()
    assert not Step.objects.filter(done=False).exists()
    wanted = {"correction", "rewind", "another", "buy", "bargain", "ransom", "dispose"}
    assert wanted | EXPECTED["mordheim"] <= player.did.keys()
    assert_sound_and_portable(group.campaign)
