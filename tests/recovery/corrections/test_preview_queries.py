"""A preview makes as many queries for a large battle as for a small one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recovery.corrections.deleting import delete_battle
from recovery.corrections.voiding import void
from tests.moves import CHEST_WOUND, OUT, enlist, preview

PREVIEWS = {
    "void": lambda group, battle: preview(void, actor=group.organiser, subject=battle, reason=""),
    "delete": lambda group, battle: preview(
        delete_battle, actor=group.organiser, battle=battle, reason=""
    ),
}
MOST_QUERIES = 70


def queries_with(group, action, casualties):
    names = [f"Recruit {number} of {casualties}" for number in range(casualties)]
    enlist(group, group.ours, *names)
    battle = group.battle(**dict.fromkeys(names, OUT))
    for name in names:
        group.roll(name, *CHEST_WOUND)
    group.finish()
    with CaptureQueriesContext(connection) as queries:
        PREVIEWS[action](group, battle)
    return len(queries)


@pytest.mark.parametrize("action", PREVIEWS)
def test_a_preview_of_a_whole_battle_makes_no_query_for_each_casualty(gangs, action):
    few, many = (queries_with(gangs, action, casualties) for casualties in (2, 8))
    assert many == few <= MOST_QUERIES
