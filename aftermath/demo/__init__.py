"""A campaign of each system in mid-play, made through the real services."""

import msgspec
from django.db import transaction

from accounts.models import User
from aftermath.demo.group import Group
from aftermath.demo.script import Script
from campaign.models import Notice
from rulesets import RULESETS

ACCOUNTS = ("organiser", "player1", "player2", "visitor")


@transaction.atomic
def fill(password: str) -> None:
    """Create the demo's accounts, all with this password, and a campaign of each game."""
    organiser = User.objects.create_user(ACCOUNTS[0], password=password, is_site_owner=True)
    # Hashing is slow on purpose, and it is the same password.
    players = [
        User.objects.create(username=name, password=organiser.password) for name in ACCOUNTS[1:]
    ]
    # The newest campaign is listed first.
    for game in reversed(RULESETS.values()):
        story = msgspec.toml.decode(game.read("demo.toml"), type=Script)
        Group(story.title, game.id, organiser, players[:2]).follow(story)
    Notice.objects.all().delete()
