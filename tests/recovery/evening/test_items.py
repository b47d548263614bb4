"""The items that act. Expected values are from the rules."""

import pytest
from django.urls import reverse

from campaign.services import equipment, item_edits
from campaign.services.campaigns import change_settings
from campaign.services.fighters import dismiss
from campaign.services.hiring import Recruit, hire
from rosters.equipment import read_equipment
from rulesets.core.fighters import Condition, Item
from tests.cast import again, client_for
from tests.moves import (
    CAPTURED,
    OUT,
    afflict,
    buy,
    due,
    lands,
    refused,
    standing_rolls,
    stash,
    void,
    waiting,
)
from tests.page_text import text_of
from tests.recovery.evening.wizard import Wizard, profit

LEFT, RIGHT = 1, 6
TRY = "Yes, use it up"


@pytest.fixture
def group(playing):
    return playing("items")


def fit(group, name, on="Tam"):
    item = group.campaign.rules.armoury.find(name).item()
    return buy(group, group.ours, name, item.cost, on=on, modifiers=item.modifiers)


def is_asked(group):
    page = client_for(group.owner).get(group.ours.get_absolute_url())
    return "Which side is Bionic leg on?" in page.text


def kit(group, name):
    return [item.name for item in group.value(name).items]


@pytest.mark.parametrize(
    ("bionic", "injury", "stat", "hurt", "well", "chart"),
    [
        ("Bionic leg", "leg_wound:left", "m", 3, 4, (2, 3)),
        ("Bionic eye", "blinded_eye:left", "bs", 2, 3, (2, 6)),
        ("Bionic arm", "hand_injury:left:2", "ws", 2, 3, (2, 4)),
        ("Bionic arm", "hand_injury:left:2", "ws", 2, 3, (3, 3)),
    ],
)
def test_a_bionic_offsets_an_injury_until_a_new_one_wrecks_it(
    group, bionic, injury, stat, hurt, well, chart
):
    afflict(group, "Tam", injury)
    fit(group, bionic)
    assert (group.stats("Tam")[stat], group.stats("Tam")["a"]) == (
        well,
        1 + (bionic == "Bionic leg"),
    )
    group.battle(Tam=OUT)
    assert f"{bionic} is wrecked" in Wizard(group).play(*chart, LEFT).text
    assert (group.stats("Tam")[stat], group.stats("Tam")["a"]) == (hurt, 1)
    assert (group.conditions("Tam"), kit(group, "Tam")) == ([injury], ["Tam's gun"])
    assert group.side(group.ours).rating_after == group.rating("Rats")


def test_a_bionic_offsets_one_injury_and_the_other_side_is_hurt_as_usual(group):
    afflict(group, "Tam", "leg_wound:left", "leg_wound:left")
    fit(group, "Bionic leg")
    group.battle(Tam=OUT)
    Wizard(group).play(2, 3, RIGHT)
    assert (group.stats("Tam")["m"], "Bionic leg" in kit(group, "Tam")) == (2, True)


def test_a_wrecked_eye_retires_one_who_has_lost_the_other(group):
    afflict(group, "Tam", "blinded_eye:left")
    fit(group, "Bionic eye")
    afflict(group, "Tam", "blinded_eye:right")
    group.battle(Tam=OUT)
    Wizard(group).play(2, 6, LEFT)
    assert group["Tam"].status == "retired"


def test_a_bionic_that_is_moved_fits_its_new_bearer(group):
    afflict(group, "Tam", "leg_wound:left")
    afflict(group, "Wick", "leg_wound:right")
    equipment.move(actor=group.owner, item=fit(group, "Bionic leg"), to=group["Wick"])
    assert (group.stats("Tam")["m"], group.stats("Wick")["m"]) == (3, 4)


def test_a_lobo_chip_ends_head_wound_rolls_and_holds_i_at_1(group):
    afflict(group, "Tam", "head_wound", "head_wound")
    afflict(group, "Wick", "head_wound")
    fit(group, "Lobo-chip")
    group.battle(briefed=True)
    assert (due(group, group.side(group.ours)), group.stats("Tam")["i"]) == (
        ["Wick: Old wounds"],
        1,
    )


@pytest.mark.parametrize("name", ["Lobo-chip", "Skull chip"])
def test_a_chip_can_never_be_moved_or_sold(group, name):
    chip = fit(group, name)
    client_for(group.owner).post(
        reverse("edit_item", args=[chip.pk]), {"name": "Hat", "offsets": ""}
    )
    with refused(group, "for good"):
        equipment.move(actor=group.owner, item=chip, to=None)
    with refused(group, "for good"):
        equipment.sell(actor=group.owner, item=chip, price=1)
    dismiss(actor=group.owner, fighter=group["Tam"])
    assert stash(group, "Rats") == ["Tam's gun"]


