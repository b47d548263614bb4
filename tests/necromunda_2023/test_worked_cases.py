"""The worked cases of Necromunda (2023), each played through the pages."""

import pytest

from rulesets.necromunda_2023.followers import places
from tests.club import OUT
from tests.necromunda_2023.hive import LOSS, WIN, boss, one


def test_succumbing(hive):
    hive.gang(boss(), one("Tam", "Gunner"), one("Pip", "Gunner"))
    hive.foes()
    hive.fight(Tam="state=injured", Pip="state=injured")
    hive.ends(f"2 4 4 3 {LOSS}")
    assert (hive.conditions("Tam"), hive.stats("Tam")["bs"]) == (["eye_injury"], 5)
    assert (hive.unfit("Tam"), hive.worth("Tam")) == ("In recovery", 45)
    assert (hive.conditions("Pip"), hive.unfit("Pip")) == ([], "")
    assert hive.dice_thrown("succumbs injuries") == 4

    hive.ends(WIN, hive.theirs)
    hive.fight()
    assert hive.unfit("Tam") == "In recovery"
    hive.ends(LOSS)
    assert (hive.unfit("Tam"), hive.experience("Tam", "Pip")) == ("", [1, 2])


def test_multiple_injuries(hive):
    hive.gang(boss(), boss("Tam", "Road Sergeant"))
    hive.foes()
    hive.fight(Tam=OUT)
    hive.play("5 4 5 6 6 4 3 2 1 1 1 3 4 6")
    assert hive.dice_thrown() == 14
    assert hive.conditions("Tam") == ["skill", "humiliated", "hobbled"]
    assert [hive.stats("Tam")[name] for name in ("m", "ld", "cl")] == [4, 6, 7]
    assert (hive.experience("Tam"), hive.unfit("Tam")) == ([2 + 1], "In recovery")
    hive.ends(LOSS)
    hive.play(step="Trade")
    assert hive.asked.hint.startswith("Trading: Ash.")


def test_a_limit_and_a_repeat(hive):
    hive.gang(boss(), one("Tam", "Greenhorn", has=["hand_injury", "impressive_scars"], xp=5))
    hive.foes()
    hive.fight(Tam=f"{OUT};results=2")
    hive.ends(f"4 5 1 2 {LOSS}")
    assert hive.conditions("Tam") == ["hand_injury", "impressive_scars", "hand_injury"]
    assert (hive.stats("Tam")["ws"], hive.stats("Tam")["cl"], hive.unfit("Tam")) == (
        6,
        7,
        "In recovery",
    )
    hive.between("ws", "Tam: Buy")
    assert (hive.stats("Tam")["ws"], hive.experience("Tam"), hive.worth("Tam")) == (5, [0], 55)


@pytest.mark.parametrize(
    ("result", "also", "die", "is_held"),
    [
        ("lost", "", 5, True),
        ("drew", "", 5, False),
        ("won", "", 3, True),
        ("lost", "webbed", 5, True),
        ("lost", "webbed", 6, False),
        ("lost", "skinblade", 4, False),
        ("lost", "skinblade", 3, True),
    ],
)
def test_capture(hive, result, also, die, is_held):
    blade = ["Skinblade"] * (also == "skinblade")
    hive.gang(boss("Ash", "Gang Queen"), one("Tam", "Sister", *blade))
    hive.foes()
    hive.fight(won=result == "won", Tam=OUT + ";web=webbed" * (also == "webbed"))
    if result == "drew":
        hive.post("result", hive.latest, winners="")
    page = hive.play(f"5 5 {die}")
    assert hive["Tam"].captor == (hive.theirs if is_held else None)
    assert ("Convalesces" in page) != is_held
    assert hive.worth("Tam") == 50 + 10 * bool(blade and is_held)


@pytest.fixture
def held(hive):
    hive.gang(
        boss(), boss("Tam", "Arms Master", "Boltgun", "Mesh armour"), one("Pip", "Gunner", cost=930)
    )
    hive.foes(boss("Rook", "Gang Matriarch"), credits=20)
    hive.capture()
    assert (hive.rating("Rats"), hive["Crows"].credits) == (1200, 40)
    return hive


