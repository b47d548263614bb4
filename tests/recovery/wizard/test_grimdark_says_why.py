"""Grimdark decides nothing in silence."""

import pytest
from django.urls import reverse

from campaign.services.equipment import move
from recovery.battles import reports
from recovery.battles.taps import Adjust
from tests.cast import client_for
from tests.moves import buy, capture, due, gun, options, refused, standing_rolls, stash
from tests.page_text import text_of, visit

PASS, FAIL = 1, 10
HEAD = {"injuries": ["head"]}
SURGEONS = ["Ash", "Wick", "Pip", "Let them die"]


def dying(group):
    group.mark("Tam", **HEAD)
    group.roll("Tam", FAIL)
    return options(group, group.side(group.ours), "Tam")


@pytest.mark.parametrize("bearer", ["Tam", "Wick"])
def test_an_implant_that_is_carried_saves_a_life(grimdark, bearer):
    brain = buy(grimdark, grimdark.ours, "Cortex", kind="brain")
    move(actor=grimdark.owner, item=brain, to=grimdark[bearer])
    grimdark.battle()
    assert dying(grimdark) == SURGEONS
    grimdark.answer(grimdark.side(grimdark.ours), pick=str(grimdark["Ash"].key))
    grimdark.roll("Tam", PASS)
    assert (grimdark["Tam"].status, grimdark.value(bearer).items[-1].name) == (
        "active",
        f"{bearer}'s gun",
    )


def test_one_that_was_stored_under_an_implants_name_is_that_implant(grimdark):
    buy(grimdark, grimdark.ours, "brain implant")
    grimdark.battle()
    assert dying(grimdark) == SURGEONS


@pytest.mark.parametrize("data", [{"kind": "brain"}, {"name": "Brain implant"}])
def test_buying_one_starts_from_its_kind(grimdark, data):
    client, url = client_for(grimdark.owner), reverse("buy_other", args=[grimdark.ours.pk])
    assert next(iter(client.get(url).context["form"].fields)) == "kind"
    client.post(url, data)
    assert [(item.name, item.kind) for item in grimdark.value("Rats").stash] == [
        ("Brain implant", "brain")
    ]


@pytest.mark.parametrize(
    ("before", "saves"), [(None, True), ("casualty", False), ("result", False)]
)
def test_one_bought_in_the_briefing_is_in_time_until_the_fighting_begins(grimdark, before, saves):
    battle = grimdark.battle(briefed=True)
    if before == "casualty":
        grimdark.mark("Rook", damage=1)
    if before == "result":
        reports.record_result(actor=grimdark.owner, battle=battle, winners=[])
    buy(grimdark, grimdark.ours, "Cortex", kind="brain")
    reports.record_result(actor=grimdark.owner, battle=battle, winners=[])
    assert dying(grimdark) == (SURGEONS if saves else SURGEONS[-1:])


def test_a_death_for_want_of_one_says_so_and_waits_for_a_tap(grimdark):
    grimdark.battle()
    dying(grimdark)
    side = grimdark.side(grimdark.ours)
    assert "Rats has no brain implant" in text_of(visit(grimdark.owner, "wizard", side.pk))
    assert "Dying" in text_of(visit(grimdark.owner, "warband", grimdark.ours.pk))
    grimdark.answer(side, pick="none")
    assert grimdark["Tam"].steps.get().sentences[1:3] == ["Rats has no brain implant", "Dead"]
    assert stash(grimdark, "Rats") == [gun(grimdark, "Tam").name]


@pytest.mark.parametrize(("pick", "status"), [("we", "captured"), ("nobody", "active")])
def test_one_left_behind_by_a_side_that_is_not_marked_as_fled_is_asked_about(
    grimdark, pick, status
):
    grimdark.battle(Tam={"left_behind": True})
    grimdark.answer(grimdark.side(grimdark.ours), pick=pick)
    assert grimdark["Tam"].status == status


def test_who_fled_is_locked_once_a_result_rests_on_it(grimdark):
    battle = grimdark.battle(
        Tam={"left_behind": True}, Rook={"damage": 1}, Moth={"left_behind": True}
    )
    reports.record_result(actor=grimdark.rival, battle=battle, fled=[grimdark.theirs.key])
    grimdark.roll("Rook", FAIL)
    assert "Who fled?" in text_of(visit(grimdark.owner, "battle", battle.pk))
    with refused(grimdark, "only an organiser"):
        reports.record_result(
            actor=grimdark.owner, battle=battle, fled=Adjust("+", grimdark.ours.key)
        )
    assert [side.warband for side in battle.sides.filter(fled=True)] == [grimdark.theirs]


def test_a_side_says_that_it_fled_after_the_opponents_first_roll(grimdark):
    battle = grimdark.battle(Tam={"left_behind": True}, Rook={"damage": 1})
    grimdark.roll("Rook", FAIL)
    reports.record_result(actor=grimdark.owner, battle=battle, fled=Adjust("+", grimdark.ours.key))
    grimdark.answer(grimdark.side(grimdark.ours))
    assert grimdark["Tam"].status == "captured"


def test_one_who_was_knocked_out_by_nobody_known_is_asked_about(grimdark):
    grimdark.battle(Tam={"unconscious": True})
    side = grimdark.side(grimdark.ours)
    assert options(grimdark, side) == ["Vex", "Rook", "Moth", "Nib", "It was no enemy"]
    grimdark.answer(side, pick=str(grimdark["Rook"].key))
    grimdark.roll("Tam", FAIL)
    assert [condition.about for condition in grimdark.value("Tam").conditions] == ["Rook"]


def test_one_who_is_kidnapped_in_the_same_mission_can_still_be_blamed(grimdark):
    capture(grimdark, "Nib", by=grimdark.ours)
    grimdark.battle(Tam={"unconscious": True}, Rook={"dragged_off": True})
    grimdark.answer(grimdark.side(grimdark.theirs))
    assert grimdark["Rook"].status == "captured"
    assert options(grimdark, grimdark.side(grimdark.ours))[:-1] == ["Vex", "Rook", "Moth"]


def test_no_grudge_is_rolled_against_the_dead(grimdark):
    grimdark.battle(Tam={"unconscious": True, "by": grimdark["Rook"].key}, Rook=HEAD)
    grimdark.roll("Rook", FAIL)
    grimdark.answer(grimdark.side(grimdark.theirs), pick="none")
    grimdark.answer(side := grimdark.side(grimdark.ours))
    assert (due(grimdark, side), standing_rolls(grimdark, "Tam")) == ([], [])
    assert "No grudge, as Rook is no more" in grimdark["Tam"].steps.get().sentences


def test_a_checks_record_gives_its_faces_and_what_they_needed(grimdark):
    grimdark.battle(Tam={"injuries": ["gut"]})
    grimdark.roll("Tam", 9)
    page = text_of(visit(grimdark.owner, "entry", grimdark.rolls()[0].pk))
    assert "Faces 9 Needs 6 or under" in page
