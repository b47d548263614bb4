"""The script of each of the demo's campaigns."""

from datetime import timedelta
from typing import Any

from aftermath.demo.group import Group
from campaign.services.equipment import buy
from campaign.services.gifts import propose_gift
from campaign.services.hiring import Recruit
from campaign.services.house_rules import change_list
from campaign.services.pictures import describe
from campaign.services.territories import add_territory
from league.rounds import start_round
from recovery.battles.battle_details import write_up
from recovery.battles.calendar import move_date
from recovery.captives.offers import make_offer
from rulesets import RULESETS
from rulesets.core.fighters import Condition, Item
from rulesets.core.free_kit import free_kit

OUT, DOWN = {"state": "out"}, {"state": "down"}


def _ganger(name: str, kind: str, experience: int, kit: str, *marks: str) -> Recruit:
    """A Necromunda recruit. Each of `marks` names an injury, or else a skill."""
    game = RULESETS["necromunda"]
    wares = filter(None, map(game.armoury.find, kit.split(", ")))
    return Recruit(
        name,
        kind,
        experience=experience,
        equipment=[*free_kit(game.types[kind], game.armoury), *(ware.item() for ware in wares)],
        conditions=[
            Condition(mark) if mark in game.conditions else Condition("skill", about=mark)
            for mark in marks
        ],
    )


def necromunda(group: Group) -> None:
    one, two = group.players
    house_item = {
        "name": "Sump hook",
        "category": "melee",
        "cost": "10",
        "strength": "user+1",
        "damage": "1",
    }
    change_list(actor=group.organiser, list_id="armoury", rows=[house_item])
    rats = group.warband(
        one,
        "Sump Rats",
        "Orlock",
        140,
        _ganger("Deacon Rust", "Leader", 64, "Boltgun, Chainsword", "Iron Will"),
        _ganger("Anvil", "Heavy", 62, "Heavy Stubber", "old_battle_wound"),
        _ganger("Marl", "Ganger", 22, "Lasgun"),
        _ganger("Cinder", "Ganger", 24, "Shotgun"),
        _ganger("Hob", "Ganger", 21, "Autogun"),
        _ganger("Sprat", "Juve", 0, "Stub Gun"),
    )
    queens = group.warband(
        two,
        "Wire Queens",
        "Escher",
        95,
        _ganger("Vesper", "Leader", 63, "Plasma Pistol, Sword", "impressive_scars"),
        _ganger("Brick", "Heavy", 61, "Flamer"),
        _ganger("Nettle", "Ganger", 23, "Lasgun, Frag grenades", "Dodge"),
        _ganger("Jinx", "Ganger", 21, "Autopistol, Sword", "head_wound"),
        _ganger("Sable", "Ganger", 22, "Lasgun"),
        _ganger("Moth", "Juve", 0, "Laspistol"),
        _ganger("Old Coil", "Underhive Scum", 0, "Bolt pistol, Stub gun", "Gunfighter"),
    )
    choir = group.warband(
        group.organiser,
        "Ash Choir",
        "Cawdor",
        60,
        _ganger("Father Tallow", "Leader", 65, "Hand Flamer"),
        _ganger("Psalm", "Ganger", 22, "Autogun"),
        _ganger("Ember", "Ganger", 25, "Shotgun"),
        _ganger("Stub", "Juve", 0, "Sword"),
    )
    stories = {
        rats: "Pump crew from Sump Nine, until the pumps stopped paying.",
        queens: "They strip the old cable runs, and anyone whom they meet there.",
    }
    for warband, story in stories.items():
        describe(actor=group.player_of(warband), subject=warband, story=story)
    life = "Carried the stubber up forty levels for a bet, and has not put it down since."
    describe(actor=one, subject=group.fighter("Anvil"), biography=life)
    holdings = {
        rats: ("Settlement", "Slag"),
        queens: ("Water Still", "Vents"),
        choir: ("Chem Pit",),
    }
    for warband, names in holdings.items():
        for name in names:
            add_territory(actor=group.player_of(warband), warband=warband, name=name)

    ours, theirs = group.battle(
        queens,
        choir,
        scenario="Scavengers",
        report={"Nettle": OUT, "Sable": {"loot": 2}, "Stub": OUT, "Ember": DOWN},
    )
    group.play(ours, "Nettle", [2, 6], [2])
    group.play(theirs, "Stub", [1, 4])
    group.play(theirs, "Ember", [2])
    group.finish(ours, theirs)

    by_vesper = {**OUT, "attacker": group.fighter("Vesper").key}
    ours, theirs = group.battle(
        queens,
        rats,
        scenario="Ambush",
        report={
            "Anvil": by_vesper,
            "Hob": by_vesper,
            "Brick": {**OUT, "attacker": group.fighter("Anvil").key},
        },
    )
    group.play(ours, "Brick", [2, 1], [2], [4, 3], [2, 2], [6, 4])
    group.play(theirs, "Anvil", [2, 3], [5])
    group.play(theirs, "Hob", [6, 2])
    group.finish(ours, theirs)
    story = "We went in by the vents. Hob went in first, which is why we came out without him."
    write_up(actor=one, side=theirs, text=story)
    hob = [group.fighter("Hob")]
    make_offer(actor=two, sender=queens, captives=hob, credits=90, message="He eats too much.")
    make_offer(actor=one, sender=rats, captives=hob, credits=40, message="He shoots too little.")
    make_offer(actor=two, sender=queens, captives=hob, credits=60, message="Sixty, with his gun.")

    spare = buy(actor=group.organiser, warband=choir, item=Item(0, "Photo-visor", 10))
    propose_gift(actor=group.organiser, giver=choir, to=rats, item=spare)

    start_round(
        actor=group.organiser,
        number=1,
        last_day=rats.campaign.today + timedelta(days=6),
        pairs=[[rats.key, queens.key], [choir.key]],
    )
    report = {"Marl": OUT, "Cinder": DOWN, "Sprat": OUT, "Sable": OUT, "Moth": OUT, "Jinx": DOWN}
    group.battle(rats, queens, scenario="Gang Fight", report={**report, "Deacon Rust": {"hits": 2}})


