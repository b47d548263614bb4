"""Whatever is voided in a long campaign, it can be played on."""

from contextlib import suppress

import pytest

from campaign.errors import Refused
from campaign.models import Side
from recovery.battles.reports import record_result
from recovery.models import Step
from rulesets import RULESETS
from tests.autoplay import Autoplayer
from tests.moves import entries, void


class Bloody(Autoplayer):
    casualties = 0.7


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", RULESETS)
def test_a_campaign_plays_on_after_any_entry_is_voided(new_group, system, seed):
    player = Bloody(group := new_group(system), seed)
    player.campaign(warbands=2, battles=0)
    start = group.campaign.head
    with player.seeded_dice():
        for _ in range(3):
            player.evening()
            player.evening()
            with suppress(Refused):
                void(group, player.random.choice(entries(group)[start:]))
            # Battles that bind come first: a voided joining has to wait for them.
            for side in Side.objects.filter(finished=False).order_by("-state", "pk"):
                if not side.battle.over:
                    record_result(actor=group.organiser, battle=side.battle, winners=[])
                player.play_out([side])
    assert not Step.objects.filter(done=False, chooser=None).exclude(side=None).exists()
