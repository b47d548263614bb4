"""A correction changes only what was wrong."""

import csv
import io

import pytest

from campaign.models import Void
from campaign.services.campaigns import change_settings
from campaign.services.fighters import edit_fighter, name_condition
from campaign.services.house_rules import change_tables
from recovery.battles.disbanding import disband
from recovery.battles.summary import summarise
from recovery.captives.offers import accept_offer
from recovery.corrections import correcting
from recovery.history.fairness import count_dice
from rulesets.house.table_data import write_table
from rulesets.necromunda.injuries import CHART
from tests.cast import again, client_for
from tests.forms import says
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    correct,
    due,
    enlist,
    entries,
    lands,
    last,
    offer,
    refused,
    spend_all,
    standing_rolls,
    state,
    void,
)
from tests.page_text import streamed, text_of, visit

WS_ADVANCE = (3, 3, 1)


@pytest.fixture(autouse=True)
def app_rolls_ones(monkeypatch):
    monkeypatch.setattr("campaign.services.rolls.throw", lambda sides: [1] * len(sides))


@pytest.fixture
def settled(group):
    """Rats have two gangers, and two territories that pay 30 each."""
    lands(group, "Settlement", "Settlement")
    return group


def difference(before, after):
    return {
        (part, name): (before[part][name], value)
        for part in ("purses", "fighters")
        for name, value in after[part].items()
        if value != before[part][name]
    }.keys() | {part for part in ("conditions", "items") if before[part] != after[part]}


def test_a_wounding_hit_is_five_experience_whatever_was_hired_or_spent_since(settled):
    settled.battle()
    settled.finish()
    enlist(settled, settled.ours, "A", "B", "C", "D")
    spend_all(settled, settled.ours)
    before = state(settled)
    correct(settled, "Tam", {"hits": 1})
    assert (settled["Tam"].experience, Void.objects.count()) == (27, 0)
    assert difference(before, state(settled)) == {("fighters", "Tam")}
    assert "Tam, Experience: gains 6 experience, not 1" in map(str, entries(settled, "difference"))


def test_voiding_a_left_or_right_die_after_a_hire_moves_no_money(settled):
    settled.battle(Tam=OUT)
    settled.roll("Tam", 2, 3, 1)
    side_die = last(settled, "roll")
    settled.finish()
    enlist(settled, settled.ours, "A", type_="Ganger")
    purse = settled["Rats"].credits
    void(settled, side_die)
    settled.roll("Tam", 6)
    assert (settled["Rats"].credits, settled.conditions("Tam")) == (purse, ["leg_wound:right"])
    assert settled.side(settled.ours).finished


def test_voiding_the_whole_recovery_puts_no_later_hire_in_the_battle(settled):
    battle = settled.battle()
    settled.finish()
    enlist(settled, settled.ours, "A", "B", "C", "D")
    spend_all(settled, settled.ours)
    void(settled, battle)
    assert "Rats gives what it has, and is 30 credits short" in str(last(settled))
    settled.finish()
    assert (settled["A"].experience, settled["Rats"].credits) == (0, 0)


def test_a_correction_plays_by_the_tables_and_settings_of_its_battle(group):
    group.battle(Tam=OUT)
    group.roll("Tam", *RECOVERS)
    group.finish()
    table = write_table(CHART)
    table["rows"][0]["result"], table["rows"][11]["result"] = "full_recovery", "dead"
    change_tables(actor=group.organiser, tables={CHART.id: table})
    change_settings(
        actor=group.organiser, name="The Sump", table_dice=True, settings={"experience": False}
    )
    for facts in ({**OUT, "hits": 1}, {}, {**OUT, "hits": 1}):
        correct(group, "Tam", facts)
    assert (group["Tam"].status, group["Tam"].experience) == ("active", 27)


def test_a_purse_gives_what_it_has_and_the_shortfall_offsets_a_later_correction(settled):
    settled.battle()
    settled.finish()
    spend_all(settled, settled.ours)
    correct(settled, "Tam", OUT)
    said = "Rats, Income: gains 20 credits, not 30; Rats gives what it has, and is 10 credits short"
    assert said in map(str, entries(settled, "difference"))
    correct(settled, "Tam", {})
    assert (settled["Rats"].credits, settled.side(settled.ours).shortfall) == (0, 0)


