from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.aftermath.server.server import serving
from tests.postgres import POSTGRES, url_of

pytestmark = pytest.mark.skipif(not POSTGRES, reason="AFTERMATH_TEST_POSTGRES is not set")


def test_no_request_fails_after_postgres_drops_every_connection(tmp_path, admin, database):
    with (
        serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server,
        server.browser() as browser,
    ):
        dropped = admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [database],
        )
        assert dropped.rowcount >= 2

        assert [browser.get("/healthz").status_code for _ in range(20)] == [200] * 20


def test_two_servers_can_start_at_once_on_an_empty_database(tmp_path, database):
    def start(_):
        with serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server:
            return server.output.count("Preparing the database")

    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(start, range(2))) == [0, 1]