def _soldier(name: str, kind: str, profile: str, kit: dict[str, int], **more: Any) -> Recruit:
    stats = dict(zip(RULESETS["grimdark"].stats, map(int, profile.split()), strict=True))
    equipment = [Item(0, item, cost) for item, cost in kit.items()]
    return Recruit(name, kind, stats, cost=40, equipment=equipment, **more)


def grimdark(group: Group) -> None:
    one, two = group.players
    lanterns = group.warband(
        one,
        "The Last Lanterns",
        "Pilgrims",
        120,
        _soldier("Prior Oake", "Leader", "6 5 4 5 5 6 7 6 3", {"Relic maul": 30}),
        _soldier("Sawbones", "Fighter", "4 4 3 4 5 8 5 5 2", {"Needle pistol": 15}),
        _soldier(
            "Grell",
            "Fighter",
            "6 4 5 4 4 4 4 4 2",
            {"Cleaver": 10},
            conditions=[Condition("lost_lung")],
        ),
        _soldier("Tithe", "Fighter", "4 6 3 4 6 5 5 7 2", {"Long rifle": 25}),
    )
    jackals = group.warband(
        two,
        "Void Jackals",
        "Corsairs",
        80,
        _soldier("Captain Harrow", "Leader", "6 6 4 4 6 6 6 7 3", {"Sabre": 20}),
        _soldier("Latch", "Fighter", "5 5 4 4 5 6 4 5 2", {"Shotgun": 20}),
        _soldier("Ninefinger", "Fighter", "5 4 5 5 4 3 3 5 2", {"Boarding axe": 15}),
        _soldier("Quill", "Fighter", "4 6 3 3 6 5 5 6 2", {"Carbine": 20}),
    )
    buy(actor=one, warband=lanterns, item=Item(0, "Bellows lung", 45, "lung"))
    report: dict[str, Any] = {
        "Ninefinger": {"damage": 2, "injuries": ["gut", "arm:left"]},
        "Tithe": {"injuries": ["head"]},
    }
    ours, theirs = group.battle(lanterns, jackals, scenario="The reliquary", report=report)
    group.play(ours, "Tithe", [3], [1, 2])
    group.play(theirs, "Ninefinger", [2], [9], [1, 8])
    group.finish(ours, theirs)

    report = {
        "Grell": {"damage": 4, "injuries": ["lung"], "by": group.fighter("Latch").key},
        "Sawbones": {"damage": 1, "injuries": ["flesh"]},
        "Quill": {"damage": 3, "injuries": ["leg:right"], "left_behind": True},
    }
    group.battle(lanterns, jackals, scenario="Dockside ambush", report=report, fled=[jackals])


def pendragon(group: Group) -> None:
    one, two = group.players
    healer = {"notable_healer": True, "passion": 15}
    stags = group.warband(
        one,
        "Winterbourne",
        "Earl Roderick",
        25,
        Recruit("Sir Cadoc", "Notable knight", {"first_aid": 14}, traits=healer),
        Recruit("Sir Brannoc", "Knight"),
        Recruit("Sir Elidyr", "Knight"),
        Recruit("Brother Paulin", "Physician", {"first_aid": 15, "chirurgery": 14}),
    )
    herons = group.warband(
        two,
        "Wylye",
        "Earl Roderick",
        18,
        Recruit("Sir Madoc", "Notable knight"),
        Recruit("Sir Ithel", "Knight", {"first_aid": 12}),
        Recruit("Sir Gwair", "Knight"),
        Recruit("Lady Nest", "Spouse", {"first_aid": 13, "chirurgery": 12}),
    )
    report = {"Sir Elidyr": {"level": "mortal"}, "Sir Gwair": {"level": "wounded"}}
    ours, theirs = group.battle(
        stags, herons, outsiders=["Saxon raiders"], scenario="The ford", report=report
    )
    group.play(ours, "Sir Elidyr", "squire", [9], [4], [6], [5])
    group.play(theirs, "Sir Gwair", "field", [13], [8])
    group.finish(ours, theirs)
    move_date(actor=group.organiser, to=35)

    report = {
        "Sir Brannoc": {"level": "mortal"},
        "Sir Cadoc": {"level": "injured"},
        "Sir Ithel": {"level": "wounded"},
    }
    group.battle(
        stags, herons, outsiders=["Saxon raiders"], scenario="Mearcred Creek", report=report
    )
