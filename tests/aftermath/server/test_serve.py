import signal
import socket
import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from aftermath.server.lan import lan_addresses
from tests.aftermath.server.server import aftermath, serving, static_links, submit

PASSWORD = "a long way down"


def rows(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


@pytest.mark.slow
def test_a_new_site_is_set_up_once_and_keeps_its_logins_over_a_restart(tmp_path):
    data = tmp_path / "new" / "site"
    with serving(AFTERMATH_DATA=data) as server, server.browser() as browser:
        submit(browser, server.first_account_path, username="Ada", password=PASSWORD)
        assert browser.get(server.first_account_path).status_code == 404
        cookies = browser.cookies
    collected = (data / "static" / "staticfiles.json").stat().st_mtime_ns

    with serving(AFTERMATH_DATA=data) as server, server.browser(cookies=cookies) as browser:
        assert "Ada" in browser.get("/accounts/").text
        assert "/accounts/first/" not in server.output
        assert "Preparing" not in server.output
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(timeout=10) == 0

    assert (data / "static" / "staticfiles.json").stat().st_mtime_ns == collected
    assert (data / "secret-key").stat().st_mode & 0o077 == 0
    assert not list(data.glob("before-upgrade-*"))


@pytest.mark.slow
def test_pages_and_static_files_are_compressed_and_the_files_cached(tmp_path):
    with serving(AFTERMATH_DATA=tmp_path) as server, server.browser() as browser:
        page = browser.get("/accounts/login/")
        files = [browser.get(link) for link in static_links(page)]
        unchanged = browser.get(files[0].url, headers={"If-None-Match": files[0].headers["ETag"]})
        assert "Warning" not in server.output

    assert page.headers["Content-Encoding"] == "gzip"
    assert all(file.content and "immutable" in file.headers["Cache-Control"] for file in files)
    assert "br" in {file.headers.get("Content-Encoding") for file in files}
    assert unchanged.status_code == 304


@pytest.mark.slow
def test_sqlite_is_copied_before_new_migrations(tmp_path):
    assert aftermath("migrate", "accounts", AFTERMATH_DATA=tmp_path).returncode == 0
    applied = "SELECT app, name FROM django_migrations"
    before = rows(tmp_path / "aftermath.sqlite3", applied)

    with serving(AFTERMATH_DATA=tmp_path) as server:
        [copy] = tmp_path.glob("before-upgrade-*.sqlite3")
        assert str(copy) in server.output

    assert rows(copy, applied) == before
    assert len(rows(tmp_path / "aftermath.sqlite3", applied)) > len(before)


@pytest.mark.slow
def test_the_demo_leaves_real_data_alone_and_nothing_behind(tmp_path):
    with (
        serving(
            "--demo",
            AFTERMATH_DATA=tmp_path / "real",
            DATABASE_URL=f"postgres:///real?host={tmp_path}",
            AFTERMATH_DEMO_PASSWORD=PASSWORD,
            TMPDIR=tmp_path,
        ) as server,
        server.browser() as browser,
    ):
        submit(browser, "/accounts/login/", username="organiser", password=PASSWORD)
        assert browser.get("/accounts/").status_code == 200
        assert list(tmp_path.glob("aftermath-demo-*"))

    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not lan_addresses(), reason="this machine is on no network")
@pytest.mark.slow
def test_lan_prints_its_address_a_qr_code_and_a_warning(tmp_path):
    address = lan_addresses()[0]
    with serving("--lan", AFTERMATH_DATA=tmp_path) as server, server.browser() as browser:
        host = f"{address}:{server.port}"
        assert f"http://{host}/accounts/first/" in server.output
        assert "█" in server.output
        assert "plain HTTP" in server.output
        assert browser.get("/accounts/login/", headers={"Host": host}).status_code == 200


@pytest.mark.slow
def test_lan_gives_out_the_address_that_is_named(tmp_path):
    with serving("--lan", "Laptop.local", AFTERMATH_DATA=tmp_path) as server:
        assert f"http://laptop.local:{server.port}/accounts/first/" in server.output

    refused = aftermath("serve", "--port", "0", "--lan", "http://laptop", AFTERMATH_DATA=tmp_path)
    assert "Give --lan an address alone" in refused.stderr


def test_a_busy_port_is_refused_in_plain_words(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = aftermath("serve", "--port", str(taken.getsockname()[1]), AFTERMATH_DATA=tmp_path)

    assert result.returncode == 1
    assert "Choose another with --port" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_database_that_is_not_there_is_reported_in_plain_words(tmp_path):
    url = f"postgres://me@{quote(str(tmp_path), safe='')}/aftermath"

    result = aftermath("serve", "--port", "0", AFTERMATH_DATA=tmp_path, DATABASE_URL=url)

    assert "Cannot use the database" in result.stderr
    assert str(tmp_path) in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.slow
def test_a_huge_request_is_refused_before_it_is_received(tmp_path):
    start = b"POST /accounts/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99000000\r\n\r\n"
    with (
        serving(AFTERMATH_DATA=tmp_path) as server,
        socket.create_connection(("127.0.0.1", server.port), timeout=20) as line,
    ):
        line.sendall(start)
        assert line.recv(100).startswith(b"HTTP/1.1 413")
