import pytest
from django.urls import reverse

from campaign.services.campaigns import change_settings
from tests.cast import client_for
from tests.page_text import text_of, visit


def send(group, **fields):
    data = {"label": "Weather", "dice": "D66", "token": "t", **fields}
    return client_for(group.owner).post(
        reverse("free_roll", args=[group.campaign_id]), data, follow=True
    )


def test_table_dice_are_recorded_and_shown(group):
    page = text_of(send(group, faces="4 1"))

    assert "D66, rolled on the table" in page
    assert "4, 1, read as 41" in page


def test_a_second_tap_shows_the_first_roll(group):
    send(group)
    page = text_of(send(group))

    (roll,) = group.rolls()
    assert roll.by_app
    assert f"Already done: Rolled for “Weather” and got {roll.label}" in page


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"faces": "7 1"}, "A D6 has no 7"),
        ({"faces": "4"}, "takes 2 dice, not 1"),
        ({"faces": "four"}, "as a number"),
        ({"dice": "99D6"}, "Roll 1 to 10 dice"),
        ({"dice": "5"}, "Give dice to roll"),
        ({"label": "x" * 10_000}, "at most 100 characters"),
    ],
)
def test_bad_input_is_explained_and_rolls_nothing(group, fields, message):
    assert message in text_of(send(group, **fields))
    assert group.rolls() == []


def test_without_table_dice_faces_are_neither_asked_for_nor_taken(group):
    change_settings(actor=group.organiser, name="The Sump", table_dice=False, settings={})

    assert "Faces" not in text_of(visit(group.owner, "free_roll", group.campaign_id))
    assert "the app rolls all the dice" in text_of(send(group, faces="6 6"))
    assert group.rolls() == []
