import pytest

from campaign.errors import Refused
from campaign.models import Item, Void
from campaign.services import equipment
from campaign.services.fighters import dismiss
from campaign.services.hiring import Recruit, hire
from campaign.services.territories import add_territory
from recovery.captives import captors
from recovery.captives.offers import accept_offer
from recovery.corrections import voiding
from recovery.models import Deal
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    buy,
    capture,
    due,
    entries,
    gun,
    last,
    offer,
    preview,
    refused,
    standing_rolls,
    state,
    void,
    waiting,
)


def test_a_voided_death_returns_the_rating_exactly_and_asks_again(gangs):
    rating = gangs.rating("Rats")
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *DEAD)
    assert gangs.rating("Rats") == rating - (50 + 25 + 21)
    void(gangs, last(gangs, "roll"))
    assert gangs.rating("Rats") == rating
    assert Item.with_void.filter(name="Tam's gun").count() == 1
    assert "fresh dice" in waiting(gangs.rival, "notice")[0]
    gangs.roll("Tam", *RECOVERS)
    assert [roll.faces for roll in gangs.rolls()] == [list(DEAD), list(RECOVERS)]


ACTIONS = {
    "hire": lambda g: hire(actor=g.owner, warband=g.ours, recruits=[Recruit("New", "Juve")]),
    "dismiss": lambda g: dismiss(actor=g.owner, fighter=g["Ash"]),
    "buy": lambda g: buy(g, g.ours, "Sword", 10, on="Ash"),
    "sell": lambda g: equipment.sell(actor=g.owner, item=gun(g, "Ash"), price=9),
    "territory": lambda g: add_territory(actor=g.owner, warband=g.ours, name="Slag"),
    "release": lambda g: captors.release(actor=g.rival, captive=g["Tam"]),
    "ransom": lambda g: accept_offer(actor=g.owner, offer=offer(g, g.theirs, 70)),
}


@pytest.mark.parametrize("action", ACTIONS)
def test_any_action_can_be_voided(group, action):
    capture(group, "Tam")
    before = state(group)
    ACTIONS[action](group)
    assert state(group) != before
    void(group, last(group, action))
    assert state(group) == before


def test_a_kill_and_a_deal_can_be_voided(grimdark):
    capture(grimdark, "Tam", "Wick")
    before = state(grimdark)
    grimdark.answer(grimdark.theirs, name="Wick", rule="kill")
    killing = last(grimdark)
    ACTIONS["ransom"](grimdark)
    void(grimdark, killing)
    void(grimdark, last(grimdark, "ransom"))
    assert (state(grimdark), Deal.objects.count()) == (before, 0)


def test_voiding_one_roll_keeps_the_earlier_rolls_of_its_step(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 2, 3, 1)
    void(gangs, last(gangs, "roll"))
    gangs.roll("Tam", 6)
    assert gangs.conditions("Tam") == ["leg_wound:right"]


def test_a_step_is_rolled_afresh_and_what_did_not_rest_on_it_stands(group):
    group.battle(Tam=OUT, Rook=OUT)
    group.roll("Tam", 2, 3, 1, 5)
    group.roll("Rook", *CHEST_WOUND)
    void(group, group["Tam"].steps.get(rule="injury"))
    assert (group["Tam"].experience, group.conditions("Rook")) == (26, ["chest_wound"])
    group.roll("Tam", *RECOVERS)
    assert (group["Tam"].experience, group.conditions("Tam")) == (26, [])


def test_one_who_dies_on_the_fresh_roll_gives_back_his_experience(group):
    group.battle(Tam=OUT)
    group.roll("Tam", *RECOVERS, 5)
    void(group, group["Tam"].steps.get(rule="injury"))
    group.roll("Tam", *DEAD)
    assert group["Tam"].experience == 21
    void(group, group["Tam"].steps.get(rule="injury"))
    group.roll("Tam", *RECOVERS)
    assert group["Tam"].experience == 26


