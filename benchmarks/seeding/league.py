"""A Necromunda campaign's players and gangs, made through the real services."""

from itertools import cycle, islice
from random import Random

from django.test import Client

from accounts.models import User
from benchmarks.cast import Seat
from campaign.journal import Actor
from campaign.models import Campaign, Fighter, Member, Warband
from campaign.services.campaigns import create_campaign
from campaign.services.hiring import Recruit, hire
from campaign.services.members import join
from campaign.services.territories import add_territory
from campaign.services.warbands import found_warband
from rulesets.core.fighters import Condition, Item
from rulesets.necromunda.territories import SHIPPED

PURSE = 1000
TERRITORIES = [row.name for row in SHIPPED.values() if row.income and "Hoard" not in row.name]
"""Territories with an income, but for the Hoard: a season that used one up cannot be repeated."""
GANG_SIZE = 10
TYPES = ("Leader", "Heavy", "Juve", "Juve", *["Ganger"] * 6)
GANGS = ("Rats", "Crows", "Dogs", "Saints", "Vipers", "Rivets", "Ghosts", "Spiders")
NAMES = ("Ash", "Tam", "Wick", "Pip", "Vex", "Rook", "Moth", "Nib", "Slag", "Kit", "Bram", "Jax")
BYNAMES = ("the Quick", "Two-Teeth", "Ironhand", "Sumpborn", "the Younger", "Redeye", "Longshot")
KIT = {
    "Lasgun": 25, "Autogun": 20, "Shotgun": 20, "Boltgun": 35, "Laspistol": 15, "Stub gun": 10,
    "Sword": 10, "Knife": 5, "Frag grenades": 30, "Photo-visor": 15, "Respirator": 10,
}  # fmt: skip
INJURIES = (
    "chest_wound", "leg_wound:left", "arm_wound:right", "head_wound", "blinded_eye:left",
    "shell_shock", "hand_injury:left:2", "old_battle_wound", "horrible_scars",
)  # fmt: skip
ADVANCES = ("advance:ws", "advance:bs", "advance:i", "advance:ld", "advance:t")


def found_campaign(name: str, ruleset: str = "necromunda") -> Campaign:
    return create_campaign(user=_user(), name=name, ruleset=ruleset).campaign


def new_member(campaign: Campaign) -> Member:
    return join(user=_user(), invitation=campaign.invitation or "")


def _user() -> User:
    return User.objects.create_user(f"player{User.objects.count()}")


def session_of(member: Member | None) -> str:
    """A member's session key, made directly, since hashing 500 passwords would take minutes."""
    assert member
    assert member.account
    client = Client()
    client.force_login(member.account, backend="django.contrib.auth.backends.ModelBackend")
    return client.cookies["sessionid"].value


def seat_of(gang: Warband) -> Seat:
    return {"session": session_of(gang.owner), "warband": gang.pk, "key": gang.key}


def player_of(gang: Warband) -> Actor:
    assert gang.owner
    return Actor(gang.owner)


def found_gangs(campaign: Campaign, count: int, random: Random) -> list[Warband]:
    gangs, game = [], campaign.game
    for name in GANGS[:count]:
        actor, house = Actor(new_member(campaign)), random.choice(game.founding.factions)
        gang = found_warband(actor=actor, name=f"Sump {name}", faction=house, credits=PURSE)
        for territory in random.sample(TERRITORIES, 5):
            add_territory(actor=actor, warband=gang, name=territory)
        gangs.append(gang)
    return gangs


def enlist(gang: Warband, count: int, random: Random, *, scars: int = 0) -> list[Fighter]:
    """Hire fighters with two to four items, up to `scars` injuries and as many advances."""
    types = islice(cycle(TYPES if count > 3 else ["Ganger"]), count)
    recruits = [
        Recruit(
            f"{random.choice(NAMES)} {random.choice(BYNAMES)}",
            "Ganger" if kind == "Leader" and index else kind,
            experience=random.randint(*{"Juve": (0, 5), "Ganger": (21, 40)}.get(kind, (61, 70))),
            equipment=[Item(0, name, KIT[name]) for name in _sample(list(KIT), 2, 4, random)],
            conditions=[
                Condition(name)
                for names in (INJURIES, ADVANCES)
                for name in _sample(list(names), min(1, scars), scars, random)
            ],
        )
        for index, kind in enumerate(types)
    ]
    return hire(actor=player_of(gang), warband=gang, recruits=recruits, pay=False, reason="Seeded")


def _sample(names: list[str], least: int, most: int, random: Random) -> list[str]:
    return random.sample(names, random.randint(least, most))
