import pytest

from campaign.journal import Actor
from campaign.services.members import join
from tests.cast import INJURIES_ONLY, UserFactory


@pytest.fixture
def gangs(new_group):
    """Necromunda with nothing to roll but injuries."""
    return new_group("necromunda", INJURIES_ONLY)


@pytest.fixture
def third():
    """Adds a third player, who runs Eels (Fin, Gill, Slip)."""

    def add(group):
        actor = Actor(join(user=UserFactory(), invitation=group.campaign.invitation))
        return actor, group.warband(actor, "Eels", ["Fin", "Gill", "Slip"], "Goliath")

    return add
