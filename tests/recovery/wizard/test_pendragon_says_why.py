"""Pendragon's pages say how each knight is, and no knight waits on another."""

import pytest

from campaign.services import rulings
from recovery.battles import reports
from recovery.battles.calendar import move_date
from rulesets.pendragon.knights import level
from tests.moves import due, last, on_offer, options, refused, void, waiting
from tests.page_text import text_of, visit
from tests.recovery.wizard.test_pendragon import MORTAL, WOUNDED, train, treat


def roster(group):
    return (
        text_of(visit(group.owner, "warband", group.ours.pk))
        .partition("Duty on")[2]
        .partition("Knights")[0]
    )


def fails_con(group, name, *faces):
    treat(group, name, "field", *faces, 19)
    group.answer(group.side(group.ours), name=name, pick="none")


def doom(group, name):
    fails_con(group, name, 5)
    group.roll(name, 19, 1, 1)


def test_the_duty_roster_says_until_only_where_the_duty_changes(pendragon):
    pendragon.battle(pendragon.ours, Ash=WOUNDED, Tam=WOUNDED, Wick=MORTAL)
    treat(pendragon, "Ash", "field", 15, 5)
    fails_con(pendragon, "Tam", 15)
    doom(pendragon, "Wick")
    assert roster(pendragon).endswith(
        "Ash Light duty until 29 Spring 485 Tam Light duty Chirurgery on 29 Spring 485 "
        "Wick No duty dies on 4 Spring 485 "
    )
    assert "Wick of Rats is dying, and will die on 4 Spring 485" in waiting(
        pendragon.organiser, "notice"
    )


def test_one_unrolled_step_holds_up_no_other_casualty(pendragon):
    pendragon.battle(pendragon.ours, Ash=WOUNDED, Tam=WOUNDED, Wick=MORTAL)
    treat(pendragon, "Ash", "field", 15, 5)
    doom(pendragon, "Wick")
    assert "Wick: Record a magical cure" in on_offer(pendragon, pendragon.ours)
    move_date(actor=pendragon.organiser, to=30)
    assert (level(pendragon.value("Ash")), pendragon["Wick"].status) == ("healthy", "dead")
    assert due(pendragon, pendragon.side(pendragon.ours)) == ["Tam: First aid"]
    assert "Tam Hurt first aid is still to roll" in roster(pendragon)


@pytest.mark.parametrize("how", ["cured", "lifted", "voided"])
def test_news_that_a_knight_is_dying_goes_when_he_no_longer_is(pendragon, how):
    pendragon.battle(pendragon.ours, Wick=MORTAL)
    doom(pendragon, "Wick")
    if how == "cured":
        pendragon.answer(
            pendragon.ours, rule="cure", pick="wounded", number=0, actor=pendragon.organiser
        )
    elif how == "lifted":
        dying = pendragon["Wick"].conditions.get(name="dying")
        rulings.lift_condition(actor=pendragon.organiser, condition=dying, reason="A miracle")
    else:
        void(pendragon, last(pendragon, "roll"))
    assert not [news for news in waiting(pendragon.organiser, "notice") if "will die" in news]
    told = "Wick of Rats is no longer dying" in waiting(pendragon.owner, "notice")
    assert told == (how != "voided")


def test_overdue_chirurgery_is_rolled_before_a_new_wound_and_counts_for_it(pendragon):
    pendragon.battle(pendragon.ours, Tam={"level": "injured"})
    treat(pendragon, "Tam", "none", 20)
    pendragon.answer(pendragon.side(pendragon.ours), pick="none")
    move_date(actor=pendragon.organiser, to=10)
    pendragon.battle(pendragon.ours, Tam={"level": "injured"})
    side = pendragon.side(pendragon.ours)
    with refused(pendragon, "After the Chirurgery that was already due"):
        pendragon.answer(side, rule="first_aid", pick="none")
    assert "A roll on the calendar comes first" in text_of(
        visit(pendragon.owner, "wizard", side.pk)
    )

    pendragon.answer(pendragon.ours, name="Tam", pick="hired", number=5)
    pendragon.answer(pendragon.ours, 20, name="Tam")
    back = visit(pendragon.owner, "between_battles", pendragon.ours.pk)
    assert f'href="{side.get_absolute_url()}">Back to the battle' in back.text
    pendragon.answer(side, pick="none")
    assert pendragon.conditions("Tam")[-2:] == ["wounded", "wounded"]


def test_what_overdue_chirurgery_promises_for_after_a_new_wound_does_not_happen(pendragon):
    pendragon.battle(pendragon.ours, Tam=WOUNDED)
    fails_con(pendragon, "Tam", 15)
    move_date(actor=pendragon.organiser, to=30)
    pendragon.battle(pendragon.ours, Tam={"level": "injured"})
    move_date(actor=pendragon.organiser, to=100)
    pendragon.answer(pendragon.ours, name="Tam", pick="hired", number=15)
    pendragon.answer(pendragon.ours, 5, name="Tam")
    assert (level(pendragon.value("Tam")), due(pendragon, pendragon.ours)) == ("wounded", [])


def test_in_mid_battle_the_report_says_what_came_of_each_wound(pendragon):
    battle = pendragon.battle(
        pendragon.ours, briefed=True, Ash=MORTAL, Tam={"level": "injured"}, Wick=MORTAL
    )
    for name, face in (("Ash", 10), ("Tam", 5), ("Wick", 15)):
        treat(pendragon, name, "field", face)
    page = text_of(visit(pendragon.owner, "battle", battle.pk))
    for said in (
        "Ash Treated: wounded, unconscious. Was mortal",
        "Tam Treated: unhurt. Was injured",
        "Wick Dead. Was mortal",
    ):
        assert said in page
    assert "Wick Mortal" not in page


def test_a_knight_who_is_healed_while_unconscious_wakes_when_the_battle_ends(pendragon):
    battle = pendragon.battle(pendragon.ours, briefed=True, Tam=MORTAL)
    treat(pendragon, "Tam", "field", 10)
    pendragon.mark("Tam", level="injured")
    treat(pendragon, "Tam", "field", 10)
    pendragon.answer(pendragon.side(pendragon.ours), pick="yes")
    pendragon.roll("Tam", 5)
    reports.record_result(actor=pendragon.owner, battle=battle, winners=[])
    pendragon.finish(pendragon.ours)
    assert (level(pendragon.value("Tam")), pendragon["Tam"].tracks) == ("healthy", {})


def test_the_physician_treats_only_in_the_reserves_and_owes_no_duty(pendragon):
    train(pendragon, "Pip", first_aid=17)
    pendragon.battle(pendragon.ours, Tam=WOUNDED)
    assert [
        label for label in options(pendragon, pendragon.side(pendragon.ours)) if "Pip" in label
    ] == ["In the reserves, by Pip"]
    assert ("Tam" in roster(pendragon), "Pip" in roster(pendragon)) == (True, False)
