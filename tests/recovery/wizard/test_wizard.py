from dataclasses import replace

import pytest
from django.urls import reverse

from campaign.errors import Repeated
from campaign.journal import Actor
from campaign.services import campaigns
from campaign.services.rolls import free_roll
from recovery.corrections import closing
from recovery.models import Step
from recovery.wizard import answering
from recovery.wizard.replay import peek
from rulesets import RULESETS
from rulesets.core.dice import D6
from rulesets.core.procedures import amount
from rulesets.core.runner import DivergedError
from tests.cast import client_for
from tests.moves import CAPTURED, CHEST_WOUND, DEAD, OUT, RECOVERS, due, gun, last, refused, waiting


def shown(group, side, **given):
    """The form that is on the screen now."""
    task, run = group.asking(side)
    return answering.Reply(task.slot, run.position, run.question.key, **given)


@pytest.fixture
def side(gangs):
    gangs.battle(Tam=OUT)
    return gangs.side(gangs.ours)


def test_table_dice_are_read_tens_first_and_audited(gangs, side):
    gangs.roll("Tam", 4, 1)
    (roll,) = gangs.rolls()
    assert (roll.dice, roll.faces, roll.value, roll.by_app) == ("D66", [4, 1], 41, False)
    assert (roll.actor, roll.fighter, roll.battle) == (
        gangs.owner.member,
        gangs["Tam"],
        gangs.latest,
    )
    assert (roll.label, roll.step) == ("Full Recovery", Step.objects.get().key)


def test_the_first_question_warns_that_rolling_confirms_the_report(gangs, side):
    client, page = client_for(gangs.owner), side.get_absolute_url()
    assert "The first roll confirms the report" in client.get(page).text
    gangs.roll("Tam", *RECOVERS)
    assert "The first roll confirms the report" not in client.get(page).text


def test_a_roll_says_what_it_changed(gangs, side):
    gangs.roll("Tam", *CHEST_WOUND)
    assert gangs.rolls()[0].changed == ["Chest Wound", "Loses 1 Toughness (now 2)"]


