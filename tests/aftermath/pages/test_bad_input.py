"""Bad input gets a clear message in place, and changes nothing."""

import pytest
from django.urls import reverse

from campaign.services.campaigns import change_settings
from tests.cast import client_for
from tests.forms import mark_url, question_on, says, tap

OUT = {"state": "out"}


@pytest.fixture
def refuses(group):
    def check(send, message):
        head = group.campaign.head
        response = send()
        assert response.status_code == 422
        assert message in says(response)
        assert group.campaign.head == head
        return response

    return check


@pytest.fixture
def wizard(group):
    group.battle(Tam=OUT, Wick=OUT)
    client, url = client_for(group.owner), group.side(group.ours).get_absolute_url()
    asked = question_on(client, url)
    return lambda by=client, **given: tap(by, url, asked | given)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"face": [7, 1]}, "A D6 has no 7."),
        ({"face": [0, 1]}, "A D6 has no 0."),
        ({"face": [4]}, "takes 2 dice, not 1"),
        ({"face": ""}, "takes 2 dice, not 0"),
        ({"face": "four one"}, "as a number"),
        ({"face": "9" * 5000}, "as a number"),
        ({"modifier": "1", "reason": "Luck"}, "takes no modifier"),
        ({"modifier": "1000"}, "from -99 to 99"),
        ({"position": "x"}, "whole number"),
        ({"question": "side"}, "Things have changed"),
        ({"slot": "injury:999:"}, "no longer due"),
    ],
)
def test_a_bad_answer(wizard, refuses, given, message):
    assert "Serious injury" in refuses(lambda: wizard(**given), message).text


def test_another_players_fighter(group, wizard, refuses):
    rival = client_for(group.rival)
    refuses(lambda: wizard(by=rival), "That is for Rats to answer.")


def test_table_dice_where_the_campaign_rules_them_out(group, wizard, refuses):
    change_settings(actor=group.organiser, name="The Sump", table_dice=False, settings={})
    page = refuses(lambda: wizard(face=[4, 1]), "the app rolls all the dice")
    assert "Rolled on the table?" not in page.text


def test_a_question_that_the_report_has_since_changed(group, wizard, refuses):
    group.mark("Tam", actor=group.rival, state="down")
    assert "Still down" in refuses(lambda: wizard(face=[4, 1]), "Things have changed").text


@pytest.mark.parametrize("second", [{}, {"token": "another phone"}, {"face": [1, 1]}])
def test_a_second_sending_shows_the_first_roll(group, wizard, second):
    wizard(face=[2, 2])
    again = wizard(**{"face": [2, 2], **second})
    assert again.status_code == 200
    assert "Loses 1 Toughness (now 2)" in again.text
    assert [roll.value for roll in group.rolls()] == [22]


def test_the_wizard_works_without_htmx(group):
    group.battle(Tam=OUT)
    client, url = client_for(group.owner), group.side(group.ours).get_absolute_url()
    page = client.post(url, {**question_on(client, url), "face": [3, 2]}, follow=True)
    assert page.redirect_chain == [(url, 302)]
    assert "Loses 1 Initiative (now 2)" in page.text


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ("state=dead", "pick from the list"),
        ("hits=51", "from 0 to 50"),
        ("hits=-1", "whole number"),
        ("luck=1", "does not ask that"),
    ],
)
def test_a_bad_tap_in_the_report(group, refuses, sets, message):
    group.battle()
    client = client_for(group.owner)
    refuses(lambda: tap(client, mark_url(group, "Tam"), {"set": sets}), message)


@pytest.mark.parametrize(
    ("page", "data", "message"),
    [
        ("edit_warband", {"name": "x" * 10_000}, "at most 100 characters"),
        ("edit_warband", {"name": "crows"}, "already has a gang called crows"),
        ("hire_typed", {"name": "x" * 10_000, "type": "Juve"}, "at most 100 characters"),
        ("hire_typed", {"name": "Al", "type": "Juve", "t": "0"}, "greater than or equal to 1"),
        ("hire_typed", {"equipment": "Knife", "type": "Juve"}, "required"),
        ("hire_typed", {"name": "Al", "type": "Juve", "cost": "501"}, "costs 501 credits"),
        ("hire", {}, "no longer there"),
        ("hire", {"hire": "1:Leader"}, "types have changed"),
        ("hire", {"copy": "", "fighter": "9"}, "no longer with"),
        ("buy", {"buy": "1:Lascannon"}, "armoury has changed"),
        ("buy_other", {"name": "Gun", "cost": "501"}, "Rats has 500 credits, and this takes 501"),
        ("purse", {"amount": "1000001", "reason": "Loot"}, "less than or equal to 1000000"),
        ("purse", {"amount": "5"}, "required"),
        ("purse", {"amount": "5", "reason": "x" * 5001}, "at most 5000 characters"),
        ("add_territory", {"name": "Pit", "income": "lots"}, "is not a number or dice"),
    ],
)
def test_a_bad_form(group, refuses, page, data, message):
    client = client_for(group.owner)
    refuses(
        lambda: client.post(reverse(page, args=[group.ours.pk]), {"token": "t", **data}), message
    )


def test_back_and_submit_buys_once_but_other_values_are_a_new_purchase(group):
    client, url = client_for(group.owner), reverse("buy_other", args=[group.ours.pk])
    for name in ("Sword", "Sword", "Axe"):
        page = client.post(url, {"token": "same page", "name": name, "cost": 10}, follow=True)
        assert name in page.text
    assert [item.name for item in group.value("Rats").stash] == ["Sword", "Axe"]
    assert group["Rats"].credits == 480


def test_an_old_edit_page_does_not_undo_a_wound(group):
    shown = {"name": "Tam", "type": "Ganger", "experience": 21, "cost": 50, **group.stats("Tam")}
    group.battle(Tam=OUT)
    group.roll("Tam", 2, 2)
    data = {**shown, **{f"initial-{name}": value for name, value in shown.items()}, "ws": 4}
    client_for(group.owner).post(reverse("edit_fighter", args=[group["Tam"].pk]), data)
    assert (group.stats("Tam")["ws"], group.stats("Tam")["t"]) == (4, 2)


def test_a_double_tap_on_new_battle_leads_to_that_battle(group):
    client, url = client_for(group.owner), reverse("new_battle", args=[group.campaign_id])
    data = {"token": "t", "warbands": group.ours.pk, "outsiders": "Scavvies"}
    first, second = (client.post(url, data).url for _ in range(2))
    assert first == second == group.ours.sides.get().battle.get_absolute_url()
