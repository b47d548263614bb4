"""Voiding entries of version 1, which hold neither musters nor outcomes."""

from contextlib import suppress

import msgspec
import pytest

from campaign.errors import Refused
from campaign.journal.rewind import plan_rewind
from campaign.journal.undoing import Undoing
from campaign.models import Entry, Side, id_of
from recovery.models import Step
from recovery.wizard.step_outcomes import replayed_outcomes
from rulesets.core.outcomes import Outcome
from tests.moves import void
from tests.stored.playing import restored
from tests.stored.test_battles import and_then_back, groups


@pytest.mark.slow
@pytest.mark.parametrize("name", ["v1/corrections", "v1/grimdark-and-pendragon"])
def test_a_step_that_is_cut_short_has_the_outcome_of_its_remaining_answers(name, new_group):
    changed = 0
    for group in groups(name):
        for step in Step.objects.filter(campaign=group.campaign_id, done=True):
            answers = list(step.answers.order_by("position"))
            if len(answers) < 2 or not answers[-1].faces:
                continue
            with and_then_back(), suppress(Refused):
                void(group, answers[-1].entry)
                standing = list(Step.objects.filter(pk=step.pk, done=False))
                for now, outcome in replayed_outcomes(group.campaign, standing):
                    assert msgspec.convert(now.outcome, Outcome) == outcome
                    changed += now.outcome != step.outcome
    assert changed


def test_a_confirmed_report_rests_on_the_hiring_of_everyone_in_its_muster(db):
    restored("v1/grimdark-and-pendragon")
    side = Side.objects.filter(finished=True).earliest("pk")
    confirmation = Entry.objects.filter(battle=side.battle, action="confirm").earliest("pk")
    side = side.battle.sides.get(warband=id_of(side.campaign_id, confirmation.data.warband))
    hires = Entry.objects.filter(campaign=side.campaign_id, action="hire")
    hires = [hire for hire in hires if hire.data.changes[0].key in side.muster.fit]
    assert hires
    for hire in hires:
        undoing = Undoing(side.campaign)
        undoing.void(hire.data)
        assert undoing.takes_along(confirmation.data)
        with pytest.raises(Refused, match="has been played since"):
            plan_rewind(side.campaign, hire)
