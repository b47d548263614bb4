import pytest

from tests.cast import INJURIES_ONLY

OUT = {"state": "out"}


@pytest.fixture
def hurt(new_group):
    """A reported battle in which Tam, Wick and Rook went out of action."""
    group = new_group("necromunda", INJURIES_ONLY)
    group.battle(Tam=OUT, Wick=OUT, Rook=OUT)
    return group
