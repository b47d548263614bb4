import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import User
from campaign.journal.receipts import read_receipt
from campaign.journal.verify import receipt_faults
from campaign.models import Territory, Webhook
from campaign.services.campaigns import set_archived
from league import seasons
from league.discord import webhooks
from recovery.battles import opening, reports, taking_part
from recovery.battles.disbanding import disband
from recovery.captives.offers import withdraw_offer
from recovery.corrections.correcting import correct_result
from tests.cast import client_for
from tests.league.club import newcomer, play, start
from tests.league.discord.stand_in import ADDRESS, HOOK
from tests.moves import CHEST_WOUND, OUT, capture, correct, offer, void
from tests.necromunda_2023.hive import Hive, boss

ID = "80351110224678912"


def gives_id(actor):
    client_for(actor).post(reverse("account"), {"discord_id": ID})


def test_a_battle_is_posted_once_when_all_have_finished_with_a_receipt_that_verifies(
    linked, discord
):
    linked.battle(Tam=OUT)
    linked.roll("Tam", *CHEST_WOUND)
    linked.finish(linked.ours)
    assert discord.heard() == []
    linked.finish(linked.theirs)
    (post,) = discord.heard()
    assert post.startswith("Rats v Crows: Rats won")
    assert "Tam takes a chest wound" in post
    receipt = read_receipt(linked.campaign_id, discord.messages[0]["content"])
    assert list(receipt_faults(linked.campaign, [receipt])) == []
    newcomer(linked, "Eels")
    assert discord.heard() == []


def test_a_correction_is_posted_too(linked, discord):
    battle = play(linked, "Rats", "Crows")
    discord.heard()
    correct_result(actor=linked.organiser, battle=battle, winners=[], reason="A slip")
    (post,) = discord.heard()
    assert post.startswith("Corrected. Rats v Crows: a draw")


def test_a_roll_does_nothing_for_discord(linked, discord):
    linked.battle(Tam=OUT)
    with CaptureQueriesContext(connection) as queries:
        linked.finish()
    assert queries.captured_queries
    assert [q for q in queries if "webhook" in q["sql"] or "campaign_post" in q["sql"]] == []
    assert discord.calls == []


def test_fixtures_mention_those_who_gave_an_id_and_nobody_else(linked, discord):
    gives_id(linked.rival)
    newcomer(linked, f"@everyone <@{ID}>")
    start(linked)
    discord.heard()
    (message,) = discord.messages
    assert message["allowed_mentions"] == {"parse": [], "users": [ID]}
    assert message["content"].count(f"<@{ID}>") == 1
    assert f"Rats v Crows <@{ID}>" in message["content"]
    assert "@everyone" not in message["content"]


def test_an_offer_is_a_move_at_once_without_its_terms(linked, discord, settings):
    settings.SITE_URL = "https://club.example"
    gives_id(linked.owner)
    capture(linked, "Tam")
    price = offer(linked, linked.theirs, 437, message="Pay by dusk")
    assert discord.heard() == [
        (
            f"It is your move, {linked.owner.member}. "
            f"Rats has an offer from Crows to answer. <@{ID}>\n"
            f"<https://club.example{price.get_absolute_url()}#counter>"
        )
    ]
    offer(linked, linked.ours, 12)
    assert "Crows has an offer from Rats" in discord.heard()[0]


def test_a_move_that_is_no_longer_owed_is_never_sent(linked, discord, clock):
    capture(linked, "Tam")
    price = offer(linked, linked.theirs, 437)
    discord.moods.append((503, {}))
    assert discord.heard() == []
    withdraw_offer(actor=linked.rival, offer=price)
    clock(minutes=11)
    assert discord.heard() == []


def test_rolls_are_a_move_only_once_they_have_been_left_for_a_while(linked, discord, clock):
    battle = linked.battle(briefed=True)
    discord.heard()
    clock(hours=2)
    assert discord.heard() == []
    reports.record_result(actor=linked.owner, battle=battle, winners=[])
    linked.finish(linked.ours)
    assert discord.heard() == []
    clock(minutes=31)
    assert discord.heard() == [f"It is your move, {linked.rival.member}. Roll for Rats v Crows."]
    clock(days=40)
    assert [message for message in discord.heard() if "your move" in message] == []


