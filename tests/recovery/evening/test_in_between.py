"""The evening's rules when players shop, roll out of order, or are corrected part-way."""

import pytest
from django.urls import reverse

from campaign.services import equipment, item_edits
from campaign.services.bargains import open_bargains_of
from campaign.services.campaigns import change_settings
from campaign.services.founding import take_back
from campaign.services.house_rules import add_table
from recovery.battles import conquests, opening, reports, taking_part
from rulesets.core.fighters import Item
from tests.cast import again, client_for
from tests.moves import (
    CAPTURED,
    DEAD,
    OUT,
    RECOVERS,
    afflict,
    buy,
    capture,
    correct,
    lands,
    refused,
    teach,
)
from tests.page_text import text_of
from tests.recovery.evening.test_items import fit, kit
from tests.recovery.evening.wizard import Wizard, profit
from tests.rulesets.bench import d6, own

AGAIN, DOWN = "Yes, roll again", {"state": "down"}
LEFT_LEG = (2, 3, 1)


def lose(group, land, *, by):
    return conquests.claim_conquest(
        actor=by, battle=group.latest, loser=group.ours, territory=land.key, taker=group.theirs
    )


def test_a_bad_income_cannot_be_undone_by_owning_up_to_a_lost_territory(playing):
    group = playing("income", "territories", "scenarios")
    (den,) = lands(group, "Gambling Den")
    group.battle()
    Wizard(group).play(6, 6)
    with refused(group, "Rats has begun its rolls"):
        lose(group, den, by=group.owner)
    assert profit(group) == -110


def test_the_ganger_whose_territory_was_lost_works_the_next_best(playing):
    group = playing("income", "scenarios", "trade")
    holestead, _ = lands(group, "Holestead", "Water Still")
    group.battle()
    wizard = Wizard(group).play(["Holestead"], 1, 1, 2, 3, 2, 3)
    conquests.confirm_conquest(actor=group.owner, conquest=lose(group, holestead, by=group.rival))
    assert "The gang earned 60 from Water Still" in wizard.play(6).text
    assert (len(open_bargains_of(group.ours)), wizard.question) == (2, None)


def test_a_corrected_income_shows_its_new_sum(playing):
    group = playing("income", "scenarios")
    holestead, _ = lands(group, "Holestead", "Water Still")
    group.battle()
    wizard = Wizard(group).play(6, 2)
    conquests.confirm_conquest(actor=group.owner, conquest=lose(group, holestead, by=group.rival))
    assert "The gang earned 20 from Water Still" in wizard.text
    assert "The purse gains 10 credits" in wizard.text


def test_undoing_a_conquest_shows_the_territory_going_back_and_frees_the_battle(playing):
    group = playing("scenarios")
    (slag,) = lands(group, "Slag")
    group.battle()
    conquest = lose(group, slag, by=group.owner)
    with refused(group, "only an organiser's rewind"):
        opening.call_off(actor=group.owner, battle=group.latest)
    url = reverse("undo_conquest", args=[conquest.pk])
    preview = text_of(client_for(group.organiser).post(url, {"reason": "The wrong battle"}))
    assert "Rats now has Slag" in preview
    conquests.undo_conquest(actor=group.organiser, conquest=conquest, reason="The wrong battle")
    opening.call_off(actor=group.owner, battle=group.latest)
    assert again(group.latest).called_off


def test_a_hoard_that_owed_rolls_use_up_is_ruins_in_the_next_battle(playing):
    group = playing("income", "territories")
    lands(group, "Archeotech Hoard")
    group.battle()
    owed = Wizard(group)
    group.finish(group.theirs)
    later = opening.open_battle(actor=group.rival, warbands=[group.theirs, group.ours])
    reports.record_result(actor=group.rival, battle=later, winners=[])
    owed.play("3D6x10", 1, 1, 1)
    group.latest = later
    taking_part.join_battle(actor=group.owner, side=group.side(group.ours))
    Wizard(group).send()
    income = group.side(group.ours).steps.get(rule="income")
    assert [land[:2] for land in income.start.facts["territories"]] == [["Old Ruins", "10"]]
    assert income.outcome["credits"] == 10


def test_a_purchase_that_kept_money_from_the_den_cannot_be_taken_back(playing):
    group = playing("income", "territories")
    lands(group, "Gambling Den")
    group.battle()
    gold = buy(group, group.ours, "Gold", 500)
    Wizard(group).play(6, 6)
    with refused(group, "too late"):
        take_back(actor=group.owner, row=gold)


def test_a_fixer_whom_a_correction_moves_gets_no_second_decision(playing):
    group = playing("income", "skills")
    teach(group, "Tam", "Fixer")
    lands(group, "Holestead", "Water Still")
    group.battle()
    wizard = Wizard(group).play("Water Still", 1, 1, AGAIN, 6)
    correct(group, "Wick", OUT)
    assert (wizard.play(*RECOVERS).question, profit(group)) == (None, 10)


@pytest.mark.parametrize(("wick", "status"), [((1,), "active"), ((6, *RECOVERS), "dead")])
def test_a_medic_who_is_down_treats_another_only_once_he_is_up(playing, wick, status):
    group = playing("skills")
    for name in ("Tam", "Wick"):
        teach(group, name, "Medic")
    group.battle(Tam=DOWN, Wick=DOWN)
    wizard = Wizard(group).at("injury", "Tam").play(6, *DEAD)
    assert wizard.options == ["No, Dead stands"]
    wizard.at("injury", "Wick").play(*wick)
    if wizard.at("injury", "Tam").question:
        wizard.play(AGAIN, *RECOVERS)
    assert group["Tam"].status == status


