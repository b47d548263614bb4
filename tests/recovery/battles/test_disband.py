from campaign.services.warbands import adjust_credits
from recovery.battles.disbanding import disband
from recovery.captives import offers
from tests.moves import CAPTURED, OUT, buy, capture, last, offer, on_offer, refused, void, waiting


def test_a_disbanded_warband_frees_its_captives_and_does_nothing_more(group):
    capture(group, "Tam")
    disband(actor=group.rival, warband=group.theirs)
    assert group["Tam"].status == "active"
    with refused(group, "has been disbanded"):
        adjust_credits(actor=group.rival, warband=group.theirs, amount=1, reason="Found")
    with refused(group, "can no longer fight"):
        group.battle()


def test_disbanding_dodges_no_roll(group):
    group.battle(Tam=OUT)
    with refused(group, "still has rolls to make"):
        disband(actor=group.owner, warband=group.ours)


def test_its_offers_close_and_its_captured_fighters_can_be_sold(group):
    capture(group, "Tam")
    bid = offer(group, group.ours, 10)
    disband(actor=group.owner, warband=group.ours)
    assert waiting(group.rival) == []
    with refused(group, "Rats has been disbanded"):
        offers.accept_offer(actor=group.rival, offer=bid)
    assert on_offer(group, group.theirs) == ["Tam: Sell to the Guilders"]


def test_an_agreed_ransom_is_called_off(grimdark):
    capture(grimdark, "Tam")
    offers.accept_offer(actor=grimdark.owner, offer=offer(grimdark, grimdark.theirs, 70))
    disband(actor=grimdark.rival, warband=grimdark.theirs)
    assert (grimdark["Rats"].credits, grimdark["Tam"].status) == (500, "active")


def test_nobody_is_captured_by_a_warband_that_has_since_disbanded(gangs):
    gangs.battle(Tam=OUT)
    disband(actor=gangs.rival, warband=gangs.theirs)
    gangs.roll("Tam", *CAPTURED)
    assert gangs["Tam"].status == "active"
    assert "Goes free" in str(last(gangs, "roll"))


def test_a_dying_fighter_never_waits_for_a_disbanded_captor(grimdark):
    buy(grimdark, grimdark.theirs, "Brain", kind="brain")
    grimdark.battle(Tam={"dragged_off": True, "injuries": ["head"]})
    disband(actor=grimdark.rival, warband=grimdark.theirs)
    grimdark.roll("Tam", 10)
    grimdark.answer(grimdark.side(grimdark.ours), pick="none")
    assert (grimdark["Tam"].status, grimdark.side(grimdark.ours).finished) == ("dead", True)


def test_a_rewind_cannot_hand_a_disbanded_warband_anything_to_do(gangs):
    gangs.battle(Rook=OUT)
    gangs.roll("Rook", 2, 2)
    disband(actor=gangs.rival, warband=gangs.theirs)
    disbanding, roll = last(gangs), last(gangs, "roll")
    with refused(gangs, f"Crows has since been disbanded. Void entry {disbanding.number}"):
        void(gangs, roll)
    void(gangs, disbanding)
    void(gangs, roll)
    assert gangs.conditions("Rook") == []


def test_a_disbanded_warband_takes_no_late_casualty(gangs):
    gangs.battle(Rook=OUT)
    gangs.finish()
    disband(actor=gangs.rival, warband=gangs.theirs)
    with refused(gangs, "Crows has been disbanded"):
        gangs.mark("Moth", **OUT)
