"""Saying that a warband did not play, and taking that back."""

from django.urls import reverse

from campaign.services.fighters import dismiss
from recovery.battles import opening, reports
from recovery.battles.disbanding import disband
from recovery.battles.taking_part import add_side, decline_battle, join_battle
from recovery.wizard.report_lines import describe_result
from tests.cast import again, client_for
from tests.forms import confirmed, says
from tests.moves import CAPTURED, OUT, buy, refused, waiting


def named(group, winner):
    """The rival names Rats in a battle, and gives its result."""
    group.latest = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    reports.record_result(actor=group.rival, battle=group.latest, winners=[winner.key])
    return group.side(group.ours)


def result(group):
    return describe_result(group.tasks(group.side(group.theirs))[0].playing)


def test_it_asks_first_and_can_be_taken_back(group):
    side, client = named(group, group.theirs), client_for(group.owner)
    page, leave, come_back = (
        group.latest.get_absolute_url(),
        *(reverse(name, args=[side.pk]) for name in ("did_not_play", "played")),
    )
    assert f'href="{leave}"' in client.get(page).text
    assert "Did Rats take no part?" in says(client.get(leave))
    client.post(leave)
    assert (again(side).state, result(group)) == ("declined", "Crows won")
    assert waiting(group.rival, "notice") == [
        "Rats says that it did not play. An organiser will settle that"
    ]

    assert f'href="{come_back}"' in client.get(page).text
    client.post(come_back)
    group.finish()
    assert (again(side).result, again(side).finished) == ("lost", True)


def test_when_the_winner_did_not_play_the_result_is_open_and_no_draw(group):
    side = named(group, group.ours)
    decline_battle(actor=group.owner, side=side)
    assert (result(group), again(group.latest).over) == ("", False)
    reports.record_result(actor=group.rival, battle=group.latest, winners=[])
    join_battle(actor=group.owner, side=side)
    assert (result(group), again(side).result) == ("a draw", "draw")


def test_dropping_out_after_others_have_rolled_is_a_correction(group):
    buy(group, group.ours, "Plasma", 100, on="Tam")
    side = named(group, group.theirs)
    group.roll("Rook", 1)
    assert group["Rook"].experience == 21 + 1 + 3
    with refused(group, "ask an organiser"):
        decline_battle(actor=group.owner, side=side)

    client, url = client_for(group.organiser), reverse("did_not_play", args=[side.pk])
    assert "Rook loses 3 experience" in says(client.post(url))
    confirmed(client, url, {})
    assert group["Rook"].experience == 22
    confirmed(client, reverse("played", args=[side.pk]), {})
    assert (group["Rook"].experience, again(side).state) == (25, "joined")


def test_a_player_can_drop_out_after_others_have_rolled_if_that_changes_nothing(group):
    side = named(group, group.theirs)
    group.finish(group.theirs)
    decline_battle(actor=group.owner, side=side)
    assert (again(side).state, waiting(group.owner)) == ("declined", [])


def test_a_winner_who_comes_back_has_the_win_again(group):
    side = named(group, group.ours)
    group.roll("Rook", 1)
    decline_battle(actor=group.owner, side=side)
    assert (result(group), group.side(group.theirs).result) == ("", "")
    join_battle(actor=group.owner, side=side)
    assert (result(group), group.side(group.theirs).result) == ("Rats won", "lost")


def test_disbanding_drops_out_of_a_battle_that_has_no_result_yet(group):
    group.latest = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    disband(actor=group.owner, warband=group.ours)
    assert group.side(group.ours).state == "declined"


def test_one_that_took_a_captive_cannot_say_that_it_did_not_play(gangs):
    side = named(gangs, gangs.theirs)
    gangs.mark("Rook", **OUT)
    gangs.roll("Rook", *CAPTURED)
    with refused(gangs, "Rats captured Rook there"):
        decline_battle(actor=gangs.owner, side=side)


def test_a_player_who_opens_the_same_battle_is_warned_once(group):
    named(group, group.theirs)
    client, url = client_for(group.owner), reverse("new_battle", args=[group.campaign_id])
    data = {"warbands": [group.ours.pk, group.theirs.pk]}
    warned = client.post(url, data)
    assert (warned.status_code, group.latest.get_absolute_url() in warned.text) == (422, True)
    assert 'name="warned"' in warned.text
    assert client.post(url, {**data, "warned": ""}).status_code == 302


def test_a_side_that_was_left_out_is_added_and_counts_for_the_others(group, third):
    _, eels = third(group)
    buy(group, eels, "Plasma", 200, on="Fin")
    battle = group.battle(winner=None)
    group.roll("Tam", 1)
    with refused(group, "ask an organiser"):
        add_side(actor=group.owner, battle=battle, warband=eels)
    add_side(actor=group.owner, battle=battle, outsider="Guests")
    confirmed(
        client_for(group.organiser), reverse("add_side", args=[battle.pk]), {"warband": eels.pk}
    )
    assert (again(battle).title, group["Tam"].experience) == ("Rats, Crows, Guests and Eels", 25)
    group.finish(eels)
    assert group.side(eels).result == "draw"


def test_a_gang_with_no_leader_is_warned_in_the_briefing_and_the_report(group):
    dismiss(actor=group.owner, fighter=group["Ash"])
    battle, client = group.battle(briefed=True), client_for(group.owner)
    assert "Rats needs a leader" in says(client.get(battle.get_absolute_url()))
    reports.record_result(actor=group.owner, battle=battle, winners=[])
    assert "Rats needs a leader" in says(client.get(battle.get_absolute_url()))
