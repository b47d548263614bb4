import pytest

from tests.mordheim.club import Club


@pytest.fixture
def club(new_group):
    """A Mordheim campaign with no warbands yet. `new_group` verifies it at the end."""
    return Club()
