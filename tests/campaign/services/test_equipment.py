import pytest

from campaign.errors import Repeated
from campaign.journal import Actor
from campaign.services import buying, equipment
from rulesets.core.fighters import Item
from tests.moves import OUT, afflict, buy, capture, gun, refused, stash


def test_buying_and_selling_move_credits_and_value(group):
    sword = buy(group, group.ours, "Sword", 10, on="Tam")
    assert (group["Rats"].credits, group.value("Tam").value) == (490, 85)
    equipment.sell(actor=group.owner, item=sword, price=5)
    assert (group["Rats"].credits, group.value("Tam").value) == (495, 75)
    with refused(group, "Sword is sold"):
        equipment.sell(actor=group.owner, item=sword, price=5)


def test_a_double_tap_buys_once(group):
    form = {"actor": Actor(group.owner.member, "t"), "warband": group.ours}
    buying.buy(**form, item=Item(0, "Sword", 10))
    with pytest.raises(Repeated, match="Bought Sword"):
        buying.buy(**form, item=Item(0, "Sword", 10))
    assert (group["Rats"].credits, stash(group, "Rats")) == (490, ["Sword"])


def test_a_dead_fighters_gun_passes_through_the_stash_with_no_drift(grimdark):
    grimdark.battle(Tam={"injuries": ["head"]})
    grimdark.roll("Tam", 10)
    grimdark.finish()
    assert (grimdark["Tam"].status, stash(grimdark, "Rats")) == ("dead", ["Tam's gun"])
    equipment.move(actor=grimdark.owner, item=gun(grimdark, "Tam"), to=grimdark["Wick"])
    assert [fighter.value for fighter in grimdark.value("Rats").fighters] == [25, 0, 50, 25]
    assert (grimdark["Rats"].credits, stash(grimdark, "Rats")) == (500, [])


def test_a_casualty_or_captive_cannot_be_stripped(group):
    group.battle(Tam=OUT)
    capture(group, "Wick")
    for name, why in (("Tam", "Roll for them first"), ("Wick", "held by Crows")):
        with refused(group, why):
            equipment.move(actor=group.owner, item=gun(group, name), to=None)
        with refused(group, why):
            equipment.sell(actor=group.owner, item=gun(group, name), price=1)
        with refused(group, why):
            buy(group, group.ours, "Armour", on=name)


def test_equipment_stays_within_its_warband(group):
    with refused(group, "Rook is not with Rats"):
        equipment.move(actor=group.owner, item=gun(group, "Tam"), to=group["Rook"])
    with refused(group, "Only the player of Crows"):
        equipment.move(actor=group.owner, item=gun(group, "Rook"), to=group["Tam"])


def test_an_items_modifiers_count_while_it_is_carried(group):
    armour = buy(group, group.ours, "Heavy armour", on="Tam", modifiers={"i": -1})
    assert group.stats("Tam")["i"] == 2
    equipment.move(actor=group.owner, item=armour, to=None)
    assert group.stats("Tam")["i"] == 3


def test_a_bionic_leg_offsets_one_wound_while_it_is_there(group):
    afflict(group, "Tam", "leg_wound:left", "leg_wound:left")
    leg = buy(group, group.ours, "Bionic leg", on="Tam", offsets="leg_wound:left")
    assert group.stats("Tam")["m"] == 3
    equipment.sell(actor=group.owner, item=leg, price=0)
    assert (group.stats("Tam")["m"], len(group.conditions("Tam"))) == (2, 2)
