"""What a correction does to stakes, goods and allowances once play has gone on."""

import pytest

from campaign.errors import Refused
from campaign.models import Entry, Roll
from campaign.services.territories import give_up_territory
from recovery.captives.offers import accept_offer, make_offer
from recovery.corrections.deleting import delete_battle
from recovery.corrections.voiding import void
from recovery.history import wording
from recovery.models import Step
from tests.cast import again
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, boss, one
from tests.necromunda_2023.test_captives import fail_to_rescue
from tests.page_text import text_of


@pytest.fixture
def gangs(hive):
    fighters = boss(), one("Tam", "Gunner"), one("Pip", "Gunner")
    hive.gang(*fighters, lands=["Tunnels"], stash=["Boltgun"])
    hive.foes()
    return hive


def fight_for(hive, land, winner):
    holder, won = again(land).holder, winner == "Rats"
    hive.meet_for(hive.challenge(again(land), by=hive.theirs if holder == hive.ours else None))
    hive.report(won=won)
    hive.finish(hive.ours, hive.theirs)
    return hive.latest


def ransom(hive, *names, sender=None, credits=0, goods=()):
    sender, captives = sender or hive.ours, [hive[name] for name in names]
    terms = {"captives": captives, "credits": credits, "goods": goods, "buyer": sender}
    made = make_offer(actor=hive.player_of(sender), sender=sender, **terms)
    accept_offer(actor=hive.player_of(captives[0].captor), offer=made)


@pytest.mark.parametrize("later", ["Crows", "Rats", "Crows Rats"])
def test_a_stake_stays_with_whoever_won_it_last(gangs, later):
    land = gangs.unclaimed("Workshop")
    first = fight_for(gangs, land, "Rats")
    for winner in later.split():
        fight_for(gangs, land, winner)
    for corrected in (gangs.theirs, gangs.ours):
        gangs.correct_winner(corrected, battle=first)
        assert again(land).holder.name == winner


def test_a_stake_that_was_passed_on_is_not_taken_by_a_second_correction(gangs):
    land = gangs.unclaimed("Workshop")
    battle = fight_for(gangs, land, "Rats")
    give_up_territory(actor=gangs.owner, territory=again(land), to=gangs.theirs)
    gangs.correct_winner(gangs.theirs)
    gangs.correct_winner(gangs.ours)
    assert again(land).holder == gangs.theirs
    page = gangs.client().get(battle.get_absolute_url())
    assert "Rats takes Workshop. Today Crows holds it" in text_of(page)


def test_the_winner_takes_a_stake_whose_earlier_battle_is_corrected_during_the_game(gangs):
    land = gangs.unclaimed("Workshop")
    first = fight_for(gangs, land, "Rats")
    gangs.meet_for(gangs.challenge(again(land), by=gangs.theirs))
    gangs.correct_winner(battle=first)
    gangs.report(won=False)
    assert again(land).holder == gangs.theirs


def test_a_stake_cannot_be_passed_on_while_a_player_could_still_undo_the_result(gangs):
    land = gangs.unclaimed("Workshop")
    gangs.meet_for(gangs.challenge(land))
    gangs.report(won=True)
    gangs.finish(gangs.ours)
    with pytest.raises(Refused, match="at stake"):
        give_up_territory(actor=gangs.owner, territory=again(land), to=None)
    gangs.finish(gangs.theirs)
    give_up_territory(actor=gangs.owner, territory=again(land), to=None)


def test_an_item_goes_back_from_the_fighter_who_was_given_it(gangs):
    gangs.capture()
    ransom(gangs, "Tam", goods=[gangs.item("Rats", "Boltgun")])
    gangs.post("item", gangs.item("Crows", "Boltgun"), to=gangs["Vex"].pk, by=gangs.theirs)
    gangs.correct("Tam")
    assert (gangs.kit("Rats"), gangs.kit("Vex")) == (["Boltgun"], [])


@pytest.mark.parametrize(("first", "second"), [("Tam", "Pip"), ("Pip", "Tam")])
def test_goods_for_two_captives_go_back_when_neither_was_captured(gangs, first, second):
    gangs.fight(Tam=OUT, Pip=OUT)
    gangs.ends(f"5 5 5 5 1 1 {LOSS}")
    gangs.ends(WIN, gangs.theirs)
    ransom(gangs, "Tam", "Pip", goods=[gangs.land("Tunnels"), gangs.item("Rats", "Boltgun")])
    gangs.correct(first)
    assert (gangs.lands(), gangs.kit("Rats")) == (["Settlement"], [])
    assert f"were for {second} too" in str(Entry.objects.get(action="refund"))
    gangs.correct(second)
    assert (gangs.lands(), gangs.kit("Rats")) == (["Settlement", "Tunnels"], ["Boltgun"])


def test_no_gang_is_paid_twice_for_a_captive_who_was_traded_on_and_then_ransomed(gangs):
    gangs.capture()
    battle, moles = gangs.latest, gangs.third_gang()
    fail_to_rescue(gangs)
    ransom(gangs, "Tam", sender=moles, credits=20)
    ransom(gangs, "Tam", credits=50)
    before = [gangs[name].credits for name in ("Rats", "Crows", "Moles")]
    gangs.correct("Tam", battle)
    assert [gangs[name].credits for name in ("Rats", "Crows", "Moles")] == before
    assert wording.overtaken("Tam") in str(Entry.objects.get(action="refund"))


@pytest.mark.parametrize("undone", ["battle", "trade", "next rewards"])
def test_the_latest_trade_roll_stands_whatever_becomes_of_earlier_battles(gangs, undone):
    battles = []
    for faces in ("6 6", "4 4", "5 5"):
        gangs.fight()
        gangs.ends(LOSS)
        gangs.ends(WIN, gangs.theirs)
        gangs.ends(faces, step="Trade")
        battles.append(gangs.latest)
    if undone == "battle":
        delete_battle(actor=gangs.organiser, battle=battles[0], reason="Twice")
    else:
        gangs.latest, rule = battles[undone != "trade"], undone.split()[-1]
        step = Step.objects.get(rule=rule, side=gangs.side(gangs.ours))
        void(actor=gangs.organiser, subject=step, reason="Cocked")
        gangs.finish(gangs.ours)
    assert gangs.counters()["availability"] == 12


@pytest.mark.parametrize(("rounds_later", "allowance"), [(0, 250), (1, None)])
def test_a_voided_hire_gives_back_an_allowance_only_in_its_round(gangs, rounds_later, allowance):
    for _ in range(4):
        gangs.next_round()
    gangs.hire("Gunner")
    hired = Entry.objects.filter(action="hire").latest("pk")
    for _ in range(rounds_later):
        gangs.next_round()
    void(actor=gangs.organiser, subject=hired, reason="A slip")
    assert (gangs.counters().get("allowance"), gangs["Rats"].credits) == (allowance, 100)


def test_a_fixer_who_fell_sick_after_the_rewards_still_earns_when_they_are_rolled_again(hive):
    hive.gang(boss(has=["skill=Fixer"]), lands=["Refuse Drift"])
    hive.foes()
    hive.fight()
    hive.finish(hive.theirs)
    hive.ends("1 1 1 3 3 1 2")
    assert hive.unfit("Ash") == "In recovery"
    rewards = Step.objects.get(rule="rewards", warband=hive.ours)
    void(actor=hive.organiser, subject=rewards, reason="Cocked")
    hive.finish(hive.ours)
    assert Roll.objects.filter(question__startswith="fixer", entry__void=None).count() == 1