def test_selling_a_captive(held):
    assert not any("Guilders" in name for name in held.due_between(held.theirs))
    held.post("decline_rescue", held["Tam"])
    held.between("Rook", "Guilders", held.theirs)
    assert (held["Crows"].credits, held.kit("Crows"), held["Tam"].status) == (125, [], "sold")
    assert held.rating("Rats") == 1035
    held.play("", held.theirs, step="Trade")
    assert held.asked.hint.startswith("Trading: Vex.")


def test_a_captive_who_is_still_held_goes_home_at_downtime(held):
    for _ in range(4):
        held.next_round()
    assert (held["Crows"].credits, held["Tam"].status) == (125, "active")
    assert held.kit("Tam") == ["Boltgun", "Mesh armour"]


@pytest.mark.parametrize(
    ("credits", "script", "left", "status", "conditions", "stash"),
    [
        (100, "Rook 3 4 pay 3 6 1 5 5 5 2", 30, "active", ["enfeebled"], []),
        (100, "Rook 3 4 pay 6", 30, "active", [], []),
        (100, "Rook 3 4 pay 1", 30, "dead", [], ["Axe"]),
        (65, "Rook 3 4 unpaid", 65, "dead", [], ["Axe"]),
        (100, "nobody", 100, "dead", [], []),
    ],
)
def test_medical_escort(hive, credits, script, left, status, conditions, stash):
    hive.gang(
        boss("Ash", "Forge Tyrant"),
        boss("Rook", "Forge Boss"),
        one("Tam", "Bruiser", "Axe", "Flak armour"),
        credits=credits - 20,
    )
    hive.foes()
    hive.fight(Tam=OUT)
    hive.report_side("left_field=1")
    hive.play("6 2 1 1")
    assert hive.unfit("Tam") == "Critically injured"
    hive.ends(f"{script} 1 2")
    assert (hive["Rats"].credits, hive["Tam"].status, hive.conditions("Tam")) == (
        left,
        status,
        conditions,
    )
    assert hive.kit("Rats") == stash
    assert hive.kit("Tam") == (["Axe", "Flak armour"] if status == "active" else [])
    assert hive.unfit("Tam") == ("In recovery" if status == "active" else "Dead")
    assert hive.stats("Tam")["t"] == 4 - len(conditions)


def test_a_fee_that_the_gang_cannot_pay_is_not_offered(hive):
    hive.gang(boss(), one("Tam", "Gunner"), credits=45)
    hive.foes()
    hive.fight(Tam=OUT)
    hive.play("6 2 1 1 Ash 3 4")
    assert hive.choices() == ["Do not pay, and let them die"]


@pytest.mark.parametrize(
    ("dice", "injuries", "bs", "unfit", "value"),
    [
        ("4 4 2", 2, 5, "In recovery", 90),
        ("4 4 5 2", 1, 4, "", 90),
        ("4 4 5 1", 2, 6, "In recovery", 45),
    ],
)
def test_a_bionic(hive, dice, injuries, bs, unfit, value):
    hive.gang(boss(), one("Tam", "Gunner", "Bionic eye", has=["eye_injury"]))
    hive.foes()
    assert (hive.stats("Tam")["bs"], hive.worth("Tam")) == (4, 90)
    hive.fight(Tam=OUT)
    hive.ends(f"{dice} {LOSS}")
    assert hive.conditions("Tam") == ["eye_injury"] * injuries
    assert (hive.stats("Tam")["bs"], hive.unfit("Tam"), hive.worth("Tam")) == (bs, unfit, value)


@pytest.mark.parametrize("reported_by", ["his own gang", "the enemy", "both"])
def test_experience_and_the_surcharge(hive, reported_by):
    has = ["skill=Fearsome", "advance:i"]
    hive.gang(boss(), one("Tam", "Arms Master", has=has, xp=9, cost=105, tracks={"advances": 1}))
    hive.foes(boss("Rook", "Gang Matriarch"))
    by_tam = f"attacker={hive['Tam'].key}"
    own = {"Tam": "taken_out=1;leaders=1;injured=1"} if reported_by != "the enemy" else {}
    named = {"Rook": f"{OUT};{by_tam}", "Nib": f"state=injured;{by_tam}"}
    hive.fight(**own, **(named if reported_by != "his own gang" else {}))
    hive.ends(LOSS)
    assert hive.experience("Tam") == [14]
    hive.between("i", "Tam: Buy")
    assert hive.experience("Tam") == [7]
    hive.between("primary_random ferocity 2 5", "Tam: Buy")
    assert (hive.stats("Tam")["i"], hive.knows("Tam")) == (2, ["Fearsome", "True Grit"])
    assert (hive.experience("Tam"), hive["Tam"].tracks["advances"], hive.worth("Tam")) == (
        [1],
        3,
        135,
    )


