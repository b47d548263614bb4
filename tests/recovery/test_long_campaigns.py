"""The fixture verifies each journal at the end."""

import pytest

from campaign.models import Side
from tests.autoplay import Autoplayer

EXPECTED = {
    "necromunda": {"injury", "advances", "old_wounds", "ransom", "dispose", "release"},
    "grimdark": {"recovery", "surgery", "ransom", "mission", "dispose"},
    "pendragon": {"first_aid", "con", "chirurgery", "service", "calendar"},
}


@pytest.mark.slow
@pytest.mark.parametrize("system", EXPECTED)
def test_eight_warbands_play_a_long_campaign(new_group, system):
    player = Autoplayer(new_group(system), seed=1)
    player.campaign(warbands=8, battles=100)
    assert EXPECTED[system] | {"hire", "rewind"} <= player.did.keys()
    assert not Side.objects.filter(finished=False).exists()
