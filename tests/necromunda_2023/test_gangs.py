"""Building and keeping a gang: who may be hired, what they carry, and who is promoted."""

import pytest

from campaign.services.fighters import dismiss
from campaign.services.warbands import adjust_counter
from tests.campaign.armoury.test_lists import send
from tests.necromunda_2023.hive import LOSS, WIN, boss, one


def test_a_new_gang_is_built_checked_and_given_its_settlement_and_skills(hive):
    hive.post("new_warband", hive.campaign, name="Rats", faction="Orlock")
    hive.ours = hive["Rats"]
    for type_ in ("Road Captain", "Road Sergeant", "Gunner Specialist"):
        hive.hire(type_)
    hive.hire("Gunner Specialist", refused="Only one of a new gang")
    hive.hire("Road Captain", refused="one leader")
    hive.hire("Sister", refused="does not join Orlock")
    hive.post("finish_founding", hive.ours, refused="must number at least")
    hive.hire("Gunner")
    hive.buy("Road Captain 1", "Boltgun", 55, page="hire")
    hive.post("finish_founding", hive.ours)
    assert (hive["Rats"].credits, hive.lands(), hive.reputation()) == (
        1000 - 330,
        ["Settlement"],
        2,
    )
    hive.between("Fixer", "Road Captain 1: Free skill")
    assert (hive.knows("Road Captain 1"), hive.worth("Road Captain 1")) == (["Fixer"], 160)
    assert hive.due_between() == ["Road Sergeant 1: Free skill"]


@pytest.mark.parametrize(
    ("fighter", "ware", "why"),
    [
        (one("Tam", "Gunner"), "Long las", "no special or heavy"),
        (one("Tam", "Greenhorn"), "Heavy stubber", "no special or heavy"),
        (one("Tam", "Gunner Specialist"), "Long las", ""),
        (one("Tam", "Gunner", "Axe", "Two-handed axe"), "Stub gun", "3 weapon slots"),
        (one("Tam", "Gunner", "Axe", "Two-handed axe"), "Frag grenade", ""),
        (one("Tam", "Gunner", "Flak armour"), "Mesh armour", "already has a suit"),
        (one("Tam", "Gunner", "Flak armour"), "Scrap shield", ""),
        (one("Tam", "Gunner"), "Hotshot las pack (Lasgun)", "only for one who has a Lasgun"),
        (one("Tam", "Gunner", "Lasgun"), "Hotshot las pack (Lasgun)", ""),
        (one("Tam", "Cyber-Mastiff"), "Respirator", "takes no equipment"),
        (one("Tam", "Gunner", "Cult icon"), "Cult icon", "has one Cult icon"),
        (one("Tam", "Gunner"), "Ammo cache", "stays in the stash"),
    ],
)
def test_who_may_carry_what(hive, fighter, ware, why):
    hive.gang(boss(), fighter, stash=[ware])
    hive.move("Rats", ware, to="Tam", refused=why)
    assert hive.kit("Rats") == [ware] * bool(why)


def test_a_weapon_is_never_handed_back_and_wargear_only_for_its_like(hive):
    hive.gang(boss("Ash", "Road Captain", "Axe", "Flak armour"))
    hive.move("Ash", "Axe", refused="never handed back")
    hive.post("sell", hive.item("Ash", "Axe"), price=0, refused="never handed back")
    hive.move("Ash", "Flak armour", refused="only for its like")
    hive.post("buy", hive.ours, buy="15:Mesh armour")
    hive.move("Ash", "Flak armour")
    hive.move("Rats", "Mesh armour", to="Ash")
    hive.post("sell", hive.item("Rats", "Flak armour"), price=10, refused="by the roll")


def test_a_houses_own_price_is_the_items_value(hive):
    hive.gang(boss())
    bought = {"name": "Boltgun", "price": 50, "fighter": hive["Ash"].pk}
    hive.post("buy_other", hive.ours, **bought, refused="unless your House sells it")
    hive.post("buy_other", hive.ours, **bought, reason="On the House list")
    assert (hive["Rats"].credits, hive.worth("Ash")) == (50, 155)


def test_half_a_bionic_gives_back_the_characteristic_that_is_picked(hive):
    hive.gang(boss(), one("Tam", "Gunner", "Lobo chip", has=["humiliated"], ld=7, cl=8))
    hive.post("item", hive.item("Tam", "Lobo chip"), way="bionic:humiliated:cl")
    assert (hive.stats("Tam")["ld"], hive.stats("Tam")["cl"]) == (7, 7)


def test_what_a_trade_found_lasts_until_the_next_battle_and_a_savvy_trader_haggles(hive):
    hive.gang(
        boss(has=["skill=Savvy Trader"]),
        one("Tam", "Gunner Specialist", "Exotic furs", has=["skill=Connected"]),
    )
    hive.foes()
    hive.fight()
    hive.ends(LOSS)
    hive.ends(WIN, hive.theirs)
    hive.ends("Ash+Tam 2 2", step="Trade")
    assert hive.counters()["availability"] == 4 + 2 + 1 + 1
    hive.ends("Boltgun", step="Savvy")
    assert hive.bargains() == [("Boltgun", 35)]
    hive.fight()
    hive.ends(LOSS)
    assert ("availability" in hive.counters(), hive.bargains()) == (False, [])


