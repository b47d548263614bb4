"""The ways with a captive that a game supplies, where the owner has no first refusal."""

from dataclasses import replace

import pytest
from django.urls import reverse

from recovery.captives import captors
from tests.cast import client_for
from tests.moves import CAPTURED, OUT, RECOVERS, capture, offer, on_offer, refused, stash
from tests.page_text import text_of, visit


@pytest.fixture
def unhindered(gangs, monkeypatch):
    game = gangs.campaign.game
    monkeypatch.setattr(
        type(game), "captives", replace(game.captives, first_refusal=None, swap=False)
    )
    return gangs


def talks(group, who):
    return text_of(client_for(who).get(reverse("talks", args=[group.theirs.pk, group.ours.pk])))


def test_a_way_opens_once_both_sides_have_rolled_and_talks_need_not_wait(unhindered):
    group = unhindered
    group.battle(Tam=OUT, Rook=OUT)
    group.roll("Tam", *CAPTURED)
    offer(group, group.theirs, 10)
    assert on_offer(group, group.theirs) == []
    page = talks(group, group.rival)
    assert "Crows cannot decide the fate of Tam until the injuries of Crows are settled" in page
    assert "swap" not in page
    group.roll("Rook", *RECOVERS)
    assert "Sell to the Guilders" in talks(group, group.rival)
    group.answer(group.theirs, 3, name="Tam", rule="sale")
    assert (group["Tam"].status, stash(group, "Crows")) == ("sold", ["Tam's gun"])


def test_nothing_speaks_of_a_buyer_or_a_final_price(unhindered):
    group = unhindered
    capture(group, "Tam")
    price = offer(group, group.theirs, 10, final=True)
    assert not price.final
    for who in (group.owner, group.rival, group.organiser):
        page = talks(group, who).lower()
        assert [
            word for word in ("final", "be sold", "swap", "end the talks") if word in page
        ] == []
    refusal = reverse("refuse_price", args=[group.theirs.pk, group.ours.pk, price.pk])
    assert client_for(group.owner).get(refusal).status_code == 404
    assert visit(group.organiser, "end_talks", group["Tam"].pk).status_code == 404
    with refused(group, "need not wait"):
        captors.end_talks(actor=group.organiser, captive=group["Tam"], reason="Slow")


def test_a_way_with_no_dice_warns_first_and_goes_into_the_career(grimdark):
    capture(grimdark, "Tam")
    slot = f"kill:{grimdark['Tam'].key}:"
    assert slot in visit(grimdark.rival, "captives", grimdark.theirs.pk).text
    page = visit(grimdark.rival, "between_battles", grimdark.theirs.pk, step=slot)
    assert "This kills Tam." in text_of(page)
    assert grimdark["Tam"].status == "captured"
    grimdark.answer(grimdark.theirs, name="Tam", rule="kill")
    assert "Killed by Crows" in text_of(visit(grimdark.owner, "fighter", grimdark["Tam"].pk))
