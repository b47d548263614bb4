import pytest

from campaign.errors import Refused, Repeated
from campaign.journal import Actor
from campaign.models import Campaign
from campaign.services import campaigns, leaving, members
from campaign.services.house_rules import change_tables
from campaign.services.warbands import adjust_credits
from tests.cast import UserFactory, again
from tests.moves import last, refused, waiting


def test_the_founder_organises_and_a_double_tap_makes_one_campaign(new_group):
    form = {"user": UserFactory(), "name": "Hive", "ruleset": "necromunda", "token": "t"}
    assert campaigns.create_campaign(**form).organiser
    with pytest.raises(Repeated, match="Started the campaign Hive"):
        campaigns.create_campaign(**form)
    assert Campaign.objects.count() == 1


def test_an_archived_campaign_is_read_only_until_reopened(group, stranger):
    campaigns.set_archived(actor=group.organiser, archived=True)
    with refused(group, "archived"):
        adjust_credits(actor=group.owner, warband=group.ours, amount=5, reason="Found")
    with refused(group, "archived"):
        members.join(user=stranger, invitation=group.campaign.invitation)
    campaigns.set_archived(actor=group.organiser, archived=False)
    adjust_credits(actor=group.owner, warband=group.ours, amount=5, reason="Found")
    assert group["Rats"].credits == 505


def test_everyone_is_told_what_changed_in_the_house_rules(group):
    campaigns.change_settings(
        actor=group.organiser, name="The Sump", table_dice=True, settings={"income": False}
    )
    assert "Collect income: on to off" in str(last(group))
    assert "changed the house rules" in waiting(group.rival, "notice")[0]


def test_only_an_organiser_runs_the_campaign(group):
    player, other = group.owner, group.rival.member
    for action in (
        lambda: campaigns.set_archived(actor=player, archived=True),
        lambda: campaigns.set_link(actor=player, which="invitation", on=False),
        lambda: campaigns.change_settings(actor=player, name="X", table_dice=True, settings={}),
        lambda: change_tables(actor=player, tables={}),
        lambda: members.set_organiser(actor=player, member=other, organiser=True),
        lambda: leaving.remove_member(actor=player, member=other),
    ):
        with refused(group, "Only an organiser"):
            action()


def test_a_revoked_invitation_lets_nobody_in(group, stranger):
    invitation = group.campaign.invitation
    campaigns.set_link(actor=group.organiser, which="invitation", on=True)
    with refused(group, "revoked"):
        members.join(user=stranger, invitation=invitation)


def test_joining_twice_gives_one_seat(group):
    member = members.join(user=group.owner.member.account, invitation=group.campaign.invitation)
    assert member == group.owner.member


def test_a_removed_member_cannot_act_and_their_warband_stays(group):
    leaving.remove_member(actor=group.organiser, member=group.owner.member)
    with refused(group, "no longer in this campaign"):
        adjust_credits(actor=group.owner, warband=group.ours, amount=5, reason="Found")
    assert len(group.value("Rats").members) == 4
    assert group.campaign.invitation is None


def test_a_campaign_always_has_an_organiser(group):
    first = group.organiser.member
    with refused(group, "needs an organiser"):
        members.set_organiser(actor=group.organiser, member=first, organiser=False)
    with pytest.raises(Refused, match="needs an organiser"):
        leaving.forget_account(first.account)
    members.set_organiser(actor=group.organiser, member=group.owner.member, organiser=True)
    leaving.remove_member(actor=Actor(group.owner.member), member=first)
    assert again(first).removed