def test_reputation_limits_hangers_on_and_brutes_and_any_excess_leaves(hive):
    hive.gang(boss(), one("Cook", "Slopper"), reputation=5, credits=500)
    hive.hire("Lugger Servitor")
    hive.hire("Dome Runner", refused="limits hangers-on and brutes to 2")
    adjust_counter(
        actor=hive.owner, warband=hive.ours, counter="reputation", amount=-1, reason="So"
    )
    hive.between("Cook", "leaves")
    assert (hive["Cook"].status, hive.due_between()) == ("dismissed", [])


def test_advances_stop_at_the_limits_and_juves_pay_no_surcharge(hive):
    grown = ["advance:w", "advance:s", "advance:s", "advance:ws", "advance:bs"]
    hive.gang(
        boss(has=["skill=Fixer", *grown], xp=20), one("Tam", "Greenhorn", has=["advance:ws"], xp=6)
    )
    hive.between("", "Ash: Buy")
    assert {option.id for option in hive.asked.options if option.barred} == {"w", "s", "ws", "bs"}
    hive.between("ws", "Tam: Buy")
    assert hive.stats("Tam")["ws"] == 3


@pytest.mark.parametrize(
    ("script", "xp", "value", "skill", "type_"),
    [
        ("primary_chosen Hurl", 9, 20, "Hurl", "Gunner Specialist"),
        ("secondary_random combat 4", 9, 35, "Parry", "Gunner Specialist"),
        ("secondary_chosen Marksman", 12, 35, "Marksman", "Gunner Specialist"),
        ("any_random bravado 4", 15, 50, "King Hit", "Gunner Specialist"),
        ("champion Arms_Master bravado 1", 12, 40, "Big Brother", "Arms Master"),
    ],
)
def test_buying_skills_and_promotion(hive, script, xp, value, skill, type_):
    hive.gang(boss(), one("Tam", "Gunner Specialist", xp=15))
    hive.between(script, "Tam: Buy")
    assert (hive.experience("Tam"), hive.worth("Tam")) == ([15 - xp], 45 + value)
    assert (hive.knows("Tam"), hive["Tam"].type) == ([skill], type_)


def test_any_set_leaves_out_the_other_houses(hive):
    hive.gang(boss(xp=15))
    hive.between("any_random", "Ash: Buy")
    assert hive.choices()[8:] == ["Bravado"]


def test_a_leader_who_retires_has_an_heir_and_a_tie_goes_to_the_player(hive):
    hive.gang(
        boss(),
        one("Tam", "Gunner Specialist"),
        one("Pip", "Gunner Specialist"),
        one("Wick", "Gunner", ld=3),
    )
    dismiss(actor=hive.owner, fighter=hive["Ash"])
    hive.between("", "A new leader")
    assert hive.choices() == ["Tam", "Pip"]
    hive.between("Pip", "A new leader")
    assert (hive["Rats"].leader, hive["Pip"].type, hive.due_between()) == (
        hive["Pip"],
        "Road Captain",
        [],
    )


def test_a_gang_beyond_the_six_houses_is_pasted_in_as_cards_write_it_and_can_be_promoted(hive):
    text = (
        "House,Name,Category,Cost,M,WS,BS,S,T,W,I,A,Ld,Cl,Wil,Int,Primary,Secondary,Promotes to\n"
        'Wardens,Warden Chief,Leader,120,5",3+,3+,3,3,2,4+,2,4+,5+,5+,5+,Shooting,Brawn,\n'
        'Wardens,Warden,Ganger,60,5",4+,-,3,3,1,4+,1,7+,7+,7+,7+,,,Senior Warden\n'
        'Wardens,Senior Warden,Specialist,60,5",4+,4+,3,3,1,4+,1,7+,7+,7+,7+,Shooting,Brawn,\n'
    )
    pasted = send(hive, "paste_list", "types", rows=text)
    assert pasted.status_code == 302, pasted.context["refusal"]
    wares = "Name,Price,Rarity\nBaton,5,C\nShock baton,30,R9\nStolen badge,40,I11"
    assert send(hive, "paste_list", "armoury", rows=wares).status_code == 302
    hive.game = hive.campaign.rules
    assert [hive.game.armoury.find(name).rarity for name in ("Baton", "Shock baton")] == [0, 9]
    hive.gang(boss("Ash", "Warden Chief"), one("Tam", "Warden", xp=6))
    hive.between("6 6 1", "Tam: Advance")
    assert (hive["Tam"].type, hive.knows("Tam")) == ("Senior Warden", ["Fast Shot"])
    assert "<td>–</td>" in hive.client().get(hive.ours.get_absolute_url()).text
