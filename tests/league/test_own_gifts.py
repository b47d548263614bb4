from campaign.services.gifts import accept_gift, propose_gift
from campaign.services.warbands import found_warband
from tests.page_text import text_of, visit


def test_only_a_gift_between_two_gangs_of_one_player_is_flagged(gangs):
    mules = found_warband(actor=gangs.owner, name="Mules")
    for receiver, player in ((gangs.ours, gangs.owner), (gangs.theirs, gangs.rival)):
        gift = propose_gift(actor=gangs.owner, giver=mules, to=receiver, credits=400)
        accept_gift(actor=player, gift=gift)
    desk = text_of(visit(gangs.organiser, "desk", gangs.campaign_id))
    assert "Rats accepted 400 credits from Mules Gift to the same player" in desk
    assert "Crows accepted" not in desk
