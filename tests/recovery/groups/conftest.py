import pytest

from tests.recovery.groups.city import City


@pytest.fixture
def city(new_group):
    """`new_group` is there to verify the journal at the end."""
    return City()


@pytest.fixture
def undead(new_group):
    return City("Undead")
