"""A change applies from the next battle."""

from campaign.services.house_rules import change_tables
from tests.campaign.tables.editor import CHART
from tests.cast import client_for
from tests.rulesets.bench import VARIANT

OUT = {"state": "out"}


def test_an_open_battle_keeps_the_old_table_and_the_next_has_the_new(group):
    group.battle(Tam=OUT, Wick=OUT)
    group.roll("Tam", 2, 1, 1)
    change_tables(actor=group.organiser, tables=VARIANT)
    group.roll("Tam", 3, 1)
    group.roll("Wick", 3, 1)
    assert group.conditions("Tam") == group.conditions("Wick") == ["deafened"]
    group.finish()
    group.battle(Rook=OUT)
    group.roll("Rook", 3, 1)
    assert "rattled" in group.conditions("Rook")


def test_old_rolls_keep_their_table_and_old_conditions_their_effects(gangs):
    group = gangs
    group.battle(Tam=OUT)
    group.roll("Tam", 3, 2)
    change_tables(actor=group.organiser, tables=VARIANT)
    assert group.stats("Tam")["i"] == 2
    group.battle(Wick=OUT)
    group.roll("Wick", 3, 2)
    client = client_for(group.rival)
    old, new = (roll.get_absolute_url() for roll in group.rolls())
    assert "Partially Deafened" in client.get(old).text
    assert "Laid Up" not in client.get(old).text

    change_tables(actor=group.organiser, tables={CHART: None})
    assert "Laid Up" in client.get(new).text
    assert (group.stats("Wick")["ld"], group.stats("Wick")["i"]) == (6, 3)
    assert "Ébranlé" in client.get(group["Wick"].get_absolute_url()).text