def test_what_is_already_carried_begins_to_act_when_the_switch_is_turned_on(playing):
    group = playing()
    afflict(group, "Tam", "leg_wound:left")
    leg, _ = fit(group, "Bionic leg"), fit(group, "Lobo-chip")
    assert not is_asked(group)
    assert (group.stats("Tam")["m"], group.stats("Tam")["i"]) == (3, 3)
    change_settings(
        actor=group.organiser, name="The Sump", table_dice=True, settings={"items": True}
    )
    assert (group.stats("Tam")["m"], group.stats("Tam")["i"], is_asked(group)) == (3, 1, True)
    news = "Say which side Tam's Bionic leg is on, so that it can act"
    assert news in waiting(group.owner, "notice")
    client_for(group.owner).post(reverse("item", args=[leg.pk]), {"way": "bionic_leg:left"})
    assert (group.stats("Tam")["m"], is_asked(group)) == (4, False)
    assert news not in waiting(group.owner, "notice")


def test_a_veterans_bionic_is_not_fitted_by_his_injuries(group):
    wound, leg = Condition("leg_wound:left"), Item(0, "Bionic leg", 80)
    veteran = Recruit("Odo", "Ganger", experience=30, conditions=[wound], equipment=[leg])
    hire(actor=group.owner, warband=group.ours, recruits=[veteran])
    assert (group.stats("Odo")["m"], is_asked(group)) == (3, True)


def test_a_veteran_who_sees_only_by_a_bionic_is_asked_its_side_before_he_is_hired(group):
    blind = [Condition("blinded_eye:left"), Condition("blinded_eye:right")]

    def hire_with(typed):
        (eye,) = read_equipment(typed, group.campaign.game)
        kit = [Item(0, eye.name, offsets=eye.offsets)]
        veteran = Recruit("Odo", "Ganger", experience=30, conditions=blind, equipment=kit)
        hire(actor=group.owner, warband=group.ours, recruits=[veteran])

    with refused(group, "Say which side"):
        hire_with("Bionic eye")
    hire_with('Bionic eye [offsets: "blinded_eye:left"]')
    assert group["Odo"].status == "active"


@pytest.mark.parametrize("injuries", [(), ("leg_wound:left", "leg_wound:right")])
def test_a_bionic_that_could_go_on_either_side_waits_for_one_answer(group, injuries):
    afflict(group, "Tam", *injuries)
    leg = fit(group, "Bionic leg")
    assert (leg.offsets, is_asked(group)) == ("", True)
    with refused(group, "not waiting"):
        item_edits.fit(actor=group.owner, item=leg, way="lobo_chip")
    item_edits.fit(actor=group.owner, item=leg, way="bionic_leg:right")
    with refused(group, "not waiting"):
        item_edits.fit(actor=group.owner, item=leg, way="bionic_leg:left")
    assert fit(group, "Bionic leg").offsets == "bionic_leg:left"


@pytest.mark.parametrize(
    ("answers", "status", "carries", "captors_gain"),
    [
        (["No, he stays put"], "captured", ["Tam's gun", "Concealed blade"], []),
        ([TRY, 1], "dead", [], []),
        ([TRY, 2], "captured", ["Tam's gun"], []),
        ([TRY, 3], "active", [], ["Tam's gun"]),
        ([TRY, 4], "active", ["Tam's gun"], []),
    ],
)
def test_a_captive_may_use_up_a_concealed_blade(group, answers, status, carries, captors_gain):
    fit(group, "Concealed blade")
    group.battle(Tam=OUT)
    Wizard(group).play(*CAPTURED, *answers)
    assert (group["Tam"].status, kit(group, "Tam"), stash(group, "Crows")) == (
        status,
        carries,
        captors_gain,
    )
    assert group.side(group.ours).rating_after == group.rating("Rats")


def test_a_blade_that_was_sold_since_the_battle_cannot_be_used(group):
    blade = fit(group, "Concealed blade")
    group.battle()
    equipment.sell(actor=group.owner, item=blade, price=5)
    group.mark("Tam", **OUT)
    assert Wizard(group).play(*CAPTURED).question is None


def test_a_fuel_rod_is_used_up_to_make_a_settlement(group):
    rod = fit(group, "Isotropic fuel rod", on=None)
    slag, _ = lands(group, "Slag", "Settlement")
    assert "Use the fuel rod" in client_for(group.owner).get(reverse("item", args=[rod.pk])).text
    wizard = Wizard(group, between=True).at("fuel_rod", mark=rod.key)
    assert wizard.options == ["Slag"]
    wizard.play("Slag")
    assert (again(slag).name, again(slag).income, stash(group, "Rats")) == ("Settlement", "30", [])


@pytest.mark.parametrize(
    ("faces", "price"),
    [
        ((1,), 0),
        ((2, 5), 5),
        ((3, 1, 2, 3, 4), 40),
        ((4, 1, 2, 3, 4, 5, 6), 51),
        ((5, 3, 4), 35),
        ((6, 3, 4), 70),
    ],
)
def test_a_mung_vase_is_sold_on_a_later_visit(group, faces, price):
    vase = fit(group, "Mung vase", on=None)
    page = client_for(group.owner).get(reverse("item", args=[vase.pk]))
    assert "after your next battle" in text_of(page)
    group.battle()
    group.finish()
    Wizard(group, between=True).at("vase", mark=vase.key).play(*faces)
    assert (profit(group), stash(group, "Rats")) == (price, [])
    void(group, standing_rolls(group)[0].entry)
    assert (profit(group), stash(group, "Rats")) == (0, ["Mung vase"])
