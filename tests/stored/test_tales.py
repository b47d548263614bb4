"""Steps whose notes are bare sentences are told with nothing said twice and nothing lost."""

import pytest

from campaign.models import Battle
from recovery.battles.summary import summarise
from recovery.wizard.loading import battle_board
from tests.stored.playing import restored

TOLD = {
    "v1/grimdark-and-pendragon": {
        "Doc is scarred on the right arm": ["Loses 1 Strength (now 4)", "Has 1 damage left"],
        "R4 awakens as a psyker and bears a grudge against B2": ["Taken down by B2"],
        "R3 is dead": ["Bravery a second time is fatal"],
        "Cador is dying": ["Survives the battle", "Dies on 9 Spring 485"],
    },
    "v2/corrections": {
        "Doc is scarred in the gut": ["Loses 1 Toughness (now 3)", "Has 2 damage left"],
        "Rob bears a grudge against Doc": [
            "Taken down by Doc",
            "Has 6 damage left",
            "Still unconscious",
        ],
        "Hob is left behind, and finds the way home": [],
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("site", TOLD)
def test_an_old_step_is_told_in_todays_words(site, db):
    restored(site)
    boards = (battle_board(battle.campaign, battle.pk) for battle in Battle.objects.all())
    told = {tale.headline: tale.details for board in boards for tale in summarise(board).tales}
    assert {headline: told[headline] for headline in TOLD[site]} == TOLD[site]
