import pytest

from tests.cast import SWITCHES


@pytest.fixture
def playing(new_group):
    """Makes a campaign with injuries and these parts, and nothing else to roll."""

    def make(*parts):
        assert set(parts) <= {*SWITCHES, "experience", "advances", "income"}
        off = dict.fromkeys(("experience", "advances", "income"), False)
        return new_group("necromunda", off | dict.fromkeys(parts, True))

    return make
