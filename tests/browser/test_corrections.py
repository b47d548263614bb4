"""Putting things right, on phones."""

import pytest

from tests.browser.player import Player
from tests.moves import CHEST_WOUND, DEAD, OUT, enlist, lands, spend_all


def test_the_correction_in_the_organisers_guide(group, phone, monkeypatch):
    monkeypatch.setattr("campaign.services.rolls.throw", lambda sides: [3] * len(sides))
    lands(group, "Settlement", "Settlement")
    battle = group.battle(Tam=OUT)
    group.roll("Tam", *CHEST_WOUND)
    group.finish()
    enlist(group, group.ours, "Odo", "Una")
    spend_all(group, group.ours)
    organiser = Player(phone(group.organiser, battle.get_absolute_url()))

    organiser.tap("The report")
    organiser.tap("Correct the report on Tam")
    organiser.page.get_by_label("At the end").select_option(label="Standing")
    organiser.page.get_by_label("Wounding hits").fill("1")
    organiser.page.get_by_label("Reason").fill("He was never out")
    organiser.tap("See what changes")

    assert organiser.page.get_by_label("What changes").inner_text().split("\n") == [
        "Tam: standing, 1 wounding hit (was out of action).",
        "",
        "Undone: Serious injury, for Tam, which said “Chest Wound. Loses 1 Toughness (now 2)”.",
        "Tam gains 5 experience (now 29).",
        "Tam no longer has Chest Wound.",
        "The purse of Rats goes from 0 to 10 credits.",
    ]
    assert group.conditions("Tam") == ["chest_wound"]
    organiser.tap("Confirm")
    organiser.sees("Reason: He was never out")
    assert (group.conditions("Tam"), group["Tam"].experience, group["Rats"].credits) == ([], 29, 10)


@pytest.mark.slow
def test_a_mis_tapped_death_is_amended_with_the_opponents_yes(hurt, phone):
    player = Player(phone(hurt.owner, hurt.side(hurt.ours).get_absolute_url()))
    rival = Player(phone(hurt.rival, hurt.latest.get_absolute_url()))
    player.dice(*DEAD)
    player.tap("Amend it")
    player.dice(4, 1)
    player.sees("needs a yes")

    rival.tap("See it")
    rival.tap("Yes, amend it")

    player.sees("Full Recovery")
    assert hurt["Tam"].status == "active"
