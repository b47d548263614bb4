import pytest

from tests.cast import INJURIES_ONLY


@pytest.fixture
def playing(new_group):
    """Makes a campaign with injuries and these parts, and nothing else to roll."""

    def make(*parts):
        assert set(parts) <= INJURIES_ONLY.keys()
        return new_group("necromunda", INJURIES_ONLY | dict.fromkeys(parts, True))

    return make
