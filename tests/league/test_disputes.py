"""A result is marked until it is agreed, and the organiser settles what is not."""

import pytest
from django.urls import reverse

from campaign.services.campaigns import set_link
from league.desk import desk_of
from league.seasons import loose_ends
from league.standings import standings
from recovery.battles import opening, reports
from recovery.battles.disbanding import disband
from recovery.battles.taking_part import decline_battle, join_battle
from recovery.corrections.deleting import delete_battle
from tests.cast import again, client_for
from tests.forms import confirmed
from tests.league.club import claim, newcomer, start, table
from tests.moves import refused, waiting
from tests.page_text import text_of, visit


def page(group, name):
    return text_of(visit(group.organiser, name, group.campaign_id))


def rule(group, name, side):
    confirmed(client_for(group.organiser), reverse(name, args=[side.pk]), {})


def unsettled(group):
    return [(str(listing.side), listing.disputed) for listing in desk_of(group.campaign).unsettled]


@pytest.mark.parametrize("who", ["rival", "organiser"])
def test_a_result_is_provisional_everywhere_until_the_other_side_is_joined(gangs, client, who):
    start(gangs)
    side = claim(gangs)
    gangs.finish(gangs.ours)
    set_link(actor=gangs.organiser, which="public_link", on=True)
    code, battle = gangs.campaign.public_link, gangs.latest.pk

    def pages():
        return [
            *(page(gangs, name) for name in ("campaign", "battles", "digest", "end_season")),
            text_of(visit(gangs.owner, "round", gangs.campaign.round_id)),
            text_of(client.get(reverse("public", args=[code]))),
            text_of(client.get(reverse("public_battle", args=[code, battle]))),
        ]

    def as_json():
        front = client.get(reverse("public_json", args=[code])).json()
        own = client.get(reverse("public_battle_json", args=[code, battle])).json()
        results = (own, front["battles"][0], front["round"]["fixtures"][0])
        return (
            {(result["result"], result["provisional"]) for result in results},
            [(e["provisional_results"], e["provisional_points"]) for e in front["standings"]],
        )

    assert all("Rats won (provisional)" in page for page in pages())
    assert "1 result and 3 points provisional" in page(gangs, "campaign")
    assert "; 1 result provisional" in page(gangs, "digest")
    assert as_json() == ({("Rats won", True)}, [(1, 3), (1, 0)])
    assert unsettled(gangs) == [("Crows", False)]

    join_battle(actor=getattr(gangs, who), side=side)
    assert not any("(provisional)" in page or "points provisional" in page for page in pages())
    assert as_json() == ({("Rats won", False)}, [(0, 0), (0, 0)])
    assert unsettled(gangs) == []


def test_a_battle_with_no_result_or_only_a_guest_is_in_no_doubt(gangs):
    opening.open_battle(actor=gangs.rival, warbands=[gangs.theirs, newcomer(gangs, "Eels")])
    gangs.battle(gangs.ours)
    assert unsettled(gangs) == []
    assert "provisional" not in page(gangs, "campaign")


def test_the_organiser_is_told_of_a_dispute_and_rules_that_they_played(gangs):
    decline_battle(actor=gangs.rival, side=(side := claim(gangs)))
    assert waiting(gangs.organiser, "notice") == [
        "Crows says that it did not play in Rats v Crows. Settle it"
    ]
    assert "Rats v Crows Disputed" in page(gangs, "desk")
    assert all("Rats won (disputed)" in page(gangs, name) for name in ("battles", "digest"))
    rule(gangs, "played", side)
    assert table(gangs) == [("Rats", 1, 1, 0, 0, 3), ("Crows", 1, 0, 0, 1, 0)]
    assert (unsettled(gangs), waiting(gangs.organiser, "notice")) == ([], [])
    for player in (gangs.owner, gangs.rival):
        assert "Crows played after all" in waiting(player, "notice")
    with refused(gangs, "already answered"):
        decline_battle(actor=gangs.rival, side=side)


@pytest.mark.parametrize("winner", ["Rats", "Crows"])
def test_the_organiser_rules_that_they_did_not_play(gangs, winner):
    decline_battle(actor=gangs.rival, side=(side := claim(gangs, winner=gangs[winner])))
    assert unsettled(gangs) == [("Crows", True)]
    with refused(gangs, "already answered"):
        decline_battle(actor=gangs.rival, side=side)
    rule(gangs, "did_not_play", side)
    assert (unsettled(gangs), waiting(gangs.organiser, "notice")) == ([], [])
    assert "disputed" not in page(gangs, "battles")
    assert [row[1] for row in table(gangs)] == [0, 0]
    news = f"{gangs.organiser.member} ruled that Crows did not play in Rats v Crows"
    assert all(news in waiting(player, "notice") for player in (gangs.owner, gangs.rival))
    with refused(gangs, "already answered"):
        decline_battle(actor=gangs.organiser, side=side)
    join_battle(actor=gangs.rival, side=side)
    assert (table(gangs)[0][:3], again(side).finished) == ((winner, 1, 1), False)


def test_an_organisers_own_word_is_no_dispute(gangs):
    rule(gangs, "did_not_play", claim(gangs))
    assert unsettled(gangs) == []


def test_leaving_just_before_the_result_is_given_is_a_dispute_too(gangs):
    gangs.latest = opening.open_battle(actor=gangs.owner, warbands=[gangs.ours, gangs.theirs])
    decline_battle(actor=gangs.rival, side=gangs.side(gangs.theirs))
    assert unsettled(gangs) == []
    reports.record_result(actor=gangs.owner, battle=gangs.latest, winners=[gangs.ours.key])
    assert unsettled(gangs) == [("Crows", True)]


def test_where_two_others_remain_their_result_counts_provisionally(gangs):
    eels = newcomer(gangs, "Eels")
    side = claim(gangs, eels)
    join_battle(actor=gangs.player_of(eels), side=gangs.side(eels))
    decline_battle(actor=gangs.rival, side=side)
    assert standings(gangs.campaign)[0].provisional_points == 3
    rule(gangs, "did_not_play", side)
    assert (table(gangs)[0][-1], standings(gangs.campaign)[0].provisional_points) == (3, 0)


def test_a_dispute_is_not_ended_by_disbanding_and_is_a_loose_end_of_the_season(gangs):
    side = claim(gangs)
    gangs.finish(gangs.ours)
    decline_battle(actor=gangs.rival, side=side)
    with refused(gangs, "must first rule on whether Crows played"):
        disband(actor=gangs.rival, warband=gangs.theirs)
    assert [unsettled.battle for unsettled in loose_ends(gangs.campaign)[0]] == [gangs.latest]
    rule(gangs, "did_not_play", side)
    assert loose_ends(gangs.campaign)[0] == []
    delete_battle(actor=gangs.organiser, battle=gangs.latest, reason="It never was")
    disband(actor=gangs.rival, warband=gangs.theirs)
