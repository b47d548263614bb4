"""Mordheim warbands of ten, in battles like the gangs', so that the two games can be compared."""

from collections.abc import Iterator
from random import Random

from benchmarks.cast import Table
from benchmarks.seeding import league, season
from campaign.journal import Actor
from campaign.models import Campaign, Warband
from campaign.services.hiring import Recruit, hire
from campaign.services.warbands import found_warband
from rulesets.core.fighters import Condition

HEROES = ("Mercenary Captain", "Champion", "Champion", "Youngblood", "Youngblood")
GROUPS = {"Warrior": 3, "Swordsman": 2}
KIT = ("Sword", "Bow", "Helmet", "Light armour")
INJURIES = ("chest_wound", "leg_wound", "hand_injury", "old_battle_wound", "horrible_scars")
REPORT = [("state", "out")] * 3 + [("felled", 1)] * 2


def tables(campaigns: int, battles: int, random: Random) -> Iterator[Table]:
    for number in range(campaigns):
        campaign = league.found_campaign(f"Quarter {number + 1}", "mordheim")
        for names in zip(league.GANGS[: 2 * battles : 2], league.GANGS[1::2], strict=False):
            pair = [_warband(campaign, name, random) for name in names]
            sides = season.report(pair, random, "Skirmish", REPORT, among=len(HEROES))
            yield Table(
                campaign=campaign.pk,
                seats=list(map(league.seat_of, pair)),
                onlookers=[],
                battle=sides[0].battle.get_absolute_url(),
                wizards=[side.get_absolute_url() for side in sides],
            )


def _warband(campaign: Campaign, name: str, random: Random) -> Warband:
    actor, armoury = Actor(league.new_member(campaign)), campaign.rules.armoury

    def recruit(kind: str, *conditions: str) -> Recruit:
        kit = random.sample(KIT, random.randint(2, 4))
        return Recruit(
            f"{random.choice(league.NAMES)} {random.choice(league.BYNAMES)}",
            f"Reikland {kind}",
            equipment=[ware.item() for ware in map(armoury.get, kit) if ware],
            conditions=list(map(Condition, (*conditions, random.choice(league.ADVANCES)))),
            group=kind,
        )

    recruits = [recruit(kind, random.choice(INJURIES)) for kind in HEROES]
    recruits += (man for kind, count in GROUPS.items() for man in [recruit(kind)] * count)
    warband = found_warband(actor=actor, name=name, faction="Reikland")
    hire(actor=actor, warband=warband, recruits=recruits, pay=False)
    return warband
