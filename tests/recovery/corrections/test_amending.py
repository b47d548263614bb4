"""A player's own mending of a mis-tapped table die."""

import pytest

from campaign.services.hiring import Recruit, hire
from recovery.battles.summary import summarise
from recovery.captives.offers import accept_offer
from recovery.corrections.amending import amend, answer_request
from tests.cast import client_for
from tests.forms import says
from tests.moves import (
    CAPTURED,
    CHEST_WOUND,
    DEAD,
    OUT,
    RECOVERS,
    gun,
    offer,
    refused,
    standing_rolls,
    waiting,
)


def latest(group):
    return standing_rolls(group)[-1]


def test_a_table_roll_can_be_amended_once_and_everyone_sees_it(hurt):
    hurt.roll("Tam", *CHEST_WOUND)
    with refused(hurt, "That is for Rats"):
        amend(actor=hurt.rival, roll=latest(hurt), faces=RECOVERS)
    amend(actor=hurt.owner, roll=latest(hurt), faces=RECOVERS)
    assert (hurt.conditions("Tam"), latest(hurt).faces) == ([], list(RECOVERS))
    (flag,) = summarise(hurt.tasks(hurt.side(hurt.ours))[0]).flags
    assert flag.startswith(f"{hurt.owner.member}: Amended a table roll from 2 2 to 4 4")
    with refused(hurt, "only once"):
        amend(actor=hurt.owner, roll=latest(hurt), faces=(6, 6))


def test_the_apps_dice_are_final(hurt):
    hurt.answer(hurt.side(hurt.ours), name="Tam")
    with refused(hurt, "final"):
        amend(actor=hurt.owner, roll=latest(hurt), faces=RECOVERS)


@pytest.mark.parametrize("faces", [(4,), (7, 1), CHEST_WOUND])
def test_the_faces_must_be_other_faces_of_the_same_dice(hurt, faces):
    hurt.roll("Tam", *CHEST_WOUND)
    with refused(hurt, "faces"):
        amend(actor=hurt.owner, roll=latest(hurt), faces=faces)


def test_only_the_sides_last_answer_can_be_amended(hurt):
    hurt.roll("Tam", *CHEST_WOUND)
    first = latest(hurt)
    hurt.roll("Wick", *CHEST_WOUND)
    second = latest(hurt)
    hurt.roll("Rook", *CHEST_WOUND)
    with refused(hurt, "More has happened"):
        amend(actor=hurt.owner, roll=first, faces=RECOVERS)
    amend(actor=hurt.owner, roll=second, faces=RECOVERS)
    assert (hurt.conditions("Wick"), hurt.side(hurt.ours).finished) == ([], True)


@pytest.mark.parametrize("since", ["ransom", "battle"])
def test_nothing_may_rest_on_it(gangs, since):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CAPTURED)
    if since == "ransom":
        gangs.finish()
        accept_offer(actor=gangs.owner, offer=offer(gangs, gangs.theirs, 70))
    else:
        gangs.battle()
    with refused(gangs, "More has happened"):
        amend(actor=gangs.owner, roll=latest(gangs), faces=RECOVERS)


@pytest.mark.parametrize("who", ["rival", "organiser"])
@pytest.mark.parametrize(("faces", "status"), [(DEAD, "dead"), (CAPTURED, "captured")])
def test_undoing_a_death_or_a_capture_needs_a_yes(hurt, third, who, faces, status):
    bystander, _ = third(hurt)
    hurt.roll("Tam", *faces)
    roll = latest(hurt)
    amend(actor=hurt.owner, roll=roll, faces=CHEST_WOUND)
    assert hurt["Tam"].status == status
    asked = "Rats asks to amend a roll for Tam"
    assert asked in waiting(getattr(hurt, who))
    assert asked not in waiting(hurt.owner) + waiting(bystander)
    for actor in (hurt.owner, bystander):
        with refused(hurt, "for the opponent or an organiser"):
            answer_request(actor=actor, roll=roll, agree=True)

    answer_request(actor=getattr(hurt, who), roll=roll, agree=True)

    assert asked not in waiting(hurt.rival) + waiting(hurt.organiser)
    assert (hurt["Tam"].status, hurt.conditions("Tam")) == ("active", ["chest_wound"])
    assert (gun(hurt, "Tam").gone, latest(hurt).actor) == ("", hurt.owner.member)


def test_a_no_is_final(hurt):
    hurt.roll("Tam", *DEAD)
    amend(actor=hurt.owner, roll=latest(hurt), faces=RECOVERS)
    with refused(hurt, "asked already"):
        amend(actor=hurt.owner, roll=latest(hurt), faces=CHEST_WOUND)
    answer_request(actor=hurt.rival, roll=latest(hurt), agree=False)
    assert "would not agree" in waiting(hurt.owner, "notice")[0]
    with refused(hurt, "only once"):
        amend(actor=hurt.owner, roll=latest(hurt), faces=CHEST_WOUND)
    with refused(hurt, "no longer asked"):
        answer_request(actor=hurt.organiser, roll=latest(hurt), agree=True)


def test_the_side_rolls_on_only_once_it_lets_the_first_result_stand(hurt):
    hurt.roll("Tam", *DEAD)
    amend(actor=hurt.owner, roll=(roll := latest(hurt)), faces=RECOVERS)
    rival, page = client_for(hurt.rival), hurt.latest.get_absolute_url()
    assert roll.amend_url in says(rival.get(page))
    assert "<b>Full Recovery</b>" in says(rival.get(roll.amend_url))
    with refused(hurt, "waits to be amended"):
        hurt.roll("Wick", *RECOVERS)
    answer_request(actor=hurt.owner, roll=roll, agree=False)
    hurt.roll("Wick", *RECOVERS)
    assert roll.amend_url not in says(rival.get(page))


def test_a_roll_between_battles_can_be_amended(group):
    hire(actor=group.owner, warband=group.ours, recruits=[Recruit("New", "Ganger")])
    group.answer(group.ours, 1)
    amend(actor=group.owner, roll=latest(group), faces=[6])
    assert group["New"].experience == 26
