"""A case for each territory."""

import pytest

from recovery.corrections.voiding import void
from rulesets.necromunda_2023 import RULESET, territories
from tests.cast import again
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, boss, one

LEADERS = {kind.faction: kind.name for kind in RULESET.types.values() if kind.leads}
GANGERS = {kind.faction: kind.name for kind in RULESET.types.values() if kind.usual}
PLAIN = [
    # The House, the territories, their dice, the credits and the reputation.
    ("Orlock", "Old Ruins", "5", 30, 0),
    ("Orlock", "Wastes", "", 0, 0),
    ("Orlock", "Refuse Drift", "3 4", 35, 0),
    ("Cawdor", "Refuse Drift", "4 4", 40, 1),
    ("Orlock", "Corpse Farm", "", 0, 0),
    ("Orlock", "Bone Shrine", "3 4", 35, 0),
    ("Cawdor", "Bone Shrine", "3 4 1 2", 50, 2),
    ("Orlock", "Drinking Hole", "", 0, 1),
    ("Delaque", "Drinking Hole", "", 0, 2),
    ("Orlock", "Gambling Den", "clubs 13", 140, 1),
    ("Delaque", "Gambling Den", "hearts 23", 55, 2),
    ("Delaque", "Gambling Den", "hearts 27", 0, 2),
    ("Delaque", "Needle Ways", "", 0, 0),
    ("Escher", "Synth Still", "", 0, 1),
    ("Escher", "Stinger Mould Sprawl", "", 0, 1),
    ("Orlock", "Narco Den", "4", 20, 0),
    ("Escher", "Narco Den", "4 2", 30, 1),
    ("Escher", "Narco Den, Synth Still", "4 2", 60, 2),
    ("Orlock", "Narco Den, Synth Still", "4", 20, 0),
    ("Orlock", "Slag Furnace", "4", 20, 0),
    ("Goliath", "Fighting Pit", "", 0, 2),
    ("Orlock", "Smelting Works", "4", 20, 0),
    ("Goliath", "Smelting Works", "4 2", 30, 0),
    ("Escher", "Mine Workings", "4", 40, 0),
    ("Orlock", "Mine Workings", "4", 40, 2),
    ("Orlock", "Tunnels", "", 0, 1),
    ("Orlock", "Toll Crossing", "4", 20, 0),
    ("Van Saar", "Generatorium", "", 0, 1),
    ("Van Saar", "Archaeotech Device", "", 0, 2),
    ("Van Saar", "Tech Bazaar", "4", 40, 1),
    ("Van Saar", "Tech Bazaar, Archaeotech Device", "4 2", 60, 3),
    ("Orlock", "Tech Bazaar, Archaeotech Device", "4", 40, 0),
    ("Orlock", "Collapsed Dome", "=3 1 4 6", 110, 0),
]
GIFTS = {
    "Rogue Doc Shop": (["Rogue Doc"], []),
    "Workshop": (["Ammo-Jack"], []),
    "Promethium Cache": ([], ["Incendiary charge"] * 3),
    "Sludge Sea": ([], ["Choke gas grenade"] * 3),
}


def test_every_territory_has_a_case():
    named = {name for _, lands, *_ in PLAIN for name in lands.split(", ")}
    assert named | GIFTS.keys() | {"Settlement"} == {turf.name for turf in territories.ALL}


@pytest.mark.parametrize(("house", "lands", "dice", "credits", "reputation"), PLAIN)
def test_what_a_territory_pays_and_adds(hive, house, lands, dice, credits, reputation):
    hive.gang(boss("Ash", LEADERS[house]), credits=0, lands=lands.split(", "))
    hive.foes()
    hive.fight()
    hive.ends(f"1 1 {dice} 1 2")
    assert (hive["Rats"].credits - 20, hive.reputation() - 2) == (credits, reputation)


def holding(hive, *lands, house="Orlock", others=(), **more):
    hive.gang(boss("Ash", LEADERS[house]), *others, lands=lands, **{"credits": 0, **more})
    hive.foes()


@pytest.mark.parametrize(
    ("dice", "joins"), [("5 5", []), ("2 6", ["Greenhorn"]), ("6 6", ["Gunner"])]
)
def test_a_settlement_pays_and_recruits(hive, dice, joins):
    holding(hive)
    hive.fight()
    hive.ends(f"1 4 {dice}")
    assert (hive["Rats"].credits, [own.type for own in hive.value("Rats").members[1:]]) == (
        50,
        joins,
    )