def test_a_battle_that_the_opponent_did_not_play_is_not_a_result(linked, discord):
    linked.latest = battle = opening.open_battle(
        actor=linked.owner, warbands=[linked.ours, linked.theirs]
    )
    reports.record_result(actor=linked.owner, battle=battle, winners=[linked.ours.key])
    linked.finish(linked.ours)
    taking_part.decline_battle(actor=linked.rival, side=linked.side(linked.theirs))
    assert discord.heard() == []


def test_the_digest_comes_on_monday_morning_once_and_not_for_an_empty_week(linked, discord, clock):
    play(linked, "Rats", "Crows")
    discord.heard()
    clock(days=4, hours=20)
    assert discord.heard() == []
    clock(hours=1)
    (post,) = discord.heard()
    assert post.startswith(
        "The Sump: the week of 2 March 2026\n\nResults\n- Rats v Crows: Rats won"
    )
    for _ in range(8):
        clock(days=1)
        assert discord.heard() == []


@pytest.mark.parametrize("days", [0, 4])
def test_mondays_digest_leaves_a_disbanded_leader_out_of_the_table(linked, discord, clock, days):
    newcomer(linked, "Eels")
    for winner, loser in (("Rats", "Crows"), ("Rats", "Eels"), ("Eels", "Crows")):
        play(linked, winner, loser)
    clock(days=days)
    disband(actor=linked.owner, warband=linked.ours)
    discord.heard()
    clock(days=4 - days, hours=21)
    (post,) = discord.heard()
    assert re.findall(r"^(\d+)\. (\w+)", post, re.MULTILINE) == [("1", "Eels"), ("2", "Crows")]


def test_any_digest_is_posted_by_hand_once_for_two_taps(linked, discord):
    url = reverse("post_digest", args=[linked.campaign_id])
    for _ in range(2):
        client_for(linked.organiser).post(f"{url}?week=2026-02-03", {"token": "t"})
    (post,) = discord.heard()
    assert post.startswith("The Sump: the week of 2 February 2026")


def test_only_what_was_picked_and_happened_since_is_posted(clock, gangs, discord):
    play(gangs, "Rats", "Crows")
    webhooks.link(actor=gangs.organiser, secret=HOOK, topics=["battles"])
    start(gangs)
    capture(gangs, "Tam")
    offer(gangs, gangs.theirs, 5)
    clock(days=7)
    assert discord.heard() == []


def test_the_end_of_a_season_is_posted_and_the_next_keeps_the_channel(linked, discord):
    play(linked, "Rats", "Crows")
    discord.heard()
    seasons.end_season(actor=linked.organiser, shown=set())
    assert discord.heard()[0].startswith("The Sump is over, and Rats won it")
    new = seasons.start_next_season(actor=linked.organiser, name="Sump II")
    assert Webhook.objects.get(campaign=new).secret == HOOK
    assert discord.heard() == []


def test_a_username_is_no_id(gangs):
    response = client_for(gangs.owner).post(reverse("account"), {"discord_id": "ada#1234"})
    assert "It is not your username" in response.text
    assert not User.objects.exclude(discord_id="").exists()


def test_a_correction_that_reopens_or_voids_a_posted_battle_is_posted_at_once(linked, discord):
    battle = play(linked, "Rats", "Crows")
    discord.heard()
    correct(linked, "Tam", OUT)
    assert "Rats (not finished)" in discord.heard()[0]
    void(linked, battle.opened)
    assert discord.heard() == ["Corrected. Rats v Crows no longer counts."]


def test_reopening_a_campaign_repeats_no_move(linked, discord):
    capture(linked, "Tam")
    offer(linked, linked.theirs, 5)
    assert discord.heard()
    for archived in (True, False):
        set_archived(actor=linked.organiser, archived=archived)
        assert discord.heard() == []


def test_a_season_in_phases_posts_each_phase_and_each_challenge(clock, new_group, discord):
    hive = Hive()
    hive.gang(boss())
    hive.foes()
    url = reverse("discord", args=[hive.campaign_id])
    client_for(hive.organiser).post(url, {"secret": ADDRESS, "topics": Webhook.Topic.values})
    hive.next_round()
    (post,) = discord.heard()
    assert post.startswith("The Ruins: round 1 is to be played by")
    assert "Occupation. Gangs fight for the unclaimed territories" in post
    stake = Territory.objects.filter(lost=True).first()
    hive.challenge(stake)
    assert discord.heard() == []
    clock(minutes=31)
    (post,) = discord.heard()
    assert f"Rats challenges Crows for {stake}" in post
