"""Receipts, entries, filters and news say what they mean."""

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from campaign.models import Condition
from campaign.services.campaigns import change_settings
from campaign.services.rulings import lift_condition
from recovery.battles.reports import set_scenario
from recovery.history.wording import amount_corrected
from tests.cast import client_for
from tests.moves import CAPTURED, DEAD, OUT, afflict, enlist, last, void, waiting
from tests.page_text import text_of, visit


def verified(group, receipt):
    return text_of(visit(group.owner, "verify", group.campaign_id, receipt=receipt))


@pytest.mark.parametrize("form", ["Receipt {}", " {} ", "Rats won. Receipt {}. See you!"])
def test_a_receipt_is_read_as_the_summary_gives_it(group, form):
    assert "The receipt matches" in verified(group, form.format(last(group).receipt.upper()))


def test_a_mistyped_receipt_is_not_taken_for_tampering(group):
    number, start = last(group).receipt.split("-")
    other = "0" if start[3] != "0" else "1"
    for typed in (
        f"{number}-{start[:3]}{other}{start[4:]}",
        f"{int(number) - 1}-{start}",
        f"9{number}-{start}",
    ):
        page = verified(group, typed)
        assert (f"looks mistyped: entry {number}" in page, "The record fails" in page) == (
            True,
            False,
        )
        with pytest.raises(CommandError, match="looks mistyped"):
            call_command("verify", campaign=group.campaign_id, receipt=[typed])
    assert "The record fails" in verified(group, f"{number}-{'0' * 16}")


def test_a_rolls_entry_is_a_sentence(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 2, 2)
    assert str(last(gangs, "roll")) == (
        "Tam rolled for “Serious injury” and got Chest Wound. Loses 1 Toughness (now 2)"
    )


def test_experience_has_a_short_heading_and_keeps_its_sum_on_record(group):
    group.battle(Ash={"hits": 2, "bonus": 3})
    side = group.side(group.ours)
    question = group.asking(side, "Ash", "experience")[1].question
    assert question.purpose == "Experience"
    assert question.hint.startswith("A D6, plus 10 for wounding hits, plus 10 for ")
    group.answer(side, 4, name="Ash", rule="experience")
    page = text_of(visit(group.rival, "entry", group.rolls()[0].pk))
    assert "The roll is a D6, plus 10 for wounding hits" in page
    assert "Gains 27 experience (now 48)" in page


@pytest.mark.parametrize(
    ("count", "said"),
    [(1, "1 wounding hit, 1 loot counter held"), (2, "2 wounding hits, 2 loot counters held")],
)
def test_a_report_counts_in_the_singular_and_the_plural(new_group, count, said):
    group = new_group("necromunda")
    set_scenario(
        actor=group.owner, battle=group.battle(), scenario_fields={"scenario": "Scavengers"}
    )
    group.mark("Tam", hits=count, loot=count)
    assert str(last(group)).startswith(f"Tam: standing, {said} (was")


def test_an_advance_is_lifted_by_the_name_on_its_card(group):
    afflict(group, "Tam", "advance:a")
    condition = Condition.objects.get()
    assert "Lift +1 Attacks?" in text_of(visit(group.organiser, "lift_condition", condition.pk))
    lift_condition(actor=group.organiser, condition=condition, reason="Rolled twice")
    assert str(last(group)) == "Ruled that Tam is rid of +1 Attacks"


def test_a_knights_prospects_are_sentences(pendragon):
    pendragon.battle(pendragon.ours, Tam={"level": "mortal"})
    pendragon.answer(pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 5, 1)
    assert pendragon.rolls()[-1].changed == [
        "He will improve to wounded on 1 Summer 485, and be healthy on 29 Summer 485"
    ]


def test_the_filters_choices_can_be_told_apart_and_its_main_button_shows_rolls(group):
    enlist(group, group.ours, "Spike", "Spike")
    enlist(group, group.theirs, "Spike")
    page = visit(group.owner, "rolls", group.campaign_id, filter="")
    names = [
        label for _, label in page.context["form"].fields["fighter"].choices if "Spike" in label
    ]
    assert names == ["Spike (Rats), no. 1", "Spike (Rats), no. 2", "Spike (Crows)"]
    assert (page.text.count('class="primary"'), "Free roll</a>" in page.text) == (1, False)


def test_news_of_one_who_was_captured_and_retired_is_only_that_he_retired(gangs):
    afflict(gangs, "Tam", "blinded_eye:left")
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 2, 1, 2, *CAPTURED, 2, 6, 6, actor=gangs.organiser)
    assert [line for line in waiting(gangs.owner, "notice") if "Tam" in line] == [
        "Tam of Rats has retired"
    ]
    assert waiting(gangs.rival, "notice") == []


def test_news_of_a_death_goes_when_it_is_voided(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD, actor=gangs.organiser)
    void(gangs, last(gangs, "roll"))
    assert "Tam of Rats is dead" not in waiting(gangs.owner, "notice")


def test_every_change_of_settings_is_news_once_and_names_its_campaign(group):
    for table_dice in (False, True, False):
        change_settings(
            actor=group.organiser,
            name="The Sump",
            table_dice=table_dice,
            settings={"income": False},
        )
    who = group.organiser.member
    assert waiting(group.rival, "notice") == [
        f"{who} ruled out dice rolled on the table",
        f"{who} allowed dice rolled on the table",
        f"{who} changed the house rules. Collect income: on to off",
    ]
    assert "on to off The Sump" in text_of(client_for(group.rival).get(reverse("home")))


@pytest.mark.parametrize(
    ("was", "now", "said"),
    [
        (3, 1, "gains 1 damage, not 3"),
        (3, 0, "gains 0 damage, not 3"),
        (0, -2, "loses 2 damage, not 0"),
        (-1, 2, "gains 2 damage, instead of losing 1"),
        (2, -1, "loses 1 damage, instead of gaining 2"),
    ],
)
def test_a_corrected_amount_is_said_beside_the_old_one(was, now, said):
    assert amount_corrected("damage", was, now) == said