def test_a_wounding_hit_leaves_the_fighters_ransom_alone(group):
    group.battle(Tam=OUT)
    group.roll("Tam", *CAPTURED)
    group.finish()
    accept_offer(actor=group.owner, offer=offer(group, group.theirs, 70))
    before = state(group)
    correct(group, "Tam", {**OUT, "hits": 1})
    assert difference(before, state(group)) == {("fighters", "Tam")}
    assert (group["Tam"].status, group["Tam"].experience) == ("active", 27)


def two_battles(group, first, second):
    """Tam starts at 21, and rolls these for experience, with any advances."""
    battles = []
    for faces, hits in (first, second):
        battles.append(group.battle(winner=None, Tam={"hits": hits}))
        group.roll("Tam", *faces)
        group.finish()
    return battles[0]


@pytest.mark.parametrize("first", [2, 5])
def test_a_wounding_hit_leaves_a_later_advance_alone_and_asks_for_none(group, first):
    earlier = two_battles(group, ([first], 0), ([4, *WS_ADVANCE], 1))
    experience = group["Tam"].experience
    correct(group, "Tam", {"hits": 1}, earlier)
    assert (group["Tam"].experience, group.conditions("Tam")) == (experience + 5, ["advance:ws"])
    assert (earlier.sides.get(warband=group.ours).finished, Void.objects.count()) == (True, 0)


def test_a_threshold_that_only_both_battles_together_reach_brings_its_advance(group):
    earlier = two_battles(group, ([2], 0), ([4], 0))
    correct(group, "Tam", {"hits": 1}, earlier)
    assert due(group, earlier.sides.get(warband=group.ours)) == ["Tam: Advance"]


def test_one_advance_too_many_stays_and_fills_the_next_threshold(group):
    group.battle(Tam={"hits": 2})
    group.roll("Tam", 1, *WS_ADVANCE)
    group.finish()
    correct(group, "Tam", {})
    assert (group["Tam"].experience, group.conditions("Tam")) == (22, ["advance:ws"])
    group.battle(Tam={"hits": 2})
    group.finish()
    assert (group["Tam"].experience, group.conditions("Tam")) == (33, ["advance:ws"])
    group.battle(Tam={"hits": 2})
    group.roll("Tam", 1, *WS_ADVANCE)
    assert group.conditions("Tam") == ["advance:ws"] * 2


def test_a_further_advance_leaves_the_first_and_its_name_alone(without):
    group = without("skills")
    group.battle(Tam={"hits": 2})
    group.finish()
    name_condition(actor=group.owner, condition=group["Tam"].conditions.get(), name="Dodge")
    correct(group, "Tam", {"hits": 4})
    group.roll("Tam", *WS_ADVANCE)
    assert [condition.about for condition in group.value("Tam").conditions] == ["Dodge", ""]


def test_a_juve_whom_a_correction_makes_a_ganger_works_a_territory(group):
    lands(group, "Settlement", "Settlement", "Settlement")
    edit_fighter(actor=group.owner, fighter=group["Pip"], changes={"experience": 17})
    group.battle()
    group.finish()
    correct(group, "Pip", {"hits": 1})
    assert (group["Pip"].type, group["Rats"].credits) == ("Ganger", 545)
    correct(group, "Pip", {})
    assert (group["Pip"].type, group["Rats"].credits) == ("Juve", 530)


def test_one_who_was_not_hurt_after_all_keeps_his_later_battles(group):
    first = group.battle(Tam=OUT)
    group.roll("Tam", *CAPTURED)
    group.finish()
    accept_offer(actor=group.owner, offer=offer(group, group.theirs, 70))
    group.battle(Tam=OUT)
    group.roll("Tam", *DEAD)
    death = last(group, "roll")
    correct(group, "Tam", {}, first)
    assert (group["Tam"].status, group["Crows"].credits) == ("dead", 510)
    assert death.roll in standing_rolls(group)


@pytest.fixture
def picked(without):
    """Two gangers work Holestead and Old Ruins, and leave the Settlement."""
    group = without("experience", "territories", "trade")
    lands(group, "Old Ruins", "Settlement", "Holestead")
    group.battle()
    group.answer(group.side(group.ours), pick=["0", "2"])
    group.answer(group.side(group.ours), 2)
    assert group["Rats"].credits == 520
    return group


def test_a_late_casualty_that_is_marked_and_unmarked_buys_no_second_pick(picked):
    picked.mark("Tam", **OUT)
    assert picked["Rats"].credits == 510
    picked.mark("Tam", state="")
    assert (picked["Rats"].credits, picked.side(picked.ours).finished) == (520, True)
    summary = summarise(picked.tasks(picked.side(picked.ours))[0])
    assert summary.flags == []
    assert summary.outcomes[0].routine[-1] == (
        "The gang earned 30: 20 from Holestead and 10 from Old Ruins. After feeding 4 fighters, "
        "the profit is 20. The purse gains 20 credits."
    )


