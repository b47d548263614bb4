import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import pytest

from tests.aftermath.server.server import serving, static_links, submit
from tests.postgres import POSTGRES, url_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not POSTGRES, reason="AFTERMATH_TEST_POSTGRES is not set"),
]
DROP_ALL = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"


def test_no_request_fails_after_postgres_drops_every_connection(tmp_path, admin, database):
    with (
        serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server,
        server.browser() as browser,
    ):
        dropped = admin.execute(DROP_ALL, [database])
        assert dropped.rowcount >= 2

        assert [browser.get("/public/none/").status_code for _ in range(20)] == [404] * 20


def test_two_servers_can_start_at_once_on_an_empty_database(tmp_path, database):
    def start(_):
        with serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server:
            return server.output.count("Preparing the database")

    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(start, range(2))) == [0, 1]


def test_with_postgres_down_pages_fail_together_and_nothing_else_waits(tmp_path, admin, database):
    with (
        serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server,
        server.browser() as browser,
        ThreadPoolExecutor(12) as threads,
    ):
        file = static_links(browser.get("/accounts/login/"))[0]
        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        admin.execute(DROP_ALL, [database])
        cookie = {"Cookie": f"sessionid={'s' * 32}"}
        pages = [threads.submit(browser.get, "/", headers=cookie) for _ in range(12)]

        assert browser.get(file).status_code == 200
        assert browser.get("/healthz").text == "no database\n"
        assert not any(page.done() for page in pages)

        wait(pages, return_when=FIRST_COMPLETED)
        # Any that went on to wait afresh would now be served.
        time.sleep(2)
        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")
        assert {page.result().status_code for page in pages} == {503}
        assert "The database does not answer" in pages[0].result().text
        assert browser.get("/", headers=cookie).status_code == 200


def test_a_page_that_waits_through_a_short_outage_is_served(tmp_path, admin, database):
    with (
        serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server,
        server.browser() as browser,
        ThreadPoolExecutor(1) as thread,
    ):
        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        admin.execute(DROP_ALL, [database])
        page = thread.submit(browser.get, "/public/none/")
        time.sleep(4.5)  # The pool has given up once by now.
        admin.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")

        assert page.result().status_code == 404


def test_a_read_only_postgres_fails_the_health_check(tmp_path, admin, database):
    with (
        serving(AFTERMATH_DATA=tmp_path, DATABASE_URL=url_of(database)) as server,
        server.browser() as browser,
    ):
        admin.execute(f"ALTER DATABASE {database} SET default_transaction_read_only = on")
        admin.execute(DROP_ALL, [database])

        assert browser.get("/healthz").text == "the disk is read-only\n"
        page = submit(
            browser, server.first_account_path, username="ada", password="a long way down"
        )
        assert (page.status_code, "read-only" in page.text) == (507, True)
