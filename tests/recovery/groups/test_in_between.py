"""Battles that overlap, and the steps on offer until the next one."""

import pytest

from campaign.services.fighters import dismiss
from recovery.corrections.amending import amend
from recovery.models import Step
from tests.cast import again
from tests.moves import DEAD, OUT, correct, due, last, preview, spend_all, void
from tests.recovery.groups.city import INITIATIVE, MEN, STRENGTH, TALENT

pytestmark = pytest.mark.slow


def test_a_second_battle_that_is_mustered_first_sees_what_the_first_comes_to(city):
    first, second = city.report(Ash=OUT, Tam=OUT), city.report(opener=city.organiser)
    dice = {"injuries": DEAD, "henchman_injuries": (1,), "explore": (4, 4, 1, 2, 3), "lad": "Wick"}
    city.play(first, dice | {"group_advances": [TALENT, STRENGTH]})
    heir = city.leader
    asked = city.play(second)
    assert not {"heir", "group_advances"} & set(asked)
    assert "drop" in asked, "The Straggler was found in time"
    assert (city.experience("Wick", "Rats-1"), city.experience("Tam")) == ({3}, {1})
    assert (city.leader, again(city.ours).counters.keys()) == (heir, {"shards"})


def test_an_advance_that_is_rolled_afresh_after_the_next_battle_counts_once(city):
    first, second = city.fight(), city.report()
    void(city, city.roll_of(first, "group_advances").entry)
    city.play(second)
    city.play(first, {"group_advances": INITIATIVE})
    assert city.experience(*MEN) == {3}
    assert {len(city.conditions(name)) for name in MEN} == {1}


def test_a_man_who_joins_before_the_battle_is_rolled_keeps_up(city):
    side = city.report()
    recruit = city.veteran()
    city.play(side)
    assert (city.experience(recruit), city.conditions(recruit)) == ({2}, ["advance:s"])


def test_a_hero_who_is_dismissed_before_the_rolls_does_not_explore(city):
    side = city.report()
    dismiss(actor=city.owner, fighter=city["Pip"])
    city.play(side)
    correct(city, "Ash", {"felled": 1})
    assert (city.play(side), len(city.roll_of(side, "explore").faces)) == ([], 4)


def test_a_voided_sale_is_on_offer_again(city):
    side = city.fight()
    purse = city["Rats"].credits
    city.sell(side, 2)
    sale = last(city, "choice")
    assert "Wyrdstone, for Rats, goes from 1 to 3" in preview(void, city, sale).changes
    void(city, sale)
    assert (city.shards, city["Rats"].credits, again(side).finished) == (3, purse, True)
    city.sell(side, 3)
    assert (city.shards, city["Rats"].credits) == (0, purse + 65)


def test_a_voided_sale_whose_gold_is_spent_is_set_against_the_next(city):
    city.sell(side := city.fight(), 1)
    spend_all(city, city.ours)
    void(city, last(city, "choice"))
    city.sell(side, 2)
    assert (city["Rats"].credits, again(side).shortfall) == (50 - 35, 0)


def test_a_roll_on_offer_can_be_amended_and_voided(city):
    city.take(side := city.fight(), "veterans", (1, 2))
    amend(actor=city.owner, roll=city.roll_of(side, "veterans"), faces=[5, 2])
    assert again(city.ours).counters["veterans"] == 7
    void(city, city.roll_of(side, "veterans").entry)
    assert "veterans" not in again(city.ours).counters
    city.take(side, "veterans", (2, 2))
    assert (again(city.ours).counters["veterans"], again(side).finished) == (4, True)


def test_a_search_stands_when_its_hero_rolls_an_advance_afresh(city):
    city.take(side := city.fight(Ash={"felled": 2}), "search")
    city.play(side)
    void(city, city.roll_of(side, "advances").entry)
    city.play(side)
    assert Step.objects.get(rule="search").fighter == city["Ash"]


def test_a_begun_search_holds_up_no_later_battle_and_lapses_with_it(city):
    city.take(first := city.fight(), "search")
    search = Step.objects.get(done=False)
    assert (search.fighter, again(first).finished) == (city["Ash"], True)
    second = city.report(Ash=OUT)
    assert second.muster.owed == []
    assert "injuries" in city.play(second)
    assert (again(second).finished, again(search).done, due(city, first)) == (True, True, [])
    dismiss(actor=city.owner, fighter=city["Ash"])


def test_a_begun_search_holds_up_no_correction(city):
    city.take(side := city.fight(), "search")
    correct(city, "Ash", OUT)
    city.answer(side, *DEAD, rule="injury")
    city.play(side)
    assert (city["Ash"].status, again(side).finished) == ("dead", True)
    assert not Step.objects.filter(done=False).exists()