def test_a_gangers_rolls(hive):
    strong = one("Pip", "Bruiser", has=["advance:s", "advance:t"] * 2, xp=6, cost=175)
    hive.gang(boss("Ash", "Forge Tyrant"), one("Tam", "Bruiser", xp=13), strong)
    hive.between("3 3 t 1 1 brawn 6", "Tam: Advance")
    assert (hive["Tam"].type, hive.stats("Tam")["t"], hive.knows("Tam")) == (
        "Bruiser Specialist",
        5,
        ["Iron Jaw"],
    )
    assert (hive.experience("Tam"), hive.worth("Tam"), hive.dice_thrown()) == ([1], 105, 5)
    hive.between("2 3 ferocity 5", "Pip: Advance")
    assert (hive["Pip"].type, hive.knows("Pip")) == ("Bruiser Specialist", ["True Grit"])
    assert (hive.experience("Pip"), hive.worth("Pip")) == ([0], 195)


def test_rewards_and_income(hive):
    hive.gang(
        boss("Ash", "Forge Tyrant"), credits=20, lands=["Old Ruins", "Smelting Works"], reputation=4
    )
    hive.foes()
    rating = hive.rating("Rats")
    hive.meet_for(hive.challenge(hive.unclaimed("Slag Furnace")))
    hive.report(won=True)
    hive.ends("3 4 6 4 5 3 5 2 6 2 3 3")
    assert (hive["Rats"].credits, hive.reputation(), hive.dice_thrown()) == (210, 8, 12)
    assert (hive["Bully 1"].type, hive.rating("Rats") - rating) == ("Bully", 35)
    assert (hive.experience("Ash"), places(hive.value("Rats"))) == ([1 + 3], 2)


def test_trade(hive):
    champions = boss("Rook", "Road Sergeant"), boss("Tam", "Arms Master")
    hive.gang(
        boss(),
        *champions,
        one("Pip", "Gunner", cost=1020),
        reputation=12,
        stash=["Boltgun", "Autogun"],
    )
    hive.foes()
    hive.fight(Tam=OUT)
    hive.ends(f"3 1 {LOSS}")

    def figures():
        page = hive.client().get(hive.ours.get_absolute_url())
        return hive["Rats"].credits, page.context["rating"], dict(page.context["figures"])["Wealth"]

    assert figures() == (120, 1300, 1490)
    hive.play(step="Trade")
    assert hive.choices() == ["Ash", "Rook"]
    hive.ends("Ash+Rook 4 3", step="Trade")
    assert hive.counters()["availability"] == 11
    for ware, price in (("Storm bolter", 95), ("Armourweave", 20)):
        hive.buy("Ash", ware, price, refused="Look again")
    hive.between("2", "Sell Boltgun")
    hive.between("4", "Sell Autogun")
    hive.buy("Ash", "Meltagun", 135)
    assert (hive.kit("Rats"), figures()) == ([], (25, 1435, 1460))


def test_a_leaders_death(hive):
    hive.gang(
        boss("Ash", "Road Captain", "Boltgun", "Mesh armour"),
        boss("Tam", "Arms Master", tracks={"advances": 1}),
        boss("Rook", "Road Sergeant", tracks={"advances": 2}),
        one("Pip", "Gunner Specialist", cost=900, ld=4),
    )
    hive.foes()
    before = hive.profile("Rook"), hive.worth("Rook")
    assert hive.rating("Rats") == 1250
    hive.fight(Ash=f"{OUT};attacker={hive['Nib'].key}")
    hive.ends(f"6 6 {LOSS}")
    hive.ends(WIN, hive.theirs)
    assert (hive["Ash"].status, hive.experience("Nib")) == ("dead", [4 + 1])
    assert (hive.kit("Rats"), hive.rating("Rats")) == (["Boltgun"], 1075)
    assert (hive["Rats"].leader, hive["Rook"].type) == (hive["Rook"], "Road Captain")
    assert (hive.profile("Rook"), hive.worth("Rook")) == before
    page = hive.client().get(hive["Rook"].get_absolute_url()).text
    assert "Primary: Ferocity, Leadership, Savant." in page
