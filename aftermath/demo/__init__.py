"""A campaign of each system in mid-play, made through the real services."""

from django.db import transaction

from accounts.models import User
from aftermath.demo import storylines
from aftermath.demo.group import Group
from campaign.models import Notice

ACCOUNTS = ("organiser", "player1", "player2", "visitor")


@transaction.atomic
def fill(password: str) -> None:
    """Create the demo's accounts, all with this password, and its three campaigns."""
    organiser = User.objects.create_user(ACCOUNTS[0], password=password, is_site_owner=True)
    # Hashing is slow on purpose, and it is the same password.
    players = [
        User.objects.create(username=name, password=organiser.password) for name in ACCOUNTS[1:]
    ]
    # The newest campaign is listed first.
    storylines.pendragon(Group("The Marches of Salisbury", "pendragon", organiser, players[:2]))
    storylines.grimdark(Group("The Ashen Reach", "grimdark", organiser, players[:2]))
    storylines.necromunda(Group("Trouble in Dust Falls", "necromunda", organiser, players[:2]))
    Notice.objects.all().delete()
