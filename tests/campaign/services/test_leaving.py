from django.urls import reverse

from campaign.models import Member
from campaign.services.campaigns import set_archived
from campaign.services.leaving import leave, mend_if_abandoned
from campaign.services.members import join, seat, set_organiser
from tests.cast import again, client_for
from tests.moves import OUT, refused, waiting
from tests.page_text import text_of, visit


def test_a_player_leaves_and_an_invitation_brings_them_back_to_their_gang(gangs):
    gangs.battle(Tam=OUT)
    link, player = reverse("leave", args=[gangs.campaign_id]), gangs.owner.member
    assert link in visit(gangs.owner, "members", gangs.campaign_id).text

    assert "You have left" in client_for(gangs.owner).post(link, follow=True).text

    assert visit(gangs.owner, "campaign", gangs.campaign_id).status_code == 404
    assert f"{player} left the campaign" in waiting(gangs.organiser, "notice")
    assert waiting(gangs.organiser) == ["Roll for Rats v Crows"]
    assert join(user=player.account, invitation=gangs.campaign.invitation) == gangs["Rats"].owner


def test_the_last_organiser_must_make_another_first(group):
    assert "needs an organiser" in visit(group.organiser, "leave", group.campaign_id).text
    with refused(group, "needs an organiser"):
        leave(actor=group.organiser)

    set_organiser(actor=group.organiser, member=group.owner.member, organiser=True)
    leave(actor=group.organiser)
    assert not again(group.organiser.member).organiser
    assert not group.campaign.archived


def test_the_last_member_is_warned_and_shuts_the_campaign(group):
    leave(actor=group.owner)
    leave(actor=group.rival)
    assert "archived for good" in visit(group.organiser, "leave", group.campaign_id).text

    leave(actor=group.organiser)

    assert (group.campaign.archived, group.campaign.invitation) == (True, None)


def test_an_archived_campaign_shows_no_invitation_and_can_be_left(group):
    set_archived(actor=group.organiser, archived=True)

    page = visit(group.organiser, "members", group.campaign_id)
    assert group.campaign.invitation not in page.text
    assert "Nobody can join" in text_of(page)
    set_organiser(actor=group.organiser, member=group.owner.member, organiser=True)
    leave(actor=group.organiser)
    assert again(group.organiser.member).removed


def test_a_stored_campaign_that_lost_its_organiser_gets_one_or_is_shut(group):
    seat(group.organiser.member, None)
    mend_if_abandoned(group.campaign)
    assert again(group.owner.member).organiser
    assert not group.campaign.archived

    for member in Member.objects.all():
        seat(member, None)
    mend_if_abandoned(group.campaign)
    assert (group.campaign.archived, group.campaign.invitation) == (True, None)