@pytest.mark.parametrize(("fresh", "faces"), [(False, [[16], [14]]), (True, [[16]])])
def test_fresh_dice_for_what_goes_along_is_a_separate_choice(pendragon, fresh, faces):
    pendragon.battle(pendragon.ours, Tam={"level": "wounded"})
    pendragon.answer(side := pendragon.side(pendragon.ours), pick="field")
    pendragon.roll("Tam", 15, 14)
    void(pendragon, entries(pendragon, "roll")[0], fresh_dice=fresh)
    pendragon.answer(side, 16)
    assert [roll.faces for roll in standing_rolls(pendragon)] == faces


def test_fresh_dice_for_one_wound_are_not_those_kept_for_the_next(pendragon):
    pendragon.battle(pendragon.ours, briefed=True)
    side = pendragon.side(pendragon.ours)
    for face in (15, 16):
        pendragon.mark("Tam", level="wounded")
        pendragon.answer(side, pick="field")
        pendragon.answer(side, face)
    void(pendragon, entries(pendragon, "roll")[0])
    pendragon.answer(side, 17)
    assert [roll.faces for roll in standing_rolls(pendragon)] == [[17], [16]]


def test_a_whole_recovery_can_be_voided_leaving_its_report_open(group):
    battle = group.battle(Tam=OUT, Rook=OUT)
    with refused(group, "Nothing has been rolled"):
        void(group, battle)
    before = state(group)
    group.finish()
    void(group, battle)
    assert (state(group), standing_rolls(group)) == (before, [])
    group.mark("Tam", state="")


def test_voiding_the_opening_of_a_battle_takes_all_of_it(group):
    before = state(group)
    group.battle(Tam=OUT)
    group.finish()
    void(group, last(group, "battle"))
    assert (state(group), waiting(group.owner)) == (before, [])


def test_voiding_a_change_to_a_line_puts_the_line_back_and_asks_what_it_now_needs(new_group):
    group = new_group("necromunda", {"experience": False})
    group.battle(Tam=OUT)
    group.mark("Tam", state="")
    taken_back = last(group)
    group.finish(group.ours)
    void(group, taken_back)
    assert due(group, group.side(group.ours)) == ["Tam: Serious injury"]


@pytest.fixture
def ransomed(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CAPTURED)
    gangs.finish()
    ACTIONS["ransom"](gangs)
    return last(gangs, "roll")


def test_a_preview_names_what_changes_and_changes_nothing(gangs, ransomed):
    head, first = gangs.campaign.head, preview(void, gangs, ransomed)
    assert first.voided == [ransomed.number]
    assert first.changes[:2] == [
        "The purse of Rats goes from 430 to 500 credits",
        "The purse of Crows goes from 570 to 500 credits",
    ]
    assert (gangs.campaign.head, Void.objects.count()) == (head, 0)
    dismiss(actor=gangs.owner, fighter=gangs["Tam"])
    with refused(gangs, "Read what this comes to"):
        void(gangs, ransomed, seen=first.digest)
    void(gangs, ransomed, seen=preview(void, gangs, ransomed).digest)
    assert gangs["Tam"].status == "dismissed"
    assert (gangs["Rats"].credits, gangs["Crows"].credits) == (500, 500)


def test_a_ransom_that_has_been_spent_comes_back_as_far_as_it_can(gangs, ransomed):
    buy(gangs, gangs.theirs, "Plasma", 501)
    void(gangs, ransomed)
    assert (gangs["Crows"].credits, gangs["Rats"].credits) == (0, 499)
    assert "Crows gives back what it has, 1 less than the price" in str(last(gangs, "refund"))


def test_what_cannot_be_voided_says_so(gangs, ransomed):
    with pytest.raises(Refused, match="Only an organiser"):
        voiding.void(actor=gangs.owner, subject=ransomed, reason="Unlucky")
    rewind = void(gangs, ransomed)
    for entry, why in (
        (ransomed, "already been voided"),
        (rewind, "A rewind cannot be voided"),
        (last(gangs, "refund"), "follows from the report"),
        (last(gangs, "muster"), "goes only with its battle"),
        (last(gangs, "member"), "membership"),
        (last(gangs, "campaign"), "own entries"),
    ):
        with refused(gangs, why):
            void(gangs, entry)