def test_a_gang_is_given_one_settlement_which_it_cannot_pass_on(hive):
    hive.found(boss())
    hive.foes()
    hive.fight()
    assert hive.lands() == ["Settlement"]
    home = hive.ours.territories.get()
    hive.post("give_up_territory", home, to=hive.theirs.pk, refused="never passes")


@pytest.mark.parametrize("land", GIFTS)
def test_a_boon_comes_with_its_territory_and_goes_with_it(hive, land):
    holding(hive, house="Orlock", others=[one("Cook", "Slopper")])
    hive.meet_for(hive.challenge(hive.unclaimed(land)))
    hive.report(won=True)
    hive.ends(WIN)
    people, things = GIFTS[land]
    assert ([own.type for own in hive.value("Rats").members[2:]], hive.kit("Rats")) == (
        people,
        things,
    )
    assert not [name for name in hive.due_between() if "Sell" in name or "leaves" in name]
    for name in things[:1]:
        hive.post("give_item", hive.item("Rats", name), to=hive.theirs.pk, refused="never passes")

    hive.ends(LOSS, hive.theirs)
    hive.meet_for(hive.challenge(hive.land(land), by=hive.theirs))
    hive.report()
    hive.ends(LOSS)
    assert (len(hive.value("Rats").members), hive.kit("Rats")) == (2, [])


def test_each_dome_runner_adds_10_to_the_old_ruins(hive):
    holding(hive, "Old Ruins", others=[one("Tam", "Dome Runner")])
    hive.fight()
    hive.ends("1 1 1 1 2")
    assert hive["Rats"].credits == 20 + 10 + 10


def test_a_pair_under_the_dome_pays_nothing_and_injures_someone(hive):
    holding(hive, "Collapsed Dome", others=[one("Tam", "Gunner")])
    hive.fight()
    hive.ends("1 1 =3 2 5 2 4 5 5 4 6 1 2")
    assert (hive["Rats"].credits, hive.conditions("Tam")) == (20, ["hobbled"])


def test_a_cave_in_can_kill_a_leader_who_then_has_an_heir(hive):
    holding(hive, "Collapsed Dome", others=[one("Tam", "Gunner")])
    hive.fight()
    hive.ends("1 1 =2 2 2 1 6 6 1 2")
    assert (hive["Ash"].status, hive["Rats"].leader, hive["Tam"].type) == (
        "dead",
        hive["Tam"],
        "Road Captain",
    )


def test_a_double_at_the_refuse_drift_keeps_someone_out_of_the_next_battle(hive):
    holding(hive, "Refuse Drift", others=[one("Tam", "Gunner")])
    hive.fight()
    hive.ends("1 1 3 3 6 1 2")
    assert (hive["Rats"].credits, hive.unfit("Tam"), hive.unfit("Ash")) == (50, "In recovery", "")


@pytest.mark.parametrize(("house", "dice", "each"), [("Orlock", "3", 30), ("Cawdor", "3 2", 50)])
def test_the_corpse_farm_pays_for_both_sides_dead_whoever_rolls_first(hive, house, dice, each):
    holding(
        hive,
        "Corpse Farm",
        house=house,
        others=[one("Tam", "Hive Scum"), one("Pip", GANGERS[house])],
    )
    hive.fight(Pip=OUT, Nib=OUT)
    hive.ends(f"6 6 1 1 {dice} 1 2")
    assert hive["Rats"].credits == 20 + each
    hive.ends(f"6 6 {WIN}", hive.theirs)
    hive.ends(dice)
    assert hive["Rats"].credits == 20 + 2 * each
    assert hive.side(hive.ours).finished


def test_a_joker_gives_the_income_to_a_gang_that_need_not_have_been_there(hive):
    holding(hive, "Gambling Den", "Toll Crossing")
    hive.third_gang(credits=0)
    hive.fight()
    hive.ends("1 3 4 spades 54 6 1 2")
    assert (hive["Rats"].credits, hive["Moles"].credits) == (10, 50)
    void(actor=hive.organiser, subject=hive.latest, reason="Again")
    assert (hive["Rats"].credits, hive["Moles"].credits) == (0, 0)