def test_corrections_cannot_bring_a_medic_to_treat_two(playing):
    group = playing("skills")
    teach(group, "Wick", "Medic")
    group.battle(Tam=OUT)
    wizard = Wizard(group).play(*DEAD, AGAIN, *RECOVERS)
    correct(group, "Tam", {})
    correct(group, "Pip", OUT)
    wizard.play(*DEAD, AGAIN, *RECOVERS)
    correct(group, "Tam", OUT)
    assert (group["Tam"].status, group["Pip"].status) == ("dead", "active")


def test_the_income_waits_for_the_roll_of_one_who_is_sick(playing):
    group = playing("income", "territories")
    lands(group, "Spore Cave")
    group.battle()
    Wizard(group).play("Tam", 1, 1)
    group.finish(group.theirs)
    group.battle()
    wizard = Wizard(group).at("income")
    assert wizard.question.purpose == "Spore sickness"
    wizard.play(6, "Tam", 1, 1)
    assert group["Tam"].tracks["spores"]


@pytest.fixture
def bionic(playing):
    group = playing("items")
    afflict(group, "Tam", "leg_wound:left")
    group.leg = fit(group, "Bionic leg")
    return group


def test_a_bionic_that_was_sold_takes_no_injury(bionic):
    bionic.battle()
    equipment.sell(actor=bionic.owner, item=bionic.leg, price=25)
    bionic.mark("Tam", **OUT)
    Wizard(bionic).play(*LEFT_LEG)
    assert bionic.stats("Tam")["m"] == 2


def test_one_bionic_does_not_take_the_injuries_of_two_battles(bionic):
    first = bionic.battle()
    bionic.finish()
    late = Wizard(bionic)
    bionic.battle(Tam=OUT)
    Wizard(bionic).play(*LEFT_LEG)
    bionic.finish()
    correct(bionic, "Tam", OUT, battle=first)
    late.play(*LEFT_LEG)
    assert bionic.stats("Tam")["m"] == 2


def test_a_bionic_that_is_fitted_can_be_wrecked_after_items_are_turned_off(bionic):
    off = {"items": False}
    change_settings(actor=bionic.organiser, name="The Sump", table_dice=True, settings=off)
    bionic.battle(Tam=OUT)
    Wizard(bionic).play(*LEFT_LEG)
    assert (bionic.stats("Tam")["m"], again(bionic.leg).gone) == (3, "wrecked")


def test_nobody_fights_on_blind_without_his_bionic_eye(playing):
    group = playing("items")
    afflict(group, "Tam", "blinded_eye:left")
    eye = fit(group, "Bionic eye")
    afflict(group, "Tam", "blinded_eye:right")
    for part_with in (
        lambda: equipment.sell(actor=group.owner, item=eye, price=25),
        lambda: equipment.move(actor=group.owner, item=eye, to=group["Wick"]),
        lambda: item_edits.edit_item(actor=group.owner, item=eye, to=Item(0, "Marble", eye.cost)),
    ):
        with refused(group, "Tam would have to retire without Bionic eye"):
            part_with()


def test_a_late_casualtys_blade_does_not_free_him_from_a_later_captor(playing, third):
    group = playing("items")
    fit(group, "Concealed blade")
    _, eels = third(group)
    first = group.battle()
    group.finish()
    late = Wizard(group)
    group.battle(group.ours, eels, Tam=OUT)
    Wizard(group).play(*CAPTURED, "No, he stays put")
    correct(group, "Tam", OUT, battle=first)
    assert late.play(*CAPTURED).question is None
    assert (group["Tam"].captor, "Concealed blade" in kit(group, "Tam")) == (eels, True)


def test_experience_from_an_added_table_brings_advances_after_the_next_battle(playing):
    group = playing("advances", "experience")
    data = d6(own(1, 6, "A hard lesson", {"do": "experience", "amount": "11"}))
    table = add_table(actor=group.organiser, title="Lessons", data=data)
    url = reverse("roll_on_table", args=[group.campaign.pk, table])
    client_for(group.owner).post(url, {"subject": group["Pip"].pk})
    group.battle()
    wizard = Wizard(group).at("experience", "Pip").play(1)
    wizard.at("advances", "Pip").play(3, 4, 1, 3, 4, 1)
    assert (group["Pip"].experience, group.stats("Pip")["i"]) == (12, 5)


def test_no_ganger_is_sent_searching_for_a_leader_who_is_dead(playing):
    group = playing("income", "trade")
    lands(group, "Holestead", "Water Still")
    group.battle(Ash=OUT)
    wizard = Wizard(group).play(*DEAD)
    assert (wizard.question.hint, wizard.question.or_fewer) == (
        "2 can be worked. The best are ticked.",
        False,
    )


def test_a_rescue_asks_who_attacked_before_any_dice_and_who_was_freed(playing):
    group = playing("scenarios", "income")
    capture(group, "Tam")
    battle = group.battle()
    reports.set_scenario(actor=group.owner, battle=battle, scenario_fields={"scenario": "Rescue"})
    page = text_of(client_for(group.owner).get(battle.get_absolute_url()))
    assert "Who was freed? Tam" in page
    assert ("Say who attacked" in page, "On to the rolls" in page) == (True, False)
    assert "First say which side was the attacker" in Wizard(group).text


def test_an_older_battle_does_not_list_the_offers_of_a_later_one(playing):
    group = playing("trade")
    group.battle()
    group.finish()
    older = Wizard(group)
    group.battle()
    group.finish()
    assert "On offer until" in Wizard(group).text
    assert "On offer until" not in older.text
