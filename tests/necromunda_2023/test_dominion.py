"""A whole Dominion campaign of random play."""

import os
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.urls import reverse

from campaign.models import Challenge, Fighter, Side, Territory
from league import challenges
from league.challenge_rules import ChallengeRules
from league.rounds import start_round
from league.seasons import end_season, loose_end_keys, loose_ends
from league.triumphs import races
from recovery.captives.rescue_chances import still_to_rescue
from recovery.models import Step
from rulesets.necromunda_2023 import RULESET
from tests.autoplay import Autoplayer
from tests.cast import Group, client_for
from tests.soundness import assert_sound_and_portable


class Dominion(Autoplayer):
    factions, casualties, mistakes = RULESET.founding.factions, 0.4, 0.25

    def equip(self, warband):
        """Each gang starts with only its Settlement."""

    def conquer(self, loser, taker):
        """Territories change hands only as stakes."""

    def open(self, opener, warbands, *, briefed):
        return challenges.play_challenge(actor=opener, challenge=self.due, briefed=briefed)

    def cycle(self, number):
        group = self.group
        start_round(
            actor=group.organiser,
            number=number,
            last_day=group.campaign.today + timedelta(6),
            pairs=[],
        )
        for challenger, _ in ChallengeRules(group.campaign).order:
            rival = self.random.choice([other for other in self.warbands if other != challenger])
            stakes = ChallengeRules(group.campaign).stakes(challenger, rival)
            self.challenge(challenger, rival, stake=self.random.choice(stakes or [None]))
            for captive in Fighter.objects.filter(status="captured").order_by("pk"):
                if still_to_rescue(RULESET, captive.warband, captive.captor):
                    self.challenge(captive.warband, captive.captor, rescue=True)
            self.check_territories()
        for warband in self.warbands:
            self.answer_all(warband)

    def challenge(self, challenger, rival, **terms):
        ours, theirs = map(self.group.player_of, (challenger, rival))
        self.due = challenges.make_challenge(
            actor=ours, challenger=challenger, rival=rival, **terms
        )
        if self.chance(0.15):
            challenges.decline_challenge(actor=theirs, challenge=self.due)
            self.did["declined"] += 1
        else:
            challenges.accept_challenge(actor=theirs, challenge=self.due)
            self.evening(challenger, rival)

    def check_territories(self):
        """The page shows each of the 18 in one place, which is the gang whose rules have it."""
        page = client_for(self.group.owner).get(
            reverse("challenges", args=[self.group.campaign_id])
        )
        places = [(None, page.context["unclaimed"]), *page.context["holdings"]]
        keys = [land["row"].key for _, lands in places for land in lands]
        assert len(keys) == len(set(keys)) == 18
        for warband, lands in places[1:]:
            held = self.group.value(warband.name).territories
            assert {own.key for own in held if own.name != "Settlement"} == {
                land["row"].key for land in lands
            }


@pytest.mark.slow
def test_six_gangs_play_a_whole_dominion_campaign(db):
    player = Dominion(group := Group(RULESET.id), seed=os.environ.get("AFTERMATH_TEST_DICE") or 1)
    player.gather(6)
    with player.seeded_dice(), patch("league.phases.throw", player.throw):
        for number in range(1, 8):
            player.cycle(number)
    assert {warband.faction for warband in player.warbands} == set(player.factions)
    assert not Side.objects.filter(finished=False).exists()
    assert not Step.objects.filter(done=False).exists()
    assert not any(challenge.waits for challenge in Challenge.objects.all())
    assert not any("fate" in fighter.tracks for fighter in Fighter.objects.filter(status="active"))
    assert Territory.objects.filter(name="Settlement", lost=False).count() == 6
    assert {"declined", "correction", "rewind"} <= player.did.keys()
    rules = {step.rule for step in Step.objects.all()}
    assert {"escape", "escort", "advance", "rolled_advance", "trade", "income"} <= rules
    end_season(actor=group.organiser, shown=loose_end_keys(*loose_ends(group.campaign)))
    assert all(race.holders for race in races(group.campaign))
    assert_sound_and_portable(group.campaign)