@pytest.mark.parametrize(("house", "price"), [("Orlock", 30), ("Escher", 15)])
def test_the_synth_still_makes_toxins_and_medical_kit_common(hive, house, price):
    holding(hive, "Synth Still", house=house, credits=60)
    hive.buy("Ash", "Needle pistol", price)
    hive.post("buy", hive.ours, buy=f"{price}:Medicae kit")
    assert (hive["Rats"].credits, hive.item("Ash", "Needle pistol").cost) == (60 - 2 * price, 30)
    hive.buy("Ash", "Boltgun", 55, refused="Look again")


def test_the_sprawl_rolls_one_injury_again_but_not_a_66(hive):
    holding(
        hive,
        "Stinger Mould Sprawl",
        others=[one(name, "Gunner") for name in ("Tam", "Pip", "Wick")],
    )
    hive.fight(Tam=OUT, Pip=OUT, Wick=OUT)
    hive.ends(f"6 6 6 1 sprawl 4 6 4 4 {LOSS}")
    assert (hive["Tam"].status, hive.conditions("Pip"), hive.conditions("Wick")) == (
        "dead",
        ["hobbled"],
        ["eye_injury"],
    )


def test_for_escher_the_sprawl_also_rolls_a_66_again_or_else_cures(hive):
    holding(
        hive, "Stinger Mould Sprawl", house="Escher", others=[one("Tam", "Sister", has=["hobbled"])]
    )
    hive.fight(Tam=OUT)
    hive.ends(f"6 6 sprawl 2 1 {LOSS}")
    assert (hive["Tam"].status, [name for name in hive.offered() if "Cure" in name]) == (
        "active",
        [],
    )
    hive.ends(WIN, hive.theirs)
    hive.fight()
    hive.ends(LOSS)
    hive.ends("hobbled", step="Tam: Cure")
    assert hive.stats("Tam")["m"] == 5


def test_the_fighting_pit_lends_two_hive_scum_for_each_battle(hive):
    holding(hive, "Fighting Pit")
    hive.between("", "Hive Scum")
    assert hive.rating("Rats") == 105 + 60
    hive.fight(Hive_Scum_1=OUT)
    hive.ends(LOSS)
    assert hive.rating("Rats") == 105
    assert "Rats: Take two free Hive Scum" in hive.offered()


def test_a_captive_in_the_mine_pays_again(hive):
    hive.gang(boss(), one("Tam", "Gunner"))
    hive.foes(lands=["Mine Workings"], credits=0)
    hive.fight(Tam=OUT)
    hive.ends(f"5 5 1 {LOSS}")
    hive.ends("1 1 1 1 1 1 2", hive.theirs)
    hive.post("decline_rescue", hive["Tam"])
    hive.between("Mine_Workings", "mine", hive.theirs)
    hive.fight()
    hive.ends("1 1 1 1 3 5 1 2", hive.theirs)
    assert (hive["Tam"].status, hive["Crows"].credits) == ("miner", 30 + 20 + 80)


@pytest.mark.parametrize(
    ("dice", "has", "lacks"),
    [("1 2", None, "Autogun"), ("3 3", "Autogun", "Sword"), ("4 4", "Boltgun", "Plasma gun")],
)
def test_the_tech_bazaar_finds_one_item_at_half_price_for_an_action(hive, dice, has, lacks):
    holding(hive, "Tech Bazaar")
    hive.fight()
    hive.ends("1 1 1 1 2")
    hive.play(f"Ash {dice}", step="Tech Bazaar")
    if has:
        assert lacks not in hive.choices()
        hive.ends(has)
    assert (
        hive.bargains()
        == {None: [], "Autogun": [("Autogun", 8)], "Boltgun": [("Boltgun", 28)]}[has]
    )
    assert not [name for name in hive.offered() if "Trade" in name]


def test_the_holder_of_the_wastes_picks_the_stake(hive):
    hive.gang(boss())
    hive.foes(lands=["Wastes"])
    tunnels, shop = hive.unclaimed("Tunnels"), hive.unclaimed("Workshop")
    challenge = hive.challenge(tunnels)
    assert (
        "Crows can pick the stake"
        in hive.client(hive.theirs).get(challenge.get_absolute_url()).text
    )
    hive.post("accept_challenge", challenge, by=hive.theirs, stake=shop.pk)
    assert again(challenge).stake == shop
