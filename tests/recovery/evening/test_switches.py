"""What a new campaign has, what an older one is asked, the heir, and rolling on."""

import pytest
from django.urls import reverse

from campaign.services.campaigns import create_campaign
from campaign.services.fighters import edit_fighter
from tests.cast import SWITCHES, UserFactory, client_for
from tests.forms import question_on, tap
from tests.moves import DEAD, OUT, enlist, lands, standing_rolls
from tests.page_text import text_of, visit
from tests.recovery.evening.wizard import Wizard
from tests.roster_pages import Page


def test_every_part_is_on_in_a_new_campaign_and_nothing_is_asked(db):
    campaign = create_campaign(user=UserFactory(), name="New", ruleset="necromunda").campaign
    assert ([campaign.rules[switch] for switch in SWITCHES], campaign.new_rules) == ([True] * 8, [])


def test_the_heir_has_the_highest_ld_and_then_the_most_experience(playing):
    group = playing("heir")
    enlist(group, group.ours, "Gun", type_="Bounty Hunter")
    edit_fighter(actor=group.owner, fighter=group["Wick"], changes={"experience": 30})
    edit_fighter(actor=group.owner, fighter=group["Pip"], changes={"experience": 90})
    group.battle(Ash=OUT)
    wizard, before = Wizard(group).play(*DEAD, "Pay 35 credits"), group.value("Wick")
    assert "Wick has the highest Ld (7), and the most experience" in wizard.text
    data = {"fighter": group["Wick"].pk, "post": "leader", "next": wizard.url}
    assert wizard.client.post(reverse("appoint", args=[group.ours.pk]), data).url == wizard.url
    assert (group["Rats"].leader, group.value("Wick")) == (group["Wick"], before)


def test_with_the_switch_off_no_heir_is_proposed(playing):
    group = playing()
    group.battle(Ash=OUT)
    wizard = Wizard(group).play(*DEAD)
    vacancy = wizard.page.context["vacancy"]
    assert (vacancy.post, vacancy.heir) == ("leader", None)
    assert reverse("appoint", args=[group.ours.pk]) in Page(wizard.page).links


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize("scripts", [True, False])
def test_roll_the_rest_goes_on_after_a_choice(playing, monkeypatch, on, scripts):
    monkeypatch.setattr("campaign.services.rolls.throw", lambda sides: [4] * len(sides))
    group = playing("income", "territories", *["keep_rolling"] * on)
    lands(group, "Spore Cave")
    group.battle(Pip=OUT)
    client, url = client_for(group.owner), group.side(group.ours).get_absolute_url()
    data = question_on(client, url) | {"app": "rest"}
    page = tap(client, url, data) if scripts else client.post(url, data, follow=True)
    assert "Who works the Spore Cave?" in page.text
    assert ('type="hidden" name="app" value="rest"' in page.text) == on
    assert ("rest=1" in page.context["source"]) == on
    assert "app" not in question_on(client, url)


def test_the_rules_tab_shows_every_table_that_is_in_play(playing):
    whole, short = (
        text_of(visit(group.owner, "rules", group.campaign_id))
        for group in (playing(*SWITCHES), playing())
    )
    for text in (whole, short):
        assert "120–169 65 60 55 45 35 15 0" in text
        assert "250–499 6 5 50" in text
        assert ("Territory (D66)" in text, "Bitter Enmity (D6)" in text) == (True, True)
    for title in (
        "Scenario (2D6)",
        "Techno skills (D6)",
        "Needler (D6)",
        "Concealed blade (D6)",
        "Van Saar heavy",
    ):
        assert (title in whole, title in short) == (True, False)
    assert ("Off in this campaign" in whole, "Off in this campaign" in short) == (False, True)
    assert "To check against the book" in whole


def test_an_heir_who_is_confirmed_on_the_next_report_leads_in_that_battle(playing):
    group = playing("heir", "experience", "trade")
    group.battle(Ash=OUT)
    group.roll("Ash", *DEAD)
    group.finish()
    group.battle()
    data = {"fighter": group["Wick"].pk, "post": "leader"}
    client_for(group.owner).post(reverse("appoint", args=[group.ours.pk]), data)
    group.finish()
    assert any("leading the winners" in str(roll.changed) for roll in standing_rolls(group, "Wick"))
    assert "no leader to send" not in Wizard(group).text
