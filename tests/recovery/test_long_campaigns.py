"""The fixture verifies each journal at the end."""

import pytest

from campaign.models import Side
from recovery.models import Step
from rulesets import RULESETS
from tests.autoplay import Autoplayer
from tests.moves import teach

EXPECTED = {
    "necromunda": {"injury", "advances", "old_wounds", "ransom", "dispose", "release"},
    "grimdark": {"recovery", "surgery", "ransom", "mission", "dispose"},
    "pendragon": {"first_aid", "con", "chirurgery", "service", "calendar"},
}


@pytest.mark.slow
@pytest.mark.parametrize("system", RULESETS)
def test_eight_warbands_play_a_long_campaign(new_group, system):
    player = Autoplayer(new_group(system), seed=1)
    player.campaign(warbands=8, battles=100)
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
