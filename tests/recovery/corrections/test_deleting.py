"""Deleting a battle that never happened."""

import pytest
from django.urls import reverse

from campaign.models import Battle, Void
from recovery.battles.conquests import claim_conquest
from recovery.battles.disbanding import disband
from recovery.battles.rescues import confirm_rescue
from recovery.captives.offers import accept_offer
from recovery.corrections.deleting import delete_battle
from recovery.models import Deal
from tests.cast import again, client_for
from tests.moves import (
    CAPTURED,
    DEAD,
    OUT,
    capture,
    correct,
    lands,
    offer,
    preview,
    refused,
    spend_all,
    state,
    void,
    waiting,
)
from tests.page_text import text_of, visit


def delete(group, battle, **more):
    return delete_battle(actor=group.organiser, battle=battle, reason="Never played", **more)


@pytest.fixture
def mistake(new_group):
    """Rats lose Holestead, Tam dies, Wick and Rook are swapped, and Pip is held."""
    group = new_group("necromunda")
    holestead, _ = lands(group, "Holestead", "Water Still")
    group.before = state(group)
    battle = group.battle(Tam=OUT, Wick=OUT, Pip=OUT, Rook=OUT)
    claim_conquest(
        actor=group.owner,
        battle=battle,
        loser=group.ours,
        territory=holestead.key,
        taker=group.theirs,
    )
    group.roll("Tam", *DEAD)
    for name in ("Wick", "Pip", "Rook"):
        group.roll(name, *CAPTURED)
    group.finish()
    return group


@pytest.mark.parametrize("first", ["nothing", "a void", "a correction", "a ransom"])
def test_it_leaves_the_campaign_as_if_it_had_not_been_played(mistake, first):
    if first == "a void":
        void(mistake, mistake.latest)
    elif first == "a correction":
        correct(mistake, "Rook", {"hits": 3})
    elif first == "a ransom":
        accept_offer(actor=mistake.owner, offer=offer(mistake, mistake.theirs, 70, "Pip"))
    delete(mistake, mistake.latest)
    assert (state(mistake), Battle.objects.count()) == (mistake.before, 0)
    assert waiting(mistake.owner) == []


def test_the_page_previews_it_and_the_players_are_told_the_same(mistake):
    battle, client = mistake.latest, client_for(mistake.organiser)
    url = reverse("delete_battle", args=[battle.pk])
    assert url in client.get(battle.get_absolute_url()).text
    assert visit(mistake.owner, "delete_battle", battle.pk).status_code == 403
    page = client.get(url)
    changes = page.context["preview"].changes
    assert {"Tam is back", "Pip is back", "Rats now has Holestead"} <= set(changes)
    data = {"reason": "Never played", "seen": page.context["preview"].digest, "token": "t"}
    for said in ("Deleted Rats v Crows", "Already done"):
        assert said in text_of(client.post(url, data, follow=True))
    assert waiting(mistake.rival, "notice")[0].endswith(". ".join(["Rats v Crows", *changes]))
    for name in ("campaign", "battles", "journal", "rolls", "desk"):
        assert visit(mistake.organiser, name, mistake.campaign_id).status_code == 200


def test_later_battles_stand_and_spent_money_is_named(mistake):
    battle = mistake.latest
    mistake.battle()
    mistake.finish()
    spend_all(mistake, mistake.theirs)
    assert any("Crows has spent" in change for change in preview(delete, mistake, battle).changes)
    delete(mistake, battle)
    assert not Void.objects.exclude(entry__battle=battle).exists()
    assert (mistake["Tam"].status, again(mistake.side(mistake.ours)).finished) == ("active", True)
    with refused(mistake, "no longer part"):
        delete(mistake, battle)


def test_one_who_was_rescued_in_it_is_a_captive_again(gangs):
    capture(gangs, "Tam")
    before, battle = state(gangs), gangs.battle()
    confirm_rescue(actor=gangs.rival, captive=gangs["Tam"], battle=battle)
    delete(gangs, battle)
    assert state(gangs) == before


def test_a_deal_that_it_was_to_settle_waits_for_the_next_mission(grimdark):
    capture(grimdark, "Tam")
    accept_offer(actor=grimdark.owner, offer=offer(grimdark, grimdark.theirs, 70))
    delete(grimdark, grimdark.battle())
    assert grimdark.battle() == Deal.objects.get(ended=False).battle


def test_a_warband_that_has_disbanded_since_is_no_obstacle(mistake):
    disband(actor=mistake.rival, warband=mistake.theirs)
    delete(mistake, mistake.latest)
    assert mistake["Tam"].status == "active"
