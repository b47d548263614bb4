"""Which failed requests the drill puts down to an outage of Postgres."""

from random import Random
from types import SimpleNamespace

import pytest

from benchmarks.drill.faults import Faults

BACK = 100
REFUSED = "django.db.utils.OperationalError: the database does not answer\n"
DEAD = "django.db.utils.OperationalError: the connection is closed\n"


@pytest.mark.parametrize(
    ("sent", "logged", "explained"),
    [
        pytest.param(BACK - 1, DEAD, True, id="sent during the outage"),
        pytest.param(BACK + 9, REFUSED, True, id="refused after another request gave up"),
        pytest.param(BACK + 0.1, DEAD, False, id="given a dead connection"),
        pytest.param(BACK + 12, REFUSED, False, id="refused when every wait had ended"),
    ],
)
def test_after_an_outage_only_its_last_refusals_are_explained(tmp_path, sent, logged, explained):
    (log := tmp_path / "server.log").write_text(REFUSED + logged)
    faults = Faults(SimpleNamespace(log=log), Random())
    faults.postgres_back = BACK

    assert faults.explains_error(sent, log_size=len(REFUSED)) == explained