def test_a_roll_whose_effect_fails_is_not_saved(gangs, side, monkeypatch):
    monkeypatch.setattr("recovery.wizard.effects.give_condition", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        gangs.roll("Tam", *CHEST_WOUND)
    assert (gangs.rolls(), gangs.side(gangs.ours).report_confirmed) == ([], False)


@pytest.mark.parametrize(("faces", "why"), [((7, 1), "D6 has no 7"), ((1,), "takes 2 dice")])
def test_impossible_dice_change_nothing(gangs, side, faces, why):
    with refused(gangs, why):
        gangs.answer(side, *faces)


def test_a_campaign_can_rule_out_table_dice(gangs, side):
    campaigns.change_settings(actor=gangs.organiser, name="The Sump", table_dice=False, settings={})
    with refused(gangs, "the app rolls all the dice"):
        gangs.roll("Tam", *RECOVERS)
    gangs.answer(side)
    assert gangs.rolls()[0].by_app


@pytest.mark.parametrize("faces", [(2, 3), DEAD])
@pytest.mark.parametrize("token", ["the same form", None])
def test_a_second_answer_to_a_question_shows_the_first(gangs, side, faces, token):
    actor, reply = Actor(gangs.owner.member, token), shown(gangs, side, faces=faces)
    answering.answer(actor=actor, place=side, reply=reply)
    with pytest.raises(Repeated):
        answering.answer(actor=actor, place=side, reply=replace(reply, faces=RECOVERS))
    assert [roll.faces for roll in gangs.rolls()] == [list(faces)]


def test_a_form_from_before_the_report_changed_is_refused(gangs, side):
    reply = shown(gangs, side, faces=DEAD)
    gangs.mark("Tam", state="down")
    with refused(gangs, "Things have changed"):
        answering.answer(actor=gangs.owner, place=side, reply=reply)


def test_a_mild_result_after_a_grave_one_leaves_the_grave_one(gangs, side):
    gangs.roll("Tam", 2, 1, 2, *DEAD, *CAPTURED, 6, 6, 3)
    assert (gangs["Tam"].status, gangs["Tam"].experience) == ("captured", 24)
    assert [roll.discarded for roll in gangs.rolls()] == [False, False, True, False, False, False]


def test_the_dead_lose_what_they_carry(gangs, side):
    gangs.roll("Tam", *DEAD)
    assert gun(gangs, "Tam").gone == "lost"


def test_a_captive_who_retires_takes_their_equipment_home(gangs, side):
    gangs.roll("Tam", 2, 1, 3, *CAPTURED, 2, 6, 1, 2, 6, 6)
    assert (gangs["Tam"].status, gun(gangs, "Tam").warband) == ("retired", gangs.ours)


def test_the_captor_is_rolled_for_when_the_report_does_not_say(gangs, third):
    _, eels = third(gangs)
    gangs.battle(gangs.ours, gangs.theirs, eels, Tam=OUT, Wick={**OUT, "by": gangs.theirs.key})
    gangs.roll("Tam", *CAPTURED, 6)
    gangs.roll("Wick", *CAPTURED)
    assert (gangs["Tam"].captor, gangs["Wick"].captor) == (eels, gangs.theirs)


def test_roll_the_rest_stops_only_for_a_choice(gangs, monkeypatch):
    gangs.battle(Tam=OUT, Wick=OUT)
    side, dice = gangs.side(gangs.ours), iter([(5, 6), (1,), RECOVERS])
    monkeypatch.setattr("campaign.services.rolls.throw", lambda _: next(dice))
    gangs.answer(side, rest=True)
    assert due(gangs, side) == ["Tam: Serious injury"]
    with refused(gangs, "Still to roll: Tam"):
        answering.finish(actor=gangs.owner, side=side)
    gangs.answer(side, pick=str(gangs["Moth"].key))
    assert gangs.value("Tam").conditions[0].about == "Moth"
    assert gangs.side(gangs.ours).finished


def test_the_organiser_can_roll_for_an_absent_player_visibly(gangs, side):
    gangs.roll("Tam", *RECOVERS, actor=gangs.organiser)
    assert gangs.rolls()[0].behalf
    assert waiting(gangs.owner, "notice") == [f"{gangs.organiser.member} acted for Rats"]


def test_a_modifier_needs_a_reason_and_is_flagged(gangs):
    gangs.battle(Tam={"state": "down"})
    side = gangs.side(gangs.ours)
    with refused(gangs, "needs a reason"):
        gangs.answer(side, 4, modifier=-1)
    gangs.answer(side, 4, modifier=-1, reason="A medic")
    (roll,) = gangs.rolls()
    assert (roll.result, roll.modifier, roll.modifier_reason) == ("gets_up", -1, "A medic")
    assert roll.entry.data.flags == ["modifier"]


def test_only_a_check_takes_a_modifier(gangs, side):
    with refused(gangs, "takes no modifier"):
        gangs.answer(side, *DEAD, modifier=30, reason="Luck")


def test_a_free_roll_is_recorded_like_any_other(gangs):
    roll = free_roll(actor=gangs.rival, label="Scenario", dice="2d6", faces=[3, 4])
    assert (roll.value, str(last(gangs))) == (7, "Rolled for “Scenario” and got 7")
    with refused(gangs, "Give dice to roll"):
        free_roll(actor=gangs.rival, label="Scenario", dice="12")


def another_question(_scene):
    yield from amount(D6, "new", "Something new")


@pytest.mark.parametrize("release", [{"injury": another_question}, {}])
def test_a_release_that_changes_an_open_step_loses_nothing(gangs, side, monkeypatch, release):
    gangs.roll("Tam", 2, 1, 2, *CHEST_WOUND)
    reply, game = shown(gangs, side, faces=CHEST_WOUND), RULESETS["necromunda"]
    others = {name: rule for name, rule in game.rules.items() if name != "injury"}
    monkeypatch.setattr(game, "rules", others | release)

    with refused(gangs, "rules have changed"):
        answering.answer(actor=gangs.owner, place=side, reply=reply)
    board, (task,) = gangs.tasks(side)
    with pytest.raises(DivergedError):
        peek(board, task)
    client_for(gangs.owner).post(reverse("report_step", args=[task.step.pk]))
    assert "rules have changed" in waiting(gangs.organiser, "notice")[0]

    with refused(gangs, "Only an organiser"):
        closing.close_step(actor=gangs.owner, step=task.step, reason="A new release")
    closing.close_step(actor=gangs.organiser, step=task.step, reason="A new release")
    assert (gangs.conditions("Tam"), gangs.side(gangs.ours).finished) == (["chest_wound"], True)
