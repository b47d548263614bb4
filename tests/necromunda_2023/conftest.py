import pytest

from tests.necromunda_2023.hive import Hive


@pytest.fixture
def hive(new_group):
    """A campaign with no gangs yet. `new_group` verifies it at the end."""
    return Hive()
