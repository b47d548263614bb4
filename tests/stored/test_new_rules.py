"""What Necromunda has gained since release 0.1.0 waits for each campaign's organiser."""

import pytest
from django.urls import reverse

from campaign.journal import Actor
from campaign.models import Campaign, Member
from tests.aftermath.transfer.files import bring_in
from tests.cast import SWITCHES, again, client_for
from tests.moves import waiting
from tests.stored.playing import restored
from tests.stored.state import V1

NEWS = "can now play more of the rules"


@pytest.mark.parametrize("on", [True, False])
def test_they_are_off_until_its_organiser_decides(new_group, on):
    restored("v1/corrections")
    campaign = Campaign.objects.filter(ruleset="necromunda", archived=False).first()
    members = Member.objects.filter(campaign=campaign, removed=False).exclude(account=None)
    organiser, player = (
        Actor(members.filter(organiser=organises).first()) for organises in (True, False)
    )
    assert not any(campaign.rules[switch] for switch in SWITCHES)
    for who, told in ((organiser, True), (player, False)):
        assert (NEWS in " ".join(waiting(who, "notice"))) == told
        assert (NEWS in client_for(who).get(campaign.get_absolute_url()).text) == told
    url = reverse("new_rules", args=[campaign.pk])
    page = client_for(organiser).post(url, {"on": ""} if on else {}, follow=True)
    assert NEWS not in page.text
    assert {again(campaign).rules[switch] for switch in SWITCHES} == {on}
    assert bool(again(campaign).rules.table("skills_techno").rows) == on


def test_whoever_imports_such_a_campaign_is_told(stranger):
    importer = bring_in((V1 / "corrections" / "campaign-1.export").read_bytes(), stranger)
    assert NEWS in " ".join(waiting(Actor(importer), "notice"))
