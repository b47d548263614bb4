"""The short form of the fault drill, and proof that each of its checks can fail."""

import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks import databases
from benchmarks.drill.faults import KILLED
from benchmarks.drill.run import judge, play
from benchmarks.sites import Site

pytestmark = pytest.mark.slow

ROLLS = "every roll that was shown is there exactly once"
STEPS = "no step is half applied"
CREDITS = "credits are conserved"
VERIFY = "`verify` passes"


@pytest.fixture
def postgres():
    # Not under tmp_path, which the user postgres cannot enter.
    with TemporaryDirectory() as folder, databases.running("postgres", Path(folder)) as database:
        site = Site(database, "drill")
        yield site, play(site, seed=1, rounds=1)


@pytest.fixture
def sqlite(made_once, tmp_path):
    """A copy of a site that has been through the drill, and the drill's record."""

    def drill(folder):
        record = play(Site(databases.Database(folder), "drill"), seed=1, rounds=1)
        (folder / "record").write_bytes(pickle.dumps(record))

    drilled = made_once("drill", drill)
    original = Site(databases.Database(drilled), "drill")
    site = Site(databases.Database(tmp_path), "drill").create(original)
    return site, pickle.loads((drilled / "record").read_bytes())


def broken(site, record):
    return {promise: problems for promise, problems in judge(site, record).items() if problems}


@pytest.mark.parametrize("database", ["postgres", "sqlite"])
def test_nothing_is_lost_or_doubled(request, database):
    assert broken(*request.getfixturevalue(database)) == {}


@pytest.mark.parametrize(
    ("damage", "promise"),
    [
        (
            (
                "DROP TRIGGER campaign_roll_no_delete;"
                "DELETE FROM campaign_roll WHERE entry_id = "
                "(SELECT max(entry_id) FROM campaign_roll)"
            ),
            ROLLS,
        ),
        (
            (
                "UPDATE campaign_fighter SET experience = experience - 1 WHERE id = "
                "(SELECT max(fighter_id) FROM recovery_step WHERE rule = 'experience')"
            ),
            STEPS,
        ),
        ("UPDATE campaign_warband SET credits = credits + 1", CREDITS),
    ],
    ids=["a lost roll", "a lost effect", "a stray credit"],
)
def test_damage_to_the_database_is_found(sqlite, damage, promise):
    site, record = sqlite
    with closing(sqlite3.connect(site.folder / "aftermath.sqlite3")) as connection:
        connection.executescript(damage)

    assert broken(site, record).keys() == {promise, VERIFY}


def test_a_ransom_that_was_paid_short_is_found(sqlite):
    site, record = sqlite
    payer, payee, price = record.ledger.ransoms[0]
    ledger = replace(record.ledger, ransoms=[(payer, payee, 2 * price), *record.ledger.ransoms[1:]])

    assert broken(site, replace(record, ledger=ledger)).keys() == {CREDITS}


def test_a_fault_that_never_happened_fails_the_drill(sqlite):
    site, record = sqlite
    calm = replace(record, happened={**record.happened, KILLED: 0})

    assert broken(site, calm).keys() == {"every fault happened"}
