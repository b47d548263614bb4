"""Challenges in any game that switches them on, and the phases of a season."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from campaign.errors import Refused
from campaign.journal import Actor
from campaign.models import Entry, Territory
from campaign.services.campaigns import set_link
from campaign.services.founding import take_back
from campaign.services.territories import add_territory, give_up_territory
from league import challenges
from league.owed import described, owed_in
from league.rounds import end_round
from league.seasons import end_season
from league.triumphs import races
from recovery.battles.disbanding import disband
from recovery.battles.opening import call_off
from recovery.battles.reports import record_result
from recovery.battles.taking_part import decline_battle
from recovery.corrections.voiding import void
from rulesets.necromunda_2023.territories import FAVOURS
from tests.cast import again, client_for
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, Hive, boss, one
from tests.page_text import text_of


def inbox(group, actor):
    turns = owed_in([group.campaign.stamp])[group.campaign_id]
    return [
        request.text
        for request in described([turn for turn in turns if turn.member == actor.member.pk])
    ]


@pytest.mark.parametrize("game", ["necromunda", "grimdark", "mordheim"])
def test_a_game_has_challenges_once_they_are_switched_on(new_group, game):
    def terms(group):
        return {"actor": group.owner, "challenger": group.ours, "rival": group.theirs}

    with pytest.raises(Refused, match="has no challenges"):
        challenges.make_challenge(**terms(new_group(game)))
    group = new_group(game, {"challenges": True})
    challenge = challenges.make_challenge(**terms(group), date=group.campaign.today + timedelta(3))
    assert inbox(group, group.rival)[0].startswith("Rats challenges Crows, on ")
    with pytest.raises(Refused, match="not one to be played"):
        challenges.play_challenge(actor=group.owner, challenge=challenge, briefed=False)
    challenges.accept_challenge(actor=group.rival, challenge=challenge)
    assert "About to play" in text_of(client_for(group.owner).get("/"))
    first, second = (
        challenges.play_challenge(actor=actor, challenge=challenge, briefed=False)
        for actor in (group.owner, group.rival)
    )
    assert first == second
    assert "Being played" in text_of(
        client_for(group.owner).get(reverse("challenges", args=[group.campaign_id]))
    )


def test_in_the_1995_game_the_winner_works_the_stake_and_declining_costs_nothing(new_group):
    group = new_group("necromunda", {"challenges": True})
    land = add_territory(actor=group.rival, warband=group.theirs, name="Slag")
    terms = {"actor": group.owner, "challenger": group.ours, "rival": group.theirs, "stake": land}
    challenges.decline_challenge(actor=group.rival, challenge=challenges.make_challenge(**terms))
    assert again(land).holder == group.theirs
    challenges.accept_challenge(
        actor=group.rival, challenge=(challenge := challenges.make_challenge(**terms))
    )
    group.latest = challenges.play_challenge(actor=group.owner, challenge=challenge, briefed=False)
    record_result(actor=group.owner, battle=group.latest, winners=[group.ours.key])
    group.finish(group.ours, group.theirs)
    assert again(land).holder == group.ours
    assert "Slag" in text_of(client_for(group.owner).get(group.side(group.ours).get_absolute_url()))


@pytest.fixture
def hive(new_group):
    hive = Hive()
    hive.gang(boss(), one("Tam", "Gunner"))
    hive.foes()
    return hive


def stakes(hive, by=None):
    by = by or hive.ours
    page = hive.client(by).get(
        reverse("new_challenge", args=[by.pk, (hive.theirs if by == hive.ours else hive.ours).pk])
    )
    field = page.context["form"].fields.get("stake")
    return [strip_tags(label.partition("<br>")[0]) for _, label in field.choices] if field else []


def test_the_stake_follows_the_result_until_the_battle_is_called_off(hive):
    land = hive.unclaimed("Tunnels")
    hive.meet_for(challenge := hive.challenge(land))
    for winners, holder in (
        (hive.ours.key, hive.ours),
        (hive.theirs.key, hive.theirs),
        ("", None),
        (hive.ours.key, hive.ours),
    ):
        hive.post("result", hive.latest, winners=winners)
        assert again(land).holder == holder
    assert "Rats takes Tunnels" in text_of(hive.client().get(hive.latest.get_absolute_url()))
    call_off(actor=hive.owner, battle=hive.latest)
    assert (again(land).holder, again(challenge).waits) == (None, True)


def test_the_stake_goes_back_if_the_loser_did_not_play_or_the_result_is_voided(hive):
    land = add_territory(actor=hive.rival, warband=hive.theirs, name="Tunnels")
    hive.post("accept_challenge", challenge := hive.challenge(land), by=hive.theirs)
    hive.latest = challenges.play_challenge(actor=hive.owner, challenge=challenge, briefed=False)
    hive.report(won=True)
    void(
        actor=hive.organiser,
        subject=Entry.objects.filter(action="report").latest("pk"),
        reason="No",
    )
    assert again(land).holder == hive.theirs
    hive.report(won=True)
    decline_battle(actor=hive.rival, side=hive.side(hive.theirs))
    assert again(land).holder == hive.theirs


def test_a_correction_leaves_alone_a_stake_that_has_changed_hands_since(hive):
    land, moles = hive.unclaimed("Tunnels"), hive.third_gang()
    hive.meet_for(hive.challenge(land))
    hive.report(won=True)
    hive.finish(hive.ours, hive.theirs)
    give_up_territory(actor=hive.owner, territory=land, to=moles)
    hive.correct_winner(hive.theirs)
    assert again(land).holder == moles


def test_a_territory_is_staked_once_and_cannot_be_given_away_meanwhile(hive):
    land, moles = (
        add_territory(actor=hive.rival, warband=hive.theirs, name="Tunnels"),
        hive.third_gang(),
    )
    challenge = hive.challenge(land)
    hive.post("give_up_territory", land, by=hive.theirs, to=moles.pk, refused="at stake")
    with pytest.raises(Refused, match="cannot be staked now"):
        challenges.make_challenge(
            actor=Actor(moles.owner), challenger=moles, rival=hive.theirs, stake=land
        )
    hive.post("withdraw_challenge", challenge)
    hive.post("give_up_territory", land, by=hive.theirs, to=moles.pk)


def test_a_gang_that_disbands_leaves_its_territories_unclaimed_and_no_challenge_waiting(hive):
    land = add_territory(actor=hive.rival, warband=hive.theirs, name="Tunnels")
    hive.challenge(land)
    disband(actor=hive.rival, warband=hive.theirs)
    page = hive.client().get(reverse("challenges", args=[hive.campaign_id]))
    assert (page.context["waiting"], [shown["row"] for shown in page.context["unclaimed"]]) == (
        [],
        [land],
    )


def test_the_first_round_draws_three_territories_each_beginning_with_the_houses_own(hive):
    hive.next_round()
    drawn = list(Territory.objects.filter(lost=True).order_by("pk"))
    assert len({land.name for land in drawn}) == len(drawn) == 6
    assert [FAVOURS[land.name] for land in drawn[:2]] == ["Orlock", "Escher"]
    hive.third_gang()
    client_for(hive.organiser).post(reverse("draw_territories", args=[hive.campaign_id]))
    drawn = list(Territory.objects.filter(lost=True))
    assert len(drawn) == 9
    assert "Goliath" in {FAVOURS[land.name] for land in drawn}


def test_declining_gives_up_the_stake_but_not_in_a_second_challenge(hive):
    hive.next_round()
    first, second = Territory.objects.filter(lost=True).order_by("pk")[:2]
    for land in (first, second):
        hive.post("decline_challenge", hive.challenge(land), by=hive.theirs)
    assert (again(first).holder, again(second).holder) == (hive.ours, None)


def test_a_gang_challenges_again_only_when_its_battles_are_played(hive):
    moles = hive.third_gang()
    first, second = hive.unclaimed("Tunnels"), hive.unclaimed("Wastes")
    hive.meet_for(hive.challenge(first))
    hive.challenge(second, to=moles, refused="once its battles have been played")
    hive.report()
    assert hive.challenge(second, to=moles).stake == second


def test_later_rounds_go_by_the_lowest_rating_and_going_out_of_turn_is_flagged(hive):
    hive.next_round()
    hive.next_round()
    assert hive.campaign.round.order == [hive.ours.key, hive.theirs.key]
    hive.challenge(Territory.objects.filter(lost=True).first(), by=hive.theirs)
    entry = Entry.objects.filter(action="challenge").latest("pk")
    assert (entry.data.flags, "Rats has the turn" in str(entry)) == (["limit"], True)


def test_occupation_is_for_the_unclaimed_and_takeover_for_the_rivals(hive):
    add_territory(actor=hive.rival, warband=hive.theirs, name="Rat Farm", income="10")
    hive.next_round()
    assert {label.endswith("(unclaimed)") for label in stakes(hive)} == {True}
    for _ in range(3):
        hive.next_round()
    hive.challenge(hive.land("Rat Farm"), refused="Nobody challenges in Downtime")
    hive.next_round()
    assert (stakes(hive), stakes(hive, hive.theirs)) == (["Rat Farm (Crows)"], [])
    assert hive.challenge(by=hive.theirs).stake is None


def test_downtime_ends_recovery_promotes_and_gives_credits_that_do_not_last(new_group):
    hive = Hive()
    ready = one("Pip", "Wrecker", tracks={"advances": 3})
    hive.gang(
        boss(),
        one("Tam", "Gunner", tracks={"misses": 1}),
        ready,
        one("Wick", "Greenhorn", tracks={"advances": 2}),
        credits=5,
    )
    for _ in range(3):
        hive.next_round()
    assert (hive.unfit("Tam"), hive.due_between()) == ("In recovery", [])
    hive.next_round()
    assert (hive.unfit("Tam"), hive.due_between()) == ("", ["Pip: Promotion"])
    hive.between("Arms_Master", "Promotion")
    assert (hive["Pip"].type, hive.worth("Pip"), hive.due_between()) == ("Arms Master", 55, [])
    hive.hire("Gunner")
    hive.buy("Tam", "Autogun", 15)
    take_back(actor=hive.owner, row=hive.item("Tam", "Autogun"))
    assert (hive["Rats"].credits, hive.counters()["allowance"]) == (5, 205)
    hive.hire("Lugger Servitor", refused="That costs 230 credits, and Rats has 210")
    hive.next_round()
    assert (hive["Rats"].credits, hive.counters()) == (5, {})


def test_triumphs_go_to_the_most_of_each_and_ties_share(hive):
    hive.meet_for(hive.challenge(hive.unclaimed("Tunnels")))
    hive.report(won=True, Tam=OUT, Nib="state=injured")
    hive.ends(f"2 1 {WIN}")
    hive.ends(f"6 {LOSS}", hive.theirs)
    assert {race.title: (race.holders, race.best) for race in races(hive.campaign)} == {
        "Dominator": ("Rats", 2),
        "Slaughterer": ("Crows", 1),
        "Creditor": ("Crows", 175 + 120),
        "Warmonger": ("Rats and Crows", 1),
        "Powerbroker": ("Rats", 4),
    }
    end_season(actor=hive.organiser, shown=set())
    assert "Warmonger Rats and Crows" in text_of(
        hive.client().get(reverse("season", args=[hive.campaign_id]))
    )


def test_nobody_challenges_between_the_rounds_of_a_season(hive):
    hive.next_round()
    end_round(actor=hive.organiser, round_=hive.campaign.round)
    hive.challenge(refused="between rounds")


def test_enemies_taken_out_are_the_higher_of_a_gangs_own_count_and_its_enemys_losses(hive):
    hive.fight(Vex="taken_out=3", Tam=OUT, Nib=OUT)
    hive.finish(hive.ours, hive.theirs)
    assert races(hive.campaign)[1].scores == [(hive.theirs, 3), (hive.ours, 1)]


def test_the_public_page_names_the_triumphs_but_not_a_gangs_wealth(hive, client):
    set_link(actor=hive.organiser, which="public_link", on=True)
    end_season(actor=hive.organiser, shown=set())
    code = hive.campaign.public_link
    assert "Creditor Crows Wealth Powerbroker" in text_of(
        client.get(reverse("public", args=[code]))
    )
    triumphs = client.get(reverse("public_json", args=[code])).json()["triumphs"]
    assert {"title": "Creditor", "holders": "Crows"} in triumphs


def test_a_territory_of_a_gangs_own_leaves_the_draw_whole_and_the_challenger_attacks(hive):
    add_territory(actor=hive.owner, warband=hive.ours, name="Lookout")
    hive.next_round()
    unclaimed = Territory.objects.filter(warband=None)
    assert len(unclaimed) == 6
    hive.meet_for(hive.challenge(unclaimed[0], by=hive.theirs))
    assert hive.latest.attacker == hive.theirs.key