def test_a_voided_territory_die_keeps_the_pick_and_the_correction(picked):
    correct(picked, "Tam", OUT)
    picked.roll("Tam", *RECOVERS)
    void(picked, entries(picked, "roll")[0])
    picked.answer(picked.side(picked.ours), 4)
    assert (picked["Rats"].credits, picked.side(picked.ours).finished) == (520, True)
    assert "The gang earned 40 from Holestead" in picked.ours.steps.get(rule="income").sentences[0]


def test_with_a_ganger_more_the_best_territory_left_is_worked_and_only_its_die_is_asked(without):
    group = without("experience", "territories", "trade")
    lands(group, "Old Ruins", "Settlement", "Holestead")
    group.battle(Tam=OUT)
    group.roll("Tam", *RECOVERS)
    group.answer(side := group.side(group.ours), pick="2")
    correct(group, "Tam", {})
    group.answer(side, 4)
    assert (group["Rats"].credits, again(side).finished) == (530, True)


def test_a_late_casualty_changes_the_income_after_a_skill_has_been_named(without):
    lands(settled := without("skills"), "Settlement", "Settlement")
    settled.battle(Wick={"hits": 2})
    settled.finish()
    name_condition(actor=settled.owner, condition=settled["Wick"].conditions.get(), name="Dodge")
    settled.mark("Tam", **OUT)
    settled.roll("Tam", *CHEST_WOUND)
    assert (settled["Rats"].credits, settled.value("Wick").conditions[0].about) == (520, "Dodge")


def test_a_kept_roll_stays_its_rollers(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CHEST_WOUND)
    correct(gangs, "Tam", {})
    correct(gangs, "Tam", OUT)
    kept, name = standing_rolls(gangs)[0], gangs.owner.member.name
    assert (kept.actor, kept.behalf, bool(kept.kept_from)) == (gangs.owner.member, False, True)
    exported = streamed(visit(gangs.rival, "rolls_csv", gangs.campaign_id)).decode("utf-8-sig")
    assert [row["player"] for row in csv.DictReader(io.StringIO(exported))] == [name, name]
    assert f"By {name} " in text_of(visit(gangs.rival, "entry", kept.pk))


def test_with_more_damage_only_the_extra_dice_are_new(grimdark):
    grimdark.battle(Tam={"damage": 2})
    grimdark.roll("Tam", 9, 1)
    correct(grimdark, "Tam", {"damage": 3})
    page = says(client_for(grimdark.owner).get(grimdark.side(grimdark.ours).get_absolute_url()))
    assert "Roll only 1 more" in page
    grimdark.roll("Tam", 8)
    assert [roll.faces for roll in standing_rolls(grimdark)] == [[9, 1, 8]]
    assert grimdark["Tam"].tracks["damage"] == 2
    thrown = count_dice(grimdark.campaign)[grimdark.owner.member.pk].table.faces[10]
    assert thrown.count == 3


def test_corrected_damage_is_added_to_what_later_missions_left(grimdark):
    first = grimdark.battle(Tam={"damage": 1})
    grimdark.roll("Tam", 9)
    grimdark.battle(Tam={"damage": 1})
    grimdark.roll("Tam", 9, 9)
    correct(grimdark, "Tam", {}, first)
    assert grimdark["Tam"].tracks["damage"] == 1
    assert [roll.faces for roll in standing_rolls(grimdark)] == [[9, 9]]


def test_a_late_casualty_keeps_the_dice_that_were_rolled_for_old_damage(grimdark):
    edit_fighter(actor=grimdark.owner, fighter=grimdark["Tam"], changes={"damage": 2})
    grimdark.battle()
    grimdark.roll("Tam", 9, 1)
    grimdark.mark("Tam", damage=1)
    grimdark.roll("Tam", 8)
    assert [roll.faces for roll in standing_rolls(grimdark)] == [[9, 1, 8]]


def test_a_disbanded_warband_is_given_nothing_more_to_roll(group):
    battle = group.battle()
    group.finish()
    disband(actor=group.rival, warband=group.theirs)
    with refused(group, "Crows has been disbanded"):
        correct(group, "Rook", OUT)
    correcting.correct_result(
        actor=group.organiser, battle=battle, winners=[group.theirs.key], reason="A typo"
    )
    assert (group["Ash"].experience, group.side(group.theirs).finished) == (22, True)
