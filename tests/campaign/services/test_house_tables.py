import pytest

from campaign.services.house_rules import change_tables
from campaign.services.rolls import odds_of
from rulesets.house.table_data import write_table
from rulesets.necromunda.injuries import CHART
from tests.moves import CHEST_WOUND, OUT, last, refused, void

LAID_UP = {"from": 22, "to": 22, "name": "Laid up", "effects": [{"do": "miss", "amount": "D3"}]}


def replace_chest_wound(group, *rows):
    table = write_table(CHART)
    table["rows"][2:3] = rows
    change_tables(actor=group.organiser, tables={CHART.id: table})


@pytest.mark.parametrize("rows", [[], [LAID_UP, LAID_UP]], ids=["gap", "overlap"])
def test_a_table_that_cannot_be_played_is_not_saved(gangs, rows):
    with refused(gangs, "22"):
        replace_chest_wound(gangs, *rows)


def test_a_fighter_who_misses_battles_is_fielded_once_they_have_been_played(gangs):
    replace_chest_wound(gangs, LAID_UP)
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 2, 2, 4)
    for left in ("2 battles", "1 battle"):
        gangs.battle()
        with refused(gangs, f"Misses {left}"):
            gangs.mark("Tam", **OUT)
        gangs.finish()
    gangs.battle(Tam=OUT)


def test_an_old_roll_shows_the_table_as_it_was(gangs):
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", *CHEST_WOUND)
    replace_chest_wound(gangs, LAID_UP)
    assert "Chest Wound" in [
        chance.label for chance in odds_of(gangs.rolls()[0], gangs.campaign.game)
    ]
    assert gangs.stats("Tam")["t"] == 2


def test_a_change_that_a_battle_was_played_by_cannot_be_voided(gangs):
    replace_chest_wound(gangs, LAID_UP)
    gangs.battle(Tam=OUT)
    gangs.roll("Tam", 2, 2, 4)
    with refused(gangs, "Change the rules again instead"):
        void(gangs, last(gangs, "rules"))
