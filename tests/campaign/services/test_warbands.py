from campaign.queries.roster_rows import Rosters
from campaign.services import handing_over, warbands
from campaign.services.fighters import dismiss
from tests.moves import capture, last, refused, waiting


def test_a_gang_starts_with_a_thousand_credits(group):
    assert warbands.found_warband(actor=group.owner, name="Newts").credits == 1000


def test_two_warbands_cannot_share_a_name(group):
    with refused(group, "already has a gang called"):
        warbands.found_warband(actor=group.rival, name="rats")
    with refused(group, "already has a gang called"):
        warbands.edit_warband(actor=group.rival, warband=group.theirs, name="Rats", faction="")


def test_an_edit_is_recorded_with_before_and_after(group):
    warbands.edit_warband(actor=group.owner, warband=group.ours, name="Rats", faction="Cawdor")
    assert str(last(group)) == "Edited Rats: House from Orlock to Cawdor"


def test_the_organiser_keeps_a_warband_and_hands_it_over(group):
    with refused(group, "Only an organiser"):
        warbands.found_warband(actor=group.owner, name="Kept", owned=False)
    kept = warbands.found_warband(actor=group.organiser, name="Kept", owned=False)
    handing_over.hand_over(actor=group.organiser, warband=kept, member=group.rival.member)
    warbands.adjust_credits(actor=group.rival, warband=kept, amount=-1, reason="A drink")
    assert group["Kept"].credits == 999


def test_a_purse_never_goes_below_zero(group):
    with refused(group, "has 500 credits, and this takes 501"):
        warbands.adjust_credits(actor=group.owner, warband=group.ours, amount=-501, reason="Debt")


def test_a_player_acts_only_for_their_own(group):
    with refused(group, "Only the player of Rats"):
        warbands.adjust_credits(actor=group.rival, warband=group.ours, amount=-1, reason="Mine")


def test_an_organiser_acting_for_a_player_is_flagged_and_the_player_told(group):
    warbands.adjust_credits(actor=group.organiser, warband=group.ours, amount=9, reason="Prize")
    assert last(group).data.flags == ["behalf", "by_hand"]
    assert waiting(group.owner, "notice") == [f"{group.organiser.member} acted for Rats"]


def vacant(group, name):
    found = warbands.vacancy(Rosters(group.campaign, [group[name]]), group[name])
    return found.post if found else ""


def test_a_lost_leader_needs_a_successor_and_an_absent_one_a_deputy(group):
    assert vacant(group, "Rats") == ""
    capture(group, "Ash")
    assert vacant(group, "Rats") == "deputy"
    with refused(group, "Ash is not with Rats"):
        warbands.appoint(actor=group.owner, fighter=group["Ash"], post="deputy")
    warbands.appoint(actor=group.owner, fighter=group["Tam"], post="deputy")
    assert vacant(group, "Rats") == ""

    dismiss(actor=group.rival, fighter=group["Vex"])
    assert vacant(group, "Crows") == "leader"
    warbands.appoint(actor=group.rival, fighter=group["Rook"], post="leader")
    assert group["Crows"].leader == group["Rook"]
