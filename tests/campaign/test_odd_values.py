"""Values that a form or a database could trip on."""

import pytest
from django.db import connection
from django.urls import reverse

from campaign.services.house_rules import change_tables
from campaign.services.warbands import edit_warband, found_warband
from recovery.battles.opening import open_battle
from tests.cast import client_for
from tests.moves import OUT, refused
from tests.page_text import rolls_on, visit
from tests.roster_pages import Page


def house_result(group, name, *effects):
    row = {"from": 1, "to": 6, "name": name, "text": "Odd.", "effects": list(effects)}
    change_tables(actor=group.organiser, tables={"serious_injuries": {"dice": "D6", "rows": [row]}})
    group.battle(Tam=OUT)
    group.roll("Tam", 1)


@pytest.mark.parametrize("other", ["ödland", "ÖDLAND", "O\N{COMBINING DIAERESIS}dland"])
def test_a_name_is_taken_in_any_letter_case(group, other):
    gang = found_warband(actor=group.owner, name="Ödland")

    with refused(group, "already has a gang"):
        found_warband(actor=group.rival, name=other)
    with refused(group, "already has a gang"):
        edit_warband(actor=group.rival, warband=group.theirs, name=other, faction="")
    edit_warband(actor=group.owner, warband=gang, name=other, faction="")


def test_an_outside_force_is_the_same_in_any_letter_case(group):
    battles = [
        open_battle(actor=group.organiser, warbands=[gang], outsiders=[name])
        for gang, name in ((group.ours, "Ödland"), (group.theirs, "ödland"))
    ]
    assert len({battle.sides.get(warband__outside=True).warband for battle in battles}) == 1


def test_a_result_is_found_in_any_letter_case(gangs):
    house_result(gangs, "Übler Fuß")

    assert rolls_on(visit(gangs.rival, "rolls", gangs.campaign_id, result="übler FUSS"))


def test_no_index_leaves_it_to_the_database_to_fold_what_is_not_ascii(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT indexname FROM pg_indexes WHERE indexdef ~* '(upper|lower)\\('"
            if connection.vendor == "postgresql"
            else "SELECT name FROM sqlite_master WHERE sql LIKE '%UPPER(%' OR sql LIKE '%LOWER(%'"
        )
        assert cursor.fetchall() == [("username_unique_in_any_case",)]


@pytest.mark.parametrize(
    ("page", "row", "field"),
    [
        ("hire_typed", "Rats", "type"),
        ("edit_fighter", "Tam", "type"),
        ("edit_fighter", "Tam", "initial-type"),
    ],
)
def test_an_unknown_type_is_no_fault(group, page, row, field):
    client, link = client_for(group.owner), reverse(page, args=[group[row].pk])
    fields = {**Page(client.get(link)).fields, "name": "Tam", field: "Ogre"}

    answer = client.post(link, fields)

    assert answer.status_code == (302 if field.startswith("initial") else 422)
    assert (group["Tam"].type, len(group.value("Rats").fighters)) == ("Ganger", 4)


def test_a_fighter_whom_the_dice_took_past_the_limits_can_be_renamed(gangs):
    gains = {"do": "stat", "stat": "s", "amount": 5000}, {"do": "experience", "amount": 999_999}
    house_result(gangs, "Mutation", *gains)
    client, link = client_for(gangs.owner), reverse("edit_fighter", args=[gangs["Tam"].pk])
    page = Page(client.get(link))

    assert 'value="5003" inputmode="numeric" min="1" max="5003"' in page.html
    assert client.post(link, {**page.fields, "s": 5004}).status_code == 422
    assert client.post(link, {**page.fields, "name": "Hulk"}).status_code == 302
    assert (gangs.stats("Hulk")["s"], gangs["Hulk"].experience) == (5003, 1_000_020)
