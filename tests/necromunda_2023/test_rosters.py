"""A gang comes in from YakTribe's JSON as it stands, and goes out and in again unchanged."""

import json

import pytest
from django.urls import reverse

from tests.necromunda_2023.hive import WIN
from tests.roster_pages import Importer
from tests.rosters.test_battlescribe import PUBLIC

FIELDS = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "intelligence")


def ganger(name, type_, profile, cost, *items, **more):
    stats = dict(zip(FIELDS, map(int, profile.split()), strict=True))
    equipment = [{"name": item, "qty": 1, "cost": 0} for item in items]
    plain = {"xp": 0, "advance_count": 0, "skills": [], "injuries": [], "status": "Alive"}
    return (
        {"name": name, "type": type_, "cost": cost, "equipment": equipment} | stats | plain | more
    )


def gang_file(house, leader, ganger_type, lands):
    gangers = [
        ganger("Wick", ganger_type, "4 4 4 3 3 1 4 1 7 7 7 7", 60, "Autogun", injuries=["Hobbled"]),
        ganger(
            "Ash",
            leader,
            "5 3 2 3 4 2 4 2 4 5 5 5",
            255,
            "Boltgun",
            "Lucky spanner",
            xp=7,
            advance_count=3,
            skills=["Regroup", "Fast Shot"],
        ),
        ganger("Tam", ganger_type, "5 4 5 3 3 1 4 1 7 7 7 7", 45, status="Recovery", xp=2),
        ganger("Pip", ganger_type, "5 4 4 3 3 1 4 1 7 7 7 7", 45, status="Dead"),
    ]
    details = {"gang_name": "Rats", "gang_type": house, "credits": 35, "reputation": 11}
    return json.dumps(details | {"territories": lands, "stash": [], "gangers": gangers})


ORLOCKS = gang_file("Orlock", "Road Captain", "Gunner", ["01. Settlement", "07. Slag Furnace"])
STRANGERS = gang_file("Ash Wardens", "Warden Chief", "Warden", ["00. Lookout"])


@pytest.fixture
def founder(hive):
    founder = Importer(hive.owner, hive.campaign)
    founder.url = reverse("import_warband", args=[hive.campaign_id])
    return founder


def particulars(hive, name):
    gang = hive.value(name)
    fighters = [
        (one.name, one.type, one.base, one.conditions, one.value, one.experience, one.tracks)
        for one in gang.fighters
    ]
    return gang.faction, hive[name].credits, hive.reputation(name), hive.lands(name), fighters


@pytest.mark.parametrize(
    ("file", "house", "types", "lands"),
    [
        (ORLOCKS, "Orlock", ["Gunner", "Road Captain"], ["Settlement", "Slag Furnace"]),
        (STRANGERS, "Ash Wardens", ["Warden", "Warden Chief"], ["Lookout"]),
    ],
)
def test_a_gang_comes_in_as_it_stands(hive, founder, file, house, types, lands):
    founder.enter(file, **({} if house == "Orlock" else {"leader": "1"}))
    gang = hive["Rats"]
    assert (gang.faction, gang.credits, hive.reputation(), hive.lands()) == (house, 35, 11, lands)
    assert [hive[name].type for name in ("Wick", "Ash")] == types
    assert [hive.worth(name) for name in ("Wick", "Ash", "Tam")] == [60, 255, 45]
    assert (hive.rating("Rats"), gang.leader.name) == (360, "Ash")
    assert hive.profile("Wick") == "4 4 4 3 3 1 4 1 7 7 7 7"
    assert hive.profile("Ash") == "5 3 2 3 4 2 4 2 4 5 5 5"
    assert [had.name for had in hive.value("Wick").conditions] == ["hobbled"]
    assert (hive.knows("Ash"), hive.experience("Ash", "Tam")) == (["Regroup", "Fast Shot"], [7, 2])
    assert [bool(hive.unfit(name)) for name in ("Wick", "Tam")] == [False, True]


@pytest.mark.parametrize("file", [ORLOCKS, STRANGERS])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_own_export_founds_the_same_gang(hive, founder, file, kind):
    founder.enter(file)
    export = founder.client.get(reverse("download_warband", args=[hive["Rats"].pk, kind]))
    founder.enter(export.content, name="Crows")
    assert particulars(hive, "Crows") == particulars(hive, "Rats")


def test_a_gang_of_unknown_types_plays_a_battle_and_its_leader_buys_an_advance(hive, founder):
    founder.enter(STRANGERS, leader="1")
    hive.ours = hive["Rats"]
    hive.foes()
    hive.fight(won=True)
    hive.ends(WIN)
    assert (hive.lands(), hive.unfit("Tam")) == (["Lookout", "Settlement"], "")
    hive.between("primary_random Shooting 4", "Ash: Buy")
    assert (hive.knows("Ash")[2:], hive.worth("Ash")) == (["Marksman"], 275)


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="The players' own roster files are not here.")
def test_a_players_own_file_has_each_fighter_at_the_files_value(hive, founder):
    file = (PUBLIC / "yaktribe-modern.json").read_bytes()
    founder.enter(file, name="Rats")
    living = [row for row in json.loads(file)["gangers"] if row["status"] != "Dead"]
    assert [
        (one.value, one.experience, list(hive.stats(one.name).values()))
        for one in hive.value("Rats").fighters
    ] == [(row["cost"], row["xp"], [row[field] for field in FIELDS]) for row in living]
    assert (hive.reputation(), hive.lands()) == (11, ["Gang Enclave"])
